"""Files by their hash, and what was read from them. None of these rows ever changes."""

import json
import uuid
import zlib

from django.db import models

from documents.reading import codec, model


class Document(models.Model):
    sha256 = models.CharField(max_length=64, primary_key=True)
    size = models.PositiveBigIntegerField()
    stored_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.sha256

    @property
    def storage_name(self) -> str:
        return f"{self.sha256[:2]}/{self.sha256}"


class Reading(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    document = models.ForeignKey(Document, models.PROTECT, related_name="readings")
    # A hash of all that decides the result: file, companions, options and reader version.
    key = models.CharField(max_length=64, db_index=True)
    reader_version = models.CharField(max_length=40)
    format = models.CharField(max_length=20)
    page_count = models.PositiveIntegerField()
    complete = models.BooleanField()  # False if any page failed.
    parts = models.JSONField()  # Tables, sections, boundary and notes.
    read_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Reading of {self.document_id}"

    def content(self, *, with_pages: bool = True) -> model.Reading:
        pages = self.pages.only("data", "reading_id").iterator(100) if with_pages else ()
        return codec.load_reading(self.parts, (page.content() for page in pages))


class Page(models.Model):
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="pages", db_index=False)
    number = models.PositiveIntegerField()
    label = models.TextField(blank=True)
    form = models.CharField(max_length=10)
    method = models.CharField(max_length=10)
    reasons = models.JSONField(default=list)
    text = models.TextField(blank=True)
    data = models.BinaryField()  # The whole page with its word boxes, as compressed JSON.

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["reading", "number"], name="one_page")]

    def __str__(self) -> str:
        return self.label or f"Page {self.number}"

    @classmethod
    def of(cls, reading: Reading, page: model.Page) -> "Page":
        data = codec.dump_page(page)
        return cls(
            reading=reading,
            text=codec.storable(page.text),
            data=zlib.compress(json.dumps(data, separators=(",", ":")).encode(), level=1),
            **{name: data[name] for name in ("number", "label", "form", "method", "reasons")},
        )

    def content(self) -> model.Page:
        return codec.load_page(json.loads(zlib.decompress(self.data)))
