import uuid

from django.db import models
from django.utils import timezone


class Event(models.TextChoices):
    RUN_ENDED = "run.ended", "A run ended"
    REQUEST_ANSWERED = "request.answered", "A proponent answered a request"
    REVIEW_MOVED = "review.moved", "A review moved to another state"
    REVIEW_SEALED = "review.sealed", "A review was sealed"


class Webhook(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=100)
    url = models.CharField("address", max_length=1000)
    events = models.JSONField(default=list)
    is_active = models.BooleanField(
        "switched on",
        default=True,
        help_text="While it is off, nothing is sent, and new events are not kept for it.",
    )
    encrypted_secret = models.TextField(editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Delivery(models.Model):
    """One event, on its way to one webhook."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed", "Given up"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    event = models.CharField(max_length=50)
    body = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    result = models.TextField(blank=True)  # Of the last attempt.

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["status", "due_at"], name="deliveries_due")]

    def __str__(self) -> str:
        return f"{self.event} to {self.webhook}"
