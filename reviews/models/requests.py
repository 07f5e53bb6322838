"""Questions for the proponent, who answers through a link and has no account."""

from django.db import models
from django.utils import timezone

from accounts.models import User
from documents.models import Document
from reviews.models.base import Record
from reviews.models.case import Review, SubmittedFile
from reviews.models.issues import Issue

DEFAULT_DAYS = 21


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
    days = models.PositiveSmallIntegerField(default=DEFAULT_DAYS)  # That the proponent was given.
    mailed = models.BooleanField(null=True)  # Its present link. None where that was not recorded.
    reply = models.TextField(blank=True)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"Request of {timezone.localdate(self.created_at)}"

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.SENT and self.expires_at > timezone.now()

    @property
    def proponent(self) -> str:
        """The name under which whoever holds the link acts."""
        return f"Proponent ({self.recipient})" if self.recipient else "Proponent"

    def files_sent(self) -> models.QuerySet[SubmittedFile]:
        return self.review.files.filter(pk__in=self.files.values("submitted"))


class RequestItem(models.Model):
    """An issue as one request put it, and what that request brought."""

    request = models.ForeignKey(InformationRequest, models.PROTECT, related_name="items")
    issue = models.ForeignKey(Issue, models.PROTECT, related_name="request_items")
    code = models.CharField(max_length=60)  # Of the issue's first requirement, if it has any.
    requirement_text = models.TextField()
    question = models.TextField()
    answer = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.question


class ReplyFile(Record):
    """A file from the proponent. It is no part of the review until they send their answer."""

    request = models.ForeignKey(InformationRequest, models.PROTECT, related_name="files")
    name = models.TextField()
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    replaces = models.ForeignKey(SubmittedFile, models.PROTECT, null=True, related_name="+")
    issue = models.ForeignKey(Issue, models.PROTECT, null=True, related_name="+")
    submitted = models.ForeignKey(SubmittedFile, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
