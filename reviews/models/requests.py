"""Questions for the proponent, who answers through a link and has no account."""

from django.db import models
from django.utils import timezone

from accounts.models import User
from reviews.models.base import Record
from reviews.models.case import Review, SubmittedFile


class InformationRequest(Record):
    class Status(models.TextChoices):
        SENT = "sent"
        ANSWERED = "answered"
        REVOKED = "revoked"

    review = models.ForeignKey(Review, models.PROTECT, related_name="requests")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    recipient = models.EmailField(blank=True)
    message = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.SENT)
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    reply = models.TextField(blank=True)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"Request of {self.created_at:%Y-%m-%d}"

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.SENT and self.expires_at > timezone.now()

    @property
    def proponent(self) -> str:
        """The name under which whoever holds the link acts."""
        return f"Proponent ({self.recipient})" if self.recipient else "Proponent"

    def files_sent(self) -> models.QuerySet[SubmittedFile]:
        stored = self.review.files.exclude(document=None)  # A refused file was not received.
        return stored.filter(added_by=self.proponent, created_at__gte=self.created_at)


class RequestItem(models.Model):
    request = models.ForeignKey(InformationRequest, models.PROTECT, related_name="items")
    code = models.CharField(max_length=60)
    requirement_text = models.TextField()
    question = models.TextField()
    answer = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.question
