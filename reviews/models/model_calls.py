"""The ledger of calls to a model: what each cost, and which are under way."""

from django.db import models
from django.utils import timezone

from reviews.models.base import Record
from reviews.models.work import Run


class ModelCall(Record):
    run = models.ForeignKey(Run, models.CASCADE, related_name="model_calls")
    purpose = models.CharField(max_length=10)
    attempt = models.PositiveSmallIntegerField()
    model = models.TextField()
    host = models.TextField()
    left_machine = models.BooleanField()

    # Held while the call is under way. There are only so many, which limits calls across workers.
    place = models.PositiveSmallIntegerField(null=True, unique=True)
    heard_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    failure = models.TextField(blank=True)
    outage = models.BooleanField(default=False)  # The failure was the server's, and may pass.

    input_tokens = models.PositiveIntegerField(default=0)
    cache_write_tokens = models.PositiveIntegerField(default=0)
    cache_read_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    # In US dollars. Until the call has ended, the most that it can cost.
    cost = models.DecimalField(max_digits=14, decimal_places=6)
    priced = models.BooleanField()  # False where `cost` rests on an assumed price.

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"Call to {self.model} to {self.purpose}"
