"""A batch's files before they have a review, and the claims of reviews to land."""

from django.db import models

from documents.models import Document
from reviews.models.base import Record
from reviews.models.case import Batch, Review


class BatchFile(models.Model):
    """A file waits here until the batch starts. One that belongs to no review stays."""

    PLACED = "placed"  # The selection of files whose names say just where a person saw them.

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="files")
    name = models.TextField()  # Its path in the folder or zip. An empty folder's ends in "/".
    selection = models.CharField(max_length=40, blank=True)  # Shared by files chosen together.
    document = models.ForeignKey(Document, models.PROTECT, null=True)  # None if it was refused.
    refusal = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")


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
    size_class = models.PositiveSmallIntegerField(null=True)  # See selectors/claims.py.

    class Meta:
        indexes = [models.Index(fields=["size_class", "west", "south"], name="claims_by_place")]

    def __str__(self) -> str:
        return self.title_number or f"Claim in {self.document_id}"


class UncomparedReview(models.Model):
    """One that last ran before claims were compared across the registry. The sweeper sees to it."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return str(self.review_id)


class Clash(Record):
    """A review claims what another claims too. Each of the two has its own row."""

    review = models.ForeignKey(Review, models.PROTECT, related_name="clashes", db_index=False)
    other = models.ForeignKey(Review, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=Claim.Kind)
    what = models.TextField()  # Such as "title AB123" or "2.40 hectares of this land".
    document = models.ForeignKey(Document, models.PROTECT)  # Where `review` makes its claim.
    codes = models.JSONField()
    same_batch = models.BooleanField(default=True)

    class Meta:
        ordering = ["created_at"]
        verbose_name_plural = "clashes"
        constraints = [
            models.UniqueConstraint(fields=["review", "other", "kind"], name="one_clash")
        ]

    def __str__(self) -> str:
        """Outside a batch it names nobody, since whoever reads it may not see the other review."""
        if self.same_batch:
            return f"{self.other.farm or self.other} also claims {self.what}."
        what = "some of this land" if self.kind == Claim.Kind.LAND else self.what
        return f"Another review in the registry also claims {what}. A manager can say which."
