import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.TextChoices):
    REVIEWER = "reviewer"
    APPROVER = "approver"
    MANAGER = "manager"
    ADMIN = "admin"


class User(AbstractUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    role = models.CharField(max_length=20, choices=Role, default=Role.REVIEWER)

    def __str__(self) -> str:
        return self.get_full_name() or self.username
