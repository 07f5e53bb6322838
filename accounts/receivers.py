"""Puts sign-ins, failed ones too, and changes to two-factor codes on the audit trail."""

from typing import Any

from allauth.account.signals import user_logged_in
from allauth.mfa import signals
from allauth.mfa.models import Authenticator
from django.contrib.auth.signals import user_login_failed
from django.db.models import Q
from django.dispatch import Signal, receiver

from accounts.models import User
from audit.trail import record

VERBS = {
    signals.authenticator_added: "Set up",
    signals.authenticator_removed: "Removed",
    signals.authenticator_reset: "Renewed",
}


@receiver(user_logged_in)
def record_sign_in(*, user: User, **rest: Any) -> None:
    how = " by single sign-on" if rest.get("sociallogin") else ""
    record(actor=user, action="user.signed_in", summary=f"Signed in{how}")


@receiver(user_login_failed)
def record_refused_sign_in(*, credentials: dict[str, str], **rest: Any) -> None:
    """A name that is nobody's is left out: it may be a password, typed in the wrong box."""
    name = credentials.get("email") or credentials.get("username")
    users = User.objects.filter(Q(username__iexact=name) | Q(email__iexact=name))
    if name and (user := users.first()):
        what = "Gave a wrong password for" if user.is_active else "Tried the closed account of"
        _record_failure(f"{what} {user.username}")


@receiver(signals.authentication_failed)
def record_wrong_code(*, user: User, **rest: Any) -> None:
    _record_failure(f"Gave a wrong two-factor code for {user.username}")


@receiver(list(VERBS))
def record_two_factor_change(
    *, signal: Signal, user: User, authenticator: Authenticator, **rest: Any
) -> None:
    is_app = authenticator.type == Authenticator.Type.TOTP
    summary = f"{VERBS[signal]} {'an authenticator app' if is_app else 'recovery codes'}"
    record(actor=user, action="user.two_factor_changed", summary=summary)


def _record_failure(summary: str) -> None:
    record(actor="Someone", action="user.sign_in_failed", summary=summary)
