"""One action on many reviews. Each has its own result, and a refusal costs the others nothing."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from typing import TypedDict
from uuid import UUID

from django.db.models import QuerySet

from accounts.models import User
from reviews import permissions
from reviews.errors import Conflict, Invalid, Refused, ReviewError
from reviews.models import Batch, Review, Row, Run
from reviews.services import cases, decisions
from reviews.services.changes import holding
from reviews.services.notifications import notify

MAX_ASSIGNED = 1_000  # More than a batch, and few enough to do while a person waits.


class Assignment(TypedDict, total=False):
    """What is left out stays as it is on each review."""

    reviewer: User | None
    approver: User | None
    due_date: date | None


@dataclass
class Outcome:
    done: int = 0
    refused: dict[str, list[Review]] = field(
        default_factory=lambda: defaultdict(list)
    )  # By reason.


def assign(*, reviews: QuerySet[Review], actor: User, changes: Assignment) -> Outcome:
    if not permissions.oversees(actor):
        raise Refused("Only a manager or an admin may assign.")
    if not changes:
        raise Invalid("Choose a reviewer, an approver or a due date.")
    cases.require_likely_due_date(changes.get("due_date"))
    chosen = list(reviews[: MAX_ASSIGNED + 1])
    if not chosen:
        raise Invalid("Tick the reviews to assign.")
    if len(chosen) > MAX_ASSIGNED:
        raise Invalid(f"At most {MAX_ASSIGNED:,} reviews are assigned at once. Narrow the list.")
    outcome, gained = Outcome(), defaultdict(list)
    for review in chosen:
        try:
            for role, user in _assign_one(review, actor, changes):
                gained[role, user].append(review)
            outcome.done += 1
        except ReviewError as error:
            outcome.refused[str(error)].append(review)
    # One notice each, where a batch would otherwise send a hundred e-mails.
    for (role, user), (first, *others) in gained.items():
        more = f" and {len(others)} more" if others else ""
        notify([user], first, f"You are now the {role} of {first}{more}.", but=actor)
    return outcome


def confirm_clean_cells(*, batch: Batch, actor: User, rows: Collection[UUID]) -> Outcome:
    """Approve those of the rows that are still clean passes."""
    if Run.objects.filter(review__batch=batch, status=Run.Status.RUNNING, trial=False).exists():
        raise Conflict("Runs are under way and may yet find a clash. Confirm when they end.")
    seen = defaultdict(list)
    for review_id, row_id in Row.objects.filter(pk__in=rows).values_list("review", "pk"):
        seen[review_id].append(row_id)
    outcome = Outcome()
    for review in permissions.visible_reviews(actor).filter(batch=batch, pk__in=seen):
        try:
            made = decisions.confirm_clean_passes(review=review, actor=actor, only=seen[review.pk])
            outcome.done += len(made)
        except ReviewError as error:
            outcome.refused[str(error)].append(review)
    return outcome


def _assign_one(review: Review, actor: User, changes: Assignment) -> list[tuple[str, User]]:
    """Gives the people who are new to the review, with their parts."""
    with holding(review):
        held = Assignment(
            reviewer=review.reviewer, approver=review.approver, due_date=review.due_date
        )
        wanted = held | changes
        return list(cases.assign(review=review, actor=actor, tell=False, **wanted).items())
