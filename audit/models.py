import hashlib
import json
from datetime import UTC
from typing import Any

from django.conf import settings
from django.db import models


class AppendOnly(models.Model):
    """The database refuses to change or delete these rows."""

    class Meta:
        abstract = True


class Chain(models.Model):
    """The end of one trail. Writers queue on this row, and it shows if the last events vanish."""

    name = models.CharField(max_length=40, primary_key=True)
    length = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64, default="")

    def __str__(self) -> str:
        return self.name


class AuditEvent(AppendOnly):
    chain = models.ForeignKey(Chain, models.PROTECT, related_name="events", db_index=False)
    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    # Empty for the machine, the command line and a proponent: `actor_name` then says which.
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    actor_name = models.TextField()
    action = models.CharField(max_length=60)
    summary = models.TextField()
    # JSON kept as text: a JSON column may respell numbers, which would break the hash.
    change = models.TextField()
    previous_hash = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        ordering = ["chain_id", "number"]
        constraints = [models.UniqueConstraint(fields=["chain", "number"], name="one_link")]

    def __str__(self) -> str:
        return self.summary

    @property
    def before(self) -> Any:
        return json.loads(self.change)["before"]

    @property
    def after(self) -> Any:
        return json.loads(self.change)["after"]

    def hashed_content(self) -> dict[str, str | int]:
        return {
            "chain": self.chain_id,
            "number": self.number,
            "at": self.at.astimezone(UTC).isoformat(timespec="microseconds"),
            "actor_id": str(self.actor_id or ""),
            "actor": self.actor_name,
            "action": self.action,
            "summary": self.summary,
            "change": self.change,
            "previous_hash": self.previous_hash,
        }

    def digest(self) -> str:
        return hashlib.sha256(json.dumps([*self.hashed_content().values()]).encode()).hexdigest()
