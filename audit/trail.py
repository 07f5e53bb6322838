"""Writes and checks the audit trail: one hash chain for each review, and one for the site."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone

from audit.models import AuditEvent, Chain

SITE_CHAIN = "site"
MACHINE = "Assay"

# A user; the name of someone who has no account, such as a proponent; or None for the machine.
Actor = AbstractBaseUser | str | None

_channel = ContextVar("channel", default="")


@contextmanager
def acting_through(channel: str) -> Iterator[None]:
    """Meanwhile, a user's events say that a program acted for them."""
    earlier = _channel.set(channel)
    try:
        yield
    finally:
        _channel.reset(earlier)


@transaction.atomic(savepoint=False)
def record(
    *,
    chain: str = SITE_CHAIN,
    actor: Actor,
    action: str,
    summary: str,
    before: Any = None,
    after: Any = None,
) -> AuditEvent:
    """Add an event. Call it in the transaction that makes the change.

    It locks the chain, so take other locks first, and with `no_key`: at its commit, the writer
    ahead still needs a key lock on each row that it refers to.
    """
    end, _ = Chain.objects.select_for_update().get_or_create(name=chain)
    event = AuditEvent(
        chain=end,
        number=end.length + 1,
        at=timezone.now(),
        actor_id=actor.pk if isinstance(actor, AbstractBaseUser) else None,
        actor_name=_name_of(actor),
        action=action,
        summary=summary.replace("\x00", "\ufffd"),
        change=json.dumps({"before": before, "after": after}, cls=DjangoJSONEncoder),
        previous_hash=end.head,
    )
    event.hash = event.digest()
    event.save()
    end.length, end.head = event.number, event.hash
    end.save()
    return event


def _name_of(actor: Actor) -> str:
    if isinstance(actor, AbstractBaseUser) and (channel := _channel.get()):
        return f"{actor} (through {channel})"
    return str(actor or MACHINE)


def head_of(chain: str) -> str:
    return Chain.objects.filter(name=chain).values_list("head", flat=True).first() or ""


def faults() -> Iterator[str]:
    """A sentence for each chain that is not as it was written."""
    for chain in Chain.objects.iterator():
        if fault := _first_fault(chain):
            yield f"Audit chain {chain.name}: {fault}."


def _first_fault(chain: Chain) -> str:
    length, head = 0, ""
    for event in chain.events.iterator():
        if event.number != length + 1:
            return f"event {length + 1} is missing"
        if event.previous_hash != head or event.hash != event.digest():
            return f"event {event.number} was changed"
        if event.number == chain.length and event.hash != chain.head:
            return "its last event was replaced"
        length, head = event.number, event.hash
    if length < chain.length:
        return f"its last {chain.length - length} event(s) are missing"
    return ""
