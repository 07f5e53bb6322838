import uuid
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from accounts.map_tiles import validate_tile_address
from accounts.namesakes import namesakes_among

_NAMES = ("first_name", "last_name", "username")


class Role(models.TextChoices):
    REVIEWER = "reviewer"
    APPROVER = "approver"
    MANAGER = "manager"
    ADMIN = "admin"


class User(AbstractUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    role = models.CharField(max_length=20, choices=Role, default=Role.REVIEWER)
    has_namesake = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        name = self.get_full_name()
        return f"{name} ({self.username})" if name and self.has_namesake else name or self.username

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding and self.is_superuser:  # As `createsuperuser` makes them.
            self.role = Role.ADMIN
        # The role alone gives rights, so Django's own two flags follow it.
        self.is_staff = self.is_superuser = self.role == Role.ADMIN
        self.email = self.email.lower()
        super().save(*args, **kwargs)
        if not set(_NAMES).isdisjoint(kwargs.get("update_fields") or _NAMES):
            self._mark_namesakes()

    def _mark_namesakes(self) -> None:
        found = namesakes_among(User.objects.values_list("pk", *_NAMES))
        User.objects.filter(pk__in=found, has_namesake=False).update(has_namesake=True)
        User.objects.filter(has_namesake=True).exclude(pk__in=found).update(has_namesake=False)
        self.has_namesake = self.pk in found


class TeamSettings(models.Model):
    """The one row of choices that an admin makes for the whole installation."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    allow_solo_approval = models.BooleanField(
        "allow people to approve their own reviews",
        default=False,
        help_text="For a team of one. Otherwise a second person must approve.",
    )
    require_two_factor = models.BooleanField(
        "require two-factor codes",
        default=False,
        help_text="Everyone must set up an authenticator app before they can go on.",
    )
    require_sso = models.BooleanField(
        "require single sign-on",
        default=False,
        help_text="Passwords no longer sign anyone in. If the provider is down, an operator runs "
        "“assay allow_passwords”.",
    )
    map_tiles = models.CharField(
        "address of map tiles",
        max_length=500,
        blank=True,
        validators=[validate_tile_address],
        help_text="Such as https://tiles.example.org/{z}/{x}/{y}.png. Its server learns which land "
        "people look at. With none, boundaries are drawn on a blank ground.",
    )
    map_credit = models.CharField(
        "credit for map tiles",
        max_length=200,
        blank=True,
        help_text="The words that their licence asks you to show on the map.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "team settings"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_team")]

    def __str__(self) -> str:
        return "Team settings"

    @classmethod
    def current(cls) -> "TeamSettings":
        return cls.objects.first() or cls()


class Invitation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    email = models.EmailField("email address")
    role = models.CharField(max_length=20, choices=Role, default=Role.REVIEWER)
    digest = models.CharField(max_length=64, unique=True)  # Of the secret in its link.
    invited_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    accepted_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-expires_at"]

    def __str__(self) -> str:
        return self.email

    @property
    def state(self) -> str:
        if self.accepted_at:
            return "accepted"
        if self.revoked_at:
            return "revoked"
        return "open" if self.expires_at > timezone.now() else "expired"


class ApiToken(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="api_tokens")
    name = models.CharField(max_length=100, help_text="The program that will use it.")
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # Lets its owner tell which token a program holds.
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name
