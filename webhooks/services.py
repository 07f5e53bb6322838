"""What an admin does to webhooks."""

import base64
import secrets
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone

from accounts.encryption import encrypt
from accounts.models import User
from audit.trail import record
from webhooks.models import Delivery, Webhook

SETTINGS_FIELDS = ["name", "url", "events", "is_active"]


@transaction.atomic
def add_webhook(*, webhook: Webhook, actor: User) -> str:
    """Gives its secret, which is not shown again."""
    secret = _new_secret(webhook)
    webhook.save()
    _record(webhook, actor, "added", "Added")
    return secret


@transaction.atomic
def change_webhook(*, webhook: Webhook, actor: User) -> None:
    webhook.save(update_fields=SETTINGS_FIELDS)
    _record(webhook, actor, "changed", "Changed")


@transaction.atomic
def replace_secret(*, webhook: Webhook, actor: User) -> str:
    secret = _new_secret(webhook)
    webhook.save(update_fields=["encrypted_secret"])
    _record(webhook, actor, "secret_replaced", "Replaced the secret of")
    return secret


@transaction.atomic
def remove_webhook(*, webhook: Webhook, actor: User) -> None:
    _record(webhook, actor, "removed", "Removed")
    webhook.delete()


@transaction.atomic
def send_again(*, webhook: Webhook, actor: User) -> int:
    """All that was not delivered starts its schedule anew. Gives how many that is."""
    missed = webhook.deliveries.filter(event__in=webhook.events)
    count = missed.exclude(status=Delivery.Status.DELIVERED).update(
        status=Delivery.Status.WAITING, attempts=0, due_at=timezone.now()
    )
    _record(webhook, actor, "resent", f"Sent {count} event(s) again to")
    return count


def _new_secret(webhook: Webhook) -> str:
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    webhook.encrypted_secret = encrypt(secret)
    return secret


def _record(webhook: Webhook, actor: User, action: str, verb: str) -> None:
    """Only the host goes on the trail, since the rest of an address may be a secret."""
    host = urlsplit(webhook.url).hostname
    after = {"host": host, "events": webhook.events, "on": webhook.is_active}
    summary = f"{verb} the webhook “{webhook}” at {host}"
    record(actor=actor, action=f"webhook.{action}", summary=summary, after=after)
