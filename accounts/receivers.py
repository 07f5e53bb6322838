"""Puts sign-ins and changes to two-factor codes on the audit trail. allauth signals both."""

from typing import Any

from allauth.account.signals import user_logged_in
from allauth.mfa import signals
from allauth.mfa.models import Authenticator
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
    record(actor=user, action="user.signed_in", summary="Signed in")


@receiver(list(VERBS))
def record_two_factor_change(
    *, signal: Signal, user: User, authenticator: Authenticator, **rest: Any
) -> None:
    is_app = authenticator.type == Authenticator.Type.TOTP
    summary = f"{VERBS[signal]} {'an authenticator app' if is_app else 'recovery codes'}"
    record(actor=user, action="user.two_factor_changed", summary=summary)
