"""How an engine's findings compare with the decisions that people sealed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import QuerySet

from reviews.models import Decision, Review, Run
from reviews.pipeline.findings import Status
from reviews.workflow import CLOSED


class Agreement(StrEnum):
    AGREED = "agreed"
    FALSE_PASS = "false_pass"  # The engine passed what people did not approve.
    FALSE_FAIL = "false_fail"
    TO_A_PERSON = "to_a_person"  # A warning, or a row that needs review.
    NOT_CHECKED = "not_checked"


@dataclass(frozen=True)
class ComparedRow:
    review_id: str
    review: str
    checklist: str
    requirement_id: str
    decision: str
    comment: str
    status: str
    message: str

    @property
    def agreement(self) -> Agreement:
        is_approved = self.decision == Decision.Outcome.APPROVED
        if self.status == Status.PASS:
            return Agreement.AGREED if is_approved else Agreement.FALSE_PASS
        if self.status == Status.FAIL:
            return Agreement.FALSE_FAIL if is_approved else Agreement.AGREED
        return Agreement.NOT_CHECKED if self.status == Status.NOT_CHECKED else Agreement.TO_A_PERSON


def sealed_reviews() -> QuerySet[Review]:
    """The latest first. The sample is no decision of the registry's."""
    sealed = Review.objects.filter(state__in=CLOSED, project__is_sample=False)
    return sealed.select_related("project", "version").order_by("-created_at")


def compared_rows(replay: Run) -> list[ComparedRow]:
    """A row that people found not applicable has no right status, and is left out."""
    review, found = replay.review, {finding.code: finding for finding in replay.findings.all()}
    rows = review.rows.filter(stale=False).exclude(
        decision__outcome=Decision.Outcome.NOT_APPLICABLE
    )
    return [
        ComparedRow(
            review_id=str(review.pk),
            review=str(review),
            checklist=str(review.version),
            requirement_id=row.code,
            decision=row.decision.outcome,
            comment=row.decision.comment,
            status=found[row.code].status if row.code in found else Status.NOT_CHECKED,
            message=found[row.code].message if row.code in found else replay.error,
        )
        for row in rows.select_related("decision")
        if row.decision
    ]


def tally(rows: Iterable[ComparedRow]) -> dict[str, int]:
    counts = Counter(row.agreement for row in rows)
    return {"rows": counts.total(), **{each.value: counts[each] for each in Agreement}}


def by_requirement(rows: Iterable[ComparedRow]) -> dict[tuple[str, str], list[ComparedRow]]:
    """By checklist and id, since two checklists can use one id for different things."""
    grouped: dict[tuple[str, str], list[ComparedRow]] = {}
    for row in sorted(rows, key=lambda row: row.checklist):
        grouped.setdefault((row.checklist, row.requirement_id), []).append(row)
    return grouped
