"""Lists of reviews, and how far each has come."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet

from accounts.models import Role, User
from reviews.models import Review, Row
from reviews.permissions import visible_reviews
from reviews.pipeline.findings import Status
from reviews.workflow import EDITABLE, WITH_APPROVER


@dataclass(frozen=True)
class Tally:
    rows: int = 0
    decided: int = 0
    flagged: int = 0  # Undecided, and not a pass.


def queue_of(user: User) -> QuerySet[Review]:
    """The reviews that are in this person's hands, the soonest due first."""
    to_approve = Q(approver=user)
    if user.role == Role.APPROVER:
        to_approve |= Q(approver=None)
    theirs = Q(reviewer=user, state__in=EDITABLE) | (to_approve & Q(state__in=WITH_APPROVER))
    by_date = F("due_date").asc(nulls_last=True)
    return visible_reviews(user).filter(theirs).order_by(by_date, "-created_at")


def with_tallies(reviews: Iterable[Review]) -> list[tuple[Review, Tally]]:
    listed = list(reviews)
    decided = Q(decision__isnull=False, stale=False)
    counts = (
        Row.objects.filter(review__in=listed)
        .order_by()
        .values_list("review")
        .annotate(
            total=Count("pk"),
            decided=Count("pk", filter=decided),
            flagged=Count("pk", filter=~decided & ~Q(finding__status=Status.PASS)),
        )
    )
    tallies: dict[UUID, Tally] = {review: Tally(*figures) for review, *figures in counts}
    return [(review, tallies.get(review.pk, Tally())) for review in listed]
