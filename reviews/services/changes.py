"""What every change to a review shares: its lock, its permission check and its audit event."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from audit import trail
from reviews import permissions
from reviews.errors import Conflict
from reviews.models import Review, Row, Stay
from reviews.permissions import Action, Actor
from reviews.services.announcements import announce
from reviews.workflow import Move, State
from webhooks.models import Event


@contextmanager
def holding(review: Review) -> Iterator[None]:
    """A transaction in which nobody else changes the review, which is loaded afresh."""
    with transaction.atomic():
        review.refresh_from_db(from_queryset=Review.objects.select_for_update(no_key=True))
        yield


@contextmanager
def changing(review: Review, actor: Actor, action: Action | Move) -> Iterator[None]:
    with holding(review):
        permissions.require(actor, action, review)
        yield


@contextmanager
def changing_row(row: Row, actor: User, revision: int) -> Iterator[None]:
    """`revision` is the one that the person saw. If the row has moved on, they must look again."""
    review = row.review
    with changing(review, actor, permissions.DECIDE):
        row.refresh_from_db()
        row.review = review
        if row.revision != revision:
            raise Conflict(
                f"{row.code} changed while you were working on it, so your edit was not saved. "
                "Look at it again, then repeat the edit."
            )
        yield


def audit(
    review: Review,
    actor: trail.Actor,
    action: str,
    summary: str,
    *,
    before: Any = None,
    after: Any = None,
) -> None:
    trail.record(
        chain=review.chain, actor=actor, action=action, summary=summary, before=before, after=after
    )


def enter_state(review: Review, move: Move, actor: trail.Actor, note: str = "") -> None:
    now, before = timezone.now(), review.state
    seconds = max(0, int((now - review.state_since).total_seconds()))
    Stay.objects.create(review=review, state=before, ended_at=now, seconds=seconds)
    review.state, review.state_since = move.target, now
    review.save(update_fields=["state", "state_since"])
    summary = f"Moved from {State(before).label.lower()} to {move.target.label.lower()}"
    audit(
        review,
        actor,
        f"review.{move.name}",
        f"{summary}: {note}" if note else summary,
        before={"state": before},
        after={"state": move.target},
    )
    announce(Event.REVIEW_MOVED, review, move=move.name, previous_state=before)


def mark_outdated(review: Review) -> None:
    """Its findings, and those of farms that share its plan, no longer reflect what was sent.

    A closed farm keeps its seal. The mark counts if it is reopened.
    """
    review.outdated = True
    review.save(update_fields=["outdated"])
    review.farms.update(outdated=True)


def user_of(actor: Actor) -> User | None:
    return actor if isinstance(actor, User) else None


def typed(text: str) -> str:
    """Text as a person typed or pasted it, fit for any database."""
    return text.replace("\x00", "").replace("\r\n", "\n").encode(errors="replace").decode().strip()
