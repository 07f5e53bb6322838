"""The only way to a new account: an admin invites an address, and its owner accepts once."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.errors import AccountError
from accounts.models import Invitation, User
from accounts.secrets import digest_of, new_secret
from audit.trail import record

LIFETIME = timedelta(days=7)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(
        accepted_at=None, revoked_at=None, expires_at__gt=timezone.now()
    )


@transaction.atomic
def invite(*, email: str, role: str, actor: User) -> tuple[Invitation, str]:
    """The invitation and its link, which cannot be had again. It replaces an earlier one."""
    email = email.lower()
    _refuse_taken(email)
    for earlier in open_invitations().filter(email=email):
        revoke_invitation(invitation=earlier, actor=actor)
    secret = new_secret()
    invitation = Invitation.objects.create(
        email=email,
        role=role,
        digest=digest_of(secret),
        invited_by=actor,
        expires_at=timezone.now() + LIFETIME,
    )
    record(actor=actor, action="invitation.sent", summary=f"Invited {email} as {role}")
    return invitation, settings.ASSAY_URL + reverse("accept_invitation", args=[secret])


@transaction.atomic
def revoke_invitation(*, invitation: Invitation, actor: User) -> None:
    if open_invitations().filter(pk=invitation.pk).update(revoked_at=timezone.now()):
        summary = f"Revoked the invitation of {invitation.email}"
        record(actor=actor, action="invitation.revoked", summary=summary)


def revoke_invitations_from(*, user: User, actor: User) -> None:
    """Someone who stops being an admin must not come back through a link that they kept."""
    for invitation in open_invitations().filter(invited_by=user):
        revoke_invitation(invitation=invitation, actor=actor)


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Store `user`, who is new, with the address and the role that were invited."""
    if not open_invitations().filter(pk=invitation.pk).update(accepted_at=timezone.now()):
        raise AccountError("This invitation is no longer open. Ask an admin for a new one.")
    _refuse_taken(invitation.email)
    user.email, user.role = invitation.email, invitation.role
    user.save()
    summary = f"Joined as {user.role}, invited by {invitation.invited_by}"
    record(actor=user, action="invitation.accepted", summary=summary)


def _refuse_taken(email: str) -> None:
    if User.objects.filter(email=email).exists():
        raise AccountError(f"{email} already has an account.")
