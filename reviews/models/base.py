import uuid

from django.db import models
from django.utils import timezone


class Record(models.Model):
    """A row whose key may appear in a URL."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True
