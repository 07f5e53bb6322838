"""Moves a review through the workflow, and seals it when it closes."""

import hashlib
from datetime import UTC, datetime, timedelta

from accounts.models import Role, User
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.models import Approval, Review
from reviews.pipeline.calculations.claims import CreditClaim
from reviews.selectors.issues import obstacle_in_issue_log
from reviews.selectors.rows import (
    obstacle_in_shared_plan,
    obstacle_to_plain_approval,
    obstacles_to_submitting,
)
from reviews.selectors.snapshots import take_snapshot
from reviews.services import forward_actions
from reviews.services.announcements import announce
from reviews.services.changes import audit, changing, enter_state, typed
from reviews.services.issuances import claim_to_seal
from reviews.services.notifications import notify
from reviews.workflow import GRANTED, MOVES, Move, State
from webhooks.models import Event


def make_move(
    *,
    review: Review,
    actor: User,
    name: str,
    note: str = "",
    state_since: datetime | None = None,
    credits: int | None = None,
) -> None:
    """`state_since` is the review's, as the person saw it. Nobody signs what came after that.

    `credits` are those that an approval of an issuance grants, with the buffer's.
    """
    if name not in MOVES:
        raise Invalid(f"There is no move called {typed(name)}.")
    move, note = MOVES[name], typed(note)
    with changing(review, actor, move):
        if state_since and not _same_moment(state_since, review.state_since):
            raise Conflict("The review has moved since you looked. Look at it again, then confirm.")
        if obstacles := obstacles_to(move, review):
            raise Conflict(" ".join(obstacles))
        if move.note and not note:
            raise Invalid(f"To {move.label.lower()}, give {move.note}.")
        claim = claim_to_seal(review, move, credits, note)
        if name == "submit":
            review.submitted_by = actor
            _release_barred_approver(review)
        elif move.seals:
            review.approver = actor
        review.save(update_fields=["submitted_by", "approver"])
        enter_state(review, move, actor, note)
        if move.seals:
            _seal(review, actor, note, claim)
            forward_actions.hand_on(review)
        told = f"{actor} moved {review} to “{move.target.label}”. {note}".strip()
        sealer = review.approvals.latest().by if name == "reopen" else None
        notify([*_audience(review), sealer], review, told, but=actor)
        if name in ("reopen", "reject"):
            _warn_of_approved_farms(review)


def obstacles_to(move: Move, review: Review) -> list[str]:
    """What must be mended before anyone can make the move."""
    if move.name not in ("submit", "approve", "condition"):
        return []
    obstacles = obstacles_to_submitting(review)
    if move.seals and (obstacle := obstacle_in_shared_plan(review)):
        obstacles.append(obstacle)
    if move.name == "approve" and (obstacle := obstacle_to_plain_approval(review)):
        obstacles.append(obstacle)
    if move.name == "approve" and (obstacle := obstacle_in_issue_log(review)):
        obstacles.append(obstacle)
    return obstacles


def _same_moment(seen: datetime, stored: datetime) -> bool:
    """To the millisecond, as JSON gives it. A time with no zone is taken as UTC."""
    return abs(stored - seen.replace(tzinfo=seen.tzinfo or UTC)) < timedelta(milliseconds=1)


def _release_barred_approver(review: Review) -> None:
    """Or the review would wait for someone who cannot close it, and nobody else would hear."""
    if (approver := review.approver) and permissions.is_barred(approver, review):
        review.approver = None
        summary = f"{approver} worked on the review, so it is open to any other approver"
        before, after = {"approver": str(approver)}, {"approver": ""}
        audit(review, None, "review.assigned", summary, before=before, after=after)


def _seal(review: Review, actor: User, note: str, claim: CreditClaim | None) -> None:
    approval = Approval(
        review=review,
        outcome=review.state,
        note=note,
        alone=permissions.had_a_hand_in(actor, review),
        by=actor,
        credits=claim.credits_approved if claim else None,
        claim=claim.model_dump(mode="json") if claim else None,
    )
    approval.snapshot = take_snapshot(review, approval).model_dump_json()
    approval.snapshot_hash = hashlib.sha256(approval.snapshot.encode()).hexdigest()
    approval.save(force_insert=True)
    how = " alone, as the team's setting allows" if approval.alone else ""
    after: dict[str, object] = {"snapshot": approval.snapshot_hash, "alone": approval.alone}
    if approval.credits is not None:
        how, after["credits"] = f"{how}, with {approval.credits:,} credits", approval.credits
    audit(review, actor, "review.sealed", f"Sealed the review{how}", after=after)
    announce(Event.REVIEW_SEALED, review, seal=approval.snapshot_hash)


def _warn_of_approved_farms(plan: Review) -> None:
    """They keep their seals. Whether to reopen each is for a person to say."""
    farms = plan.farms.filter(state__in=GRANTED).select_related("reviewer", "approver")
    told = (
        f"The shared plan of {plan} is now {plan.get_state_display().lower()}, "
        f"but {len(farms)} of its farms had been approved on it."
    )
    # Each is told once, and led to a farm of their own: the plan may not be theirs to see.
    theirs = {user: farm for farm in farms for user in (farm.reviewer, farm.approver)}
    for user, farm in theirs.items():
        notify([user], farm, told)


def _audience(review: Review) -> list[User | None]:
    if review.state != State.SUBMITTED:
        return [review.reviewer, review.submitted_by]
    if review.approver:
        return [review.approver]
    approvers = User.objects.filter(role=Role.APPROVER, is_active=True)
    return [each for each in approvers if not permissions.is_barred(each, review)]
