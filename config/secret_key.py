"""Finds the stored secrets that the present key cannot open, and moves them to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from allauth.mfa.models import Authenticator
from django.db import transaction

from accounts import encryption
from accounts.errors import UnreadableSecret
from webhooks.models import Webhook


@dataclass(frozen=True)
class StoredSecret:
    owner: str
    token: str
    replace: Callable[[str], object]


def unreadable_secrets() -> list[StoredSecret]:
    return [secret for secret in _stored_secrets() if _opened(secret) is None]


@transaction.atomic
def rekey(old_key: str) -> int:
    """Encrypts anew what was stored under `old_key`, and says how many secrets that was."""
    opened = [(secret, _opened(secret, old_key)) for secret in unreadable_secrets()]
    movable = [(secret, text) for secret, text in opened if text is not None]
    for secret, text in movable:
        secret.replace(encryption.encrypt(text))
    return len(movable)


def _opened(secret: StoredSecret, key: str = "") -> str | None:
    try:
        return encryption.decrypt(secret.token, key=key)
    except UnreadableSecret:
        return None


def _stored_secrets() -> Iterator[StoredSecret]:
    yield from map(_of_authenticator, Authenticator.objects.select_related("user"))
    yield from map(_of_webhook, Webhook.objects.all())


def _of_webhook(webhook: Webhook) -> StoredSecret:
    this = Webhook.objects.filter(pk=webhook.pk)
    return StoredSecret(
        f"the webhook “{webhook}”",
        webhook.encrypted_secret,
        lambda token: this.update(encrypted_secret=token),
    )


def _of_authenticator(authenticator: Authenticator) -> StoredSecret:
    name = "secret" if authenticator.type == Authenticator.Type.TOTP else "seed"
    this = Authenticator.objects.filter(pk=authenticator.pk)
    return StoredSecret(
        f"the two-factor codes of {authenticator.user.username}",
        authenticator.data[name],
        lambda token: this.update(data=authenticator.data | {name: token}),
    )
