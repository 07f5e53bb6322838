"""Whether single sign-on is offered or required, and whom it lets in."""

import time
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from allauth.account import app_settings as allauth_settings
from allauth.account.authentication import get_authentication_records
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from accounts.errors import AccountError
from accounts.models import TeamSettings, User
from accounts.services.invitations import accept_invitation, open_invitations

PROVIDER_ID = "sso"
_CONFIRMED_AT = "sso_confirmed_at"
# Entra never sends the standard claim. Its own says that the tenant has proved the domain.
_VERIFIED_CLAIMS = ("email_verified", "xms_edov")
_LONGEST_NAME = 150

Claims = Mapping[str, Any]


def is_offered() -> bool:
    return bool(settings.ASSAY_SSO_ISSUER)


def is_required() -> bool:
    """Never without a provider, so that removing one locks nobody out."""
    return is_offered() and TeamSettings.current().require_sso


def began_session(request: HttpRequest) -> bool:
    methods = {record["method"] for record in get_authentication_records(request, request.user)}
    return "socialaccount" in methods or _CONFIRMED_AT in request.session


def note_confirmation(request: HttpRequest) -> None:
    request.session[_CONFIRMED_AT] = time.time()


def recently_confirmed(request: HttpRequest) -> bool:
    age = time.time() - request.session.get(_CONFIRMED_AT, 0)
    return age < allauth_settings.REAUTHENTICATION_TIMEOUT


@transaction.atomic
def admit(statements: Iterable[Claims]) -> User:
    """The user whose address the provider vouches for. An invited address gets its account now.

    `statements` are the ID token and the user info. One of them must both give and verify it.
    """
    claims = next((each for each in statements if _has_verified_address(each)), None)
    if claims is None:
        raise AccountError(f"{settings.ASSAY_SSO_NAME} did not vouch for your email address.")
    email = claims["email"]
    # Only ASCII is folded: the lower case of some other letters would be someone else's address.
    email = email.lower() if email.isascii() else email
    match list(User.objects.filter(email=email)):
        case []:
            return _join(email, claims)
        case [user] if user.is_active:
            return user
        case [_]:
            raise AccountError(f"The account of {email} is closed. An admin can open it again.")
    raise AccountError(f"Several accounts have the address {email}. An admin must change one.")


def _has_verified_address(claims: Claims) -> bool:
    email = claims.get("email")
    verified = any(str(claims.get(name)).lower() in ("true", "1") for name in _VERIFIED_CLAIMS)
    return verified and isinstance(email, str) and "@" in email and email.isprintable()


def _join(email: str, claims: Claims) -> User:
    invitation = open_invitations().filter(email=email).first()
    if invitation is None:
        raise AccountError(f"{email} has no account here, and no open invitation. Ask an admin.")
    user = User(
        username=_free_username(email),
        first_name=_name(claims.get("given_name") or claims.get("name")),
        last_name=_name(claims.get("family_name") if claims.get("given_name") else ""),
    )
    user.set_unusable_password()
    accept_invitation(invitation=invitation, user=user)
    return user


def _name(claim: object) -> str:
    return "".join(filter(str.isprintable, str(claim or "")))[:_LONGEST_NAME]


def _free_username(email: str) -> str:
    stem = email.partition("@")[0][:64]
    names = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
