"""What an admin can change about the team and its members."""

from collections.abc import Sequence
from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import models, transaction

from accounts.errors import AccountError
from accounts.models import Role, TeamSettings, User
from accounts.services.invitations import revoke_invitations_from
from accounts.tokens import revoke_token
from audit.trail import record

USER_FIELDS = ["first_name", "last_name", "email", "role", "is_active"]
SETTINGS_FIELDS = [
    *("allow_solo_approval", "require_two_factor", "require_sso"),
    *("map_tiles", "map_credit"),
]


@transaction.atomic
def update_user(*, user: User, actor: User) -> None:
    """Store the changes that were made to `user`."""
    # The lock keeps two admins from removing each other at the same moment.
    admins = User.objects.filter(role=Role.ADMIN, is_active=True).order_by("pk")
    if not (user.is_active and user.role == Role.ADMIN):
        if list(admins.select_for_update(no_key=True)) == [user]:
            raise AccountError("This is the only admin. Make someone else an admin first.")
        revoke_invitations_from(user=user, actor=actor)
    stored = User.objects.get(pk=user.pk)
    user.save(update_fields=[*USER_FIELDS, "is_staff", "is_superuser"])
    _record_change(stored, user, USER_FIELDS, actor=actor, action="user.changed")
    # allauth keeps its own copy of an address, through which a password could still be reset.
    EmailAddress.objects.filter(user=user).exclude(email=user.email).delete()
    # On reopening too, for an account that an earlier release closed.
    if not (user.is_active and stored.is_active):
        _end_sessions(user)
    if not user.is_active:
        for token in user.api_tokens.filter(revoked_at=None):
            revoke_token(token=token, actor=actor)


@transaction.atomic
def reset_two_factor(*, user: User, actor: User) -> None:
    """For someone who has lost both their phone and their recovery codes."""
    Authenticator.objects.filter(user=user).delete()
    summary = f"Removed the two-factor codes of {user}"
    record(actor=actor, action="user.two_factor_reset", summary=summary)


@transaction.atomic
def update_settings(*, settings: TeamSettings, actor: User | None) -> None:
    stored, _ = TeamSettings.objects.select_for_update().get_or_create(pk=settings.pk)
    settings.save(force_update=True)
    _record_change(stored, settings, SETTINGS_FIELDS, actor=actor, action="settings.changed")


def _end_sessions(user: User) -> None:
    """Django only ignores the sessions of a closed account, and takes them again if it reopens."""
    theirs = [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get(SESSION_KEY) == str(user.pk)
    ]
    Session.objects.filter(pk__in=theirs).delete()


def _record_change(
    old: models.Model, new: models.Model, names: Sequence[str], *, actor: User | None, action: str
) -> None:
    changed = [name for name in names if getattr(old, name) != getattr(new, name)]
    if not changed:
        return
    before: dict[str, Any] = {name: getattr(old, name) for name in changed}
    after: dict[str, Any] = {name: getattr(new, name) for name in changed}
    changes = ", ".join(f"{name.replace('_', ' ')} to {value}" for name, value in after.items())
    summary = f"Changed {new}: {changes}"
    record(actor=actor, action=action, summary=summary, before=before, after=after)
