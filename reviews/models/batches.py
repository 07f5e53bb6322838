"""What belongs to a batch: its files before they have a review, and its farms' claims to land."""

from django.db import models

from documents.models import Document
from reviews.models.base import Record
from reviews.models.case import Batch, Review


class BatchFile(models.Model):
    """A file waits here until the batch starts. One that belongs to no review stays."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="files")
    name = models.TextField()  # Its path in the folder or zip.
    document = models.ForeignKey(Document, models.PROTECT, null=True)  # None if it was refused.
    refusal = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Claim(models.Model):
    """A title or an outline that a farm puts forward as its own, as of its last run."""

    class Kind(models.TextChoices):
        LAND = "overlapping_land", "Overlapping land"
        TITLE = "same_title", "Same title"

    review = models.ForeignKey(Review, models.PROTECT, related_name="claims")
    kind = models.CharField(max_length=20, choices=Kind)
    document = models.ForeignKey(Document, models.PROTECT)
    codes = models.JSONField()  # The requirements that rest on it.

    title_number = models.CharField(max_length=40, blank=True, db_index=True)

    outline = models.BinaryField(default=b"")  # As WKB, in degrees.
    west = models.FloatField(null=True)
    south = models.FloatField(null=True)
    east = models.FloatField(null=True)
    north = models.FloatField(null=True)

    def __str__(self) -> str:
        return self.title_number or f"Claim in {self.document_id}"


class Clash(Record):
    """A farm claims what another in its batch claims too. Each of the two has its own row."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="clashes", db_index=False)
    other = models.ForeignKey(Review, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=Claim.Kind)
    what = models.TextField()  # Such as "title AB123" or "2.40 hectares of this land".
    document = models.ForeignKey(Document, models.PROTECT)  # Where `review` makes its claim.
    codes = models.JSONField()

    class Meta:
        ordering = ["created_at"]
        verbose_name_plural = "clashes"
        constraints = [
            models.UniqueConstraint(fields=["review", "other", "kind"], name="one_clash")
        ]

    def __str__(self) -> str:
        return f"{self.other.farm or self.other} also claims {self.what}."
