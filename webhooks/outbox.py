"""Stores events with the change that caused them, and delivers each at least once."""

import json
import time
from collections.abc import Mapping
from datetime import timedelta

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone

from audit import trail
from webhooks import sending
from webhooks.models import Delivery, Event, Webhook

TEST_EVENT = "webhook.test"
# The specification's schedule, which gives up after about three days.
WAITS = [
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
]
KEPT = timedelta(days=30)
_CLAIMED_FOR = timedelta(minutes=5)  # If its sender dies, a delivery is due again after this.
_SECONDS_A_SWEEP = 5  # For each webhook, so that a slow one holds up neither others nor the sweep.


def subscribers(event: Event) -> list[Webhook]:
    return [each for each in Webhook.objects.filter(is_active=True) if event in each.events]


def store(webhooks: list[Webhook], event: Event, data: Mapping[str, object]) -> None:
    """Call it in the transaction that makes the change."""
    body = _body(event, data)
    Delivery.objects.bulk_create(Delivery(webhook=to, event=event, body=body) for to in webhooks)


def deliver_due() -> None:
    """Any number of processes may call this at once."""
    for webhook in Webhook.objects.filter(is_active=True):
        deadline = time.monotonic() + _SECONDS_A_SWEEP
        while time.monotonic() < deadline and (delivery := _claim_next(webhook)):
            if _attempt(delivery).gone:
                break
    ended = Delivery.objects.exclude(status=Delivery.Status.WAITING)
    ended.filter(created_at__lt=timezone.now() - KEPT).delete()


def send_test(webhook: Webhook) -> sending.Result:
    """At once, and only once."""
    delivery = Delivery(webhook=webhook, event=TEST_EVENT, body=_body(TEST_EVENT, {}), attempts=1)
    result = sending.send(delivery)
    delivery.status = Delivery.Status.DELIVERED if result.accepted else Delivery.Status.FAILED
    delivery.result = result.message
    delivery.save()
    return result


def _body(event: str, data: Mapping[str, object]) -> str:
    message = {"type": event, "timestamp": timezone.now(), "data": data}
    return json.dumps(message, cls=DjangoJSONEncoder)


def _claim_next(webhook: Webhook) -> Delivery | None:
    now = timezone.now()
    due = webhook.deliveries.filter(status=Delivery.Status.WAITING, due_at__lte=now)
    delivery = due.order_by("created_at").first()
    claimed = delivery and due.filter(pk=delivery.pk).update(due_at=now + _CLAIMED_FOR)
    return delivery if claimed else None


def _attempt(delivery: Delivery) -> sending.Result:
    result = sending.send(delivery)
    this = Delivery.objects.filter(pk=delivery.pk)
    noted = {"attempts": delivery.attempts + 1, "result": result.message}
    if result.accepted:
        this.update(status=Delivery.Status.DELIVERED, **noted)
    elif delivery.attempts < len(WAITS):
        this.update(due_at=timezone.now() + WAITS[delivery.attempts], **noted)
    else:
        this.update(status=Delivery.Status.FAILED, **noted)
    if result.gone:
        _switch_off(delivery.webhook)
    return result


@transaction.atomic
def _switch_off(webhook: Webhook) -> None:
    if Webhook.objects.filter(pk=webhook.pk, is_active=True).update(is_active=False):
        summary = f"Switched off the webhook “{webhook}”, whose receiver says that it is gone"
        trail.record(actor=None, action="webhook.changed", summary=summary)
