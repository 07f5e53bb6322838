"""Personal API tokens."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import ApiToken, User
from accounts.secrets import digest_of, new_secret
from audit.trail import record

PREFIX = "assay_"  # So that a scanner can find a token that has leaked.
USE_PRECISION = timedelta(minutes=5)  # Noting every use would make every read a write.


@transaction.atomic
def create_token(*, user: User, name: str) -> tuple[ApiToken, str]:
    """The token's record and its secret, which cannot be had again."""
    secret = PREFIX + new_secret()
    token = user.api_tokens.create(name=name, digest=digest_of(secret), ending=secret[-4:])
    record(actor=user, action="token.created", summary=f"Made the API token “{name}”")
    return token, secret


@transaction.atomic
def revoke_token(*, token: ApiToken, actor: User) -> None:
    if ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        summary = f"Revoked the API token “{token}” of {token.user}"
        record(actor=actor, action="token.revoked", summary=summary)


def user_for_token(secret: str) -> User | None:
    live = ApiToken.objects.filter(digest=digest_of(secret), revoked_at=None, user__is_active=True)
    token = live.select_related("user").first()
    if token is None:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > USE_PRECISION:
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.user
