"""Where a review's or a batch's files came from."""

from django.db import models
from django.urls import reverse

from accounts.models import User
from reviews.models.base import Record
from reviews.models.case import Batch, Review


class SourceFolder(Record):
    """A folder in one of the operator's sources, and the latest transfer from it."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        ENDED = "ended"

    # One of these two is set.
    review = models.OneToOneField(Review, models.PROTECT, null=True, related_name="source_folder")
    batch = models.OneToOneField(Batch, models.CASCADE, null=True, related_name="source_folder")
    source = models.TextField()
    path = models.TextField(blank=True)
    top_only = models.BooleanField(default=False)  # A shared plan lies beside its farms' folders.
    taken = models.JSONField(default=dict)  # By name, the stamp of each file as it was copied.

    status = models.CharField(max_length=10, choices=Status, default=Status.ENDED, db_index=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True)
    summary = models.TextField(blank=True)
    problems = models.JSONField(default=list)  # Sentences.

    def __str__(self) -> str:
        return f"{self.source}/{self.path}".rstrip("/")

    def get_absolute_url(self) -> str:
        if self.review_id:
            return reverse("reviews:source_changes", args=[self.review_id])
        return reverse("reviews:batch_source_changes", args=[self.batch_id])

    @property
    def is_transferring(self) -> bool:
        return self.status != self.Status.ENDED
