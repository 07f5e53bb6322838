"""Moves a review through the workflow, and seals it when it closes."""

import hashlib
from collections.abc import Iterator

from django.db.models import OuterRef

from accounts.models import Role, User
from audit.models import AuditEvent
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.models import Approval, Review
from reviews.selectors.rows import (
    obstacle_in_shared_plan,
    obstacle_to_plain_approval,
    obstacles_to_submitting,
)
from reviews.selectors.snapshots import take_snapshot
from reviews.services.changes import audit, changing, enter_state, typed
from reviews.services.notifications import notify
from reviews.workflow import CLOSED, MOVES, Move, State


def make_move(*, review: Review, actor: User, name: str, note: str = "") -> None:
    if name not in MOVES:
        raise Invalid(f"There is no move called {typed(name)}.")
    move, note = MOVES[name], typed(note)
    with changing(review, actor, move):
        if obstacles := obstacles_to(move, review):
            raise Conflict(" ".join(obstacles))
        if move.note and not note:
            raise Invalid(f"To {move.label.lower()}, give {move.note}.")
        if name == "submit":
            review.submitted_by = actor
        elif move.seals:
            review.approver = actor
        review.save(update_fields=["submitted_by", "approver"])
        enter_state(review, move, actor, note)
        if move.seals:
            _seal(review, actor, note)
        told = f"{review} is now {move.target.label.lower()}, by {actor}. {note}".strip()
        notify(_audience(review), review, told, but=actor)


def obstacles_to(move: Move, review: Review) -> list[str]:
    """What must be mended before anyone can make the move."""
    if move.name not in ("submit", "approve", "condition"):
        return []
    obstacles = obstacles_to_submitting(review)
    if move.seals and (obstacle := obstacle_in_shared_plan(review)):
        obstacles.append(obstacle)
    if move.name == "approve" and (obstacle := obstacle_to_plain_approval(review)):
        obstacles.append(obstacle)
    return obstacles


def seal_faults() -> Iterator[str]:
    """A sentence for each sealed snapshot that is missing, or not as its trail recorded."""
    for approval in Approval.objects.iterator(50):
        digest = hashlib.sha256(approval.snapshot.encode()).hexdigest()
        recorded = AuditEvent.objects.filter(
            chain=str(approval.review_id), action="review.sealed", change__contains=digest
        )
        if digest != approval.snapshot_hash or not recorded.exists():
            yield f"The sealed snapshot of review {approval.review_id} was changed."
    last = Approval.objects.filter(review=OuterRef("pk")).order_by("-created_at")[:1]
    closed = Review.objects.filter(state__in=CLOSED).annotate(sealed=last.values("outcome"))
    for key, state, sealed in closed.values_list("pk", "state", "sealed").iterator():
        if sealed != state:
            yield f"Review {key} is {State(state).label.lower()}, but was not sealed as such."


def _seal(review: Review, actor: User, note: str) -> None:
    approval = Approval(
        review=review,
        outcome=review.state,
        note=note,
        alone=permissions.had_a_hand_in(actor, review),
        by=actor,
    )
    approval.snapshot = take_snapshot(review, approval).model_dump_json()
    approval.snapshot_hash = hashlib.sha256(approval.snapshot.encode()).hexdigest()
    approval.save(force_insert=True)
    how = " alone, as the team's setting allows" if approval.alone else ""
    after = {"snapshot": approval.snapshot_hash, "alone": approval.alone}
    audit(review, actor, "review.sealed", f"Sealed the review{how}", after=after)


def _audience(review: Review) -> list[User | None]:
    if review.state != State.SUBMITTED:
        return [review.reviewer, review.submitted_by]
    if review.approver:
        return [review.approver]
    return list(User.objects.filter(role=Role.APPROVER, is_active=True))
