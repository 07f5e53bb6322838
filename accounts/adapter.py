"""Where django-allauth does things our way."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from accounts import encryption
from accounts.models import User
from accounts.sso import policy as sso
from audit.trail import record

logger = logging.getLogger(__name__)

_WRONG = "That name and password do not match."


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": _WRONG,
        "username_password_mismatch": _WRONG,
        "too_many_login_attempts": "Too many wrong attempts. Wait a few minutes, then try again.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return settings.LOGIN_REDIRECT_URL

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        confirmed = sso.recently_confirmed(self.request)
        return not confirmed and super().is_reauthentication_required(**kwargs)

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        """The first is the one that is asked for. Someone who came by the provider goes back."""
        methods = super().get_reauthentication_methods(user)
        if not (sso.is_offered() and user.is_authenticated):
            return methods
        description = f"Confirm with {settings.ASSAY_SSO_NAME}"
        provider = {"id": "sso", "description": description, "url": reverse("sso_start")}
        return [provider, *methods] if sso.began_session(self.request) else [*methods, provider]

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        # allauth's key holds the Host header, which a caller could vary to get fresh attempts.
        return credentials.get("email", credentials.get("username", "")).lower()

    def get_reset_password_from_key_url(self, key: str) -> str:
        return settings.ASSAY_URL + urlsplit(super().get_reset_password_from_key_url(key)).path

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_password_reset_mail(user, email, context)
        except OSError as error:
            # An error page would tell a stranger that the address has an account.
            logger.error("The password reset e-mail for %s was not sent: %s", user.username, error)

    @transaction.atomic
    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        record(actor=user, action="user.password_changed", summary="Set a new password")


class TwoFactorAdapter(DefaultMFAAdapter):
    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        return encryption.decrypt(encrypted_text)
