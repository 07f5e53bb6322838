"""People's decisions on rows, and their comments."""

from collections.abc import Collection
from uuid import UUID

from accounts.models import User
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.models import Comment, Decision, Review, Row
from reviews.pipeline.findings import Status
from reviews.selectors.clashes import disputed_codes
from reviews.selectors.rows import clean_passes, why_unsettled
from reviews.services.changes import audit, changing, changing_row, typed
from reviews.services.notifications import notify

Outcome = Decision.Outcome

# The findings that each outcome goes against.
_OVERRULES = {
    Outcome.APPROVED: (Status.FAIL, Status.WARNING),
    Outcome.NOT_APPROVED: (Status.PASS,),
    Outcome.NOT_APPLICABLE: (Status.PASS, Status.FAIL, Status.WARNING),
}


def needs_comment(outcome: str, status: str) -> bool:
    unchecked = status == Status.NOT_CHECKED and outcome != Outcome.NOT_APPROVED
    return unchecked or status in _OVERRULES[Outcome(outcome)]


def decide(*, row: Row, actor: User, revision: int, outcome: str, comment: str = "") -> Decision:
    if outcome not in Outcome.values:
        raise Invalid(f"The decision must be one of {', '.join(Outcome.values)}.")
    with changing_row(row, actor, revision):
        comment = typed(comment)
        if not comment and needs_comment(outcome, row.finding.status):
            raise Invalid("This decision differs from the finding, so it needs a comment.")
        if (
            not comment
            and outcome != Outcome.NOT_APPROVED
            and row.code in disputed_codes(row.review)
        ):
            raise Invalid("Another farm claims this land or title, so say why it can stand.")
        return _decide(row, actor, Outcome(outcome), comment)


def confirm_clean_passes(
    *, review: Review, actor: User, only: Collection[UUID] | None = None
) -> list[Decision]:
    """Approve every undecided pass, or those among the rows named in `only`."""
    with changing(review, actor, permissions.DECIDE):
        if reason := why_unsettled(review):
            raise Conflict(reason)
        rows = clean_passes(review).select_related("finding")
        chosen = rows if only is None else rows.filter(pk__in=only)
        return [_decide(row, actor, Outcome.APPROVED, "") for row in chosen]


def add_comment(*, review: Review, actor: User, text: str, code: str = "") -> Comment:
    with changing(review, actor, permissions.COMMENT):
        if not (text := typed(text)):
            raise Invalid("The comment is empty.")
        if code and not review.rows.filter(code=code).exists():
            raise Invalid(f"This review has no requirement {code}.")
        subject = code or "the review"
        audit(review, actor, "comment.added", f"Commented on {subject}", after={"text": text})
        told = f"{actor} commented on {subject} in {review}."
        notify([review.reviewer], review, told, but=actor)
        return Comment.objects.create(review=review, code=code, text=text, by=actor)


def _decide(row: Row, actor: User, outcome: Decision.Outcome, comment: str) -> Decision:
    earlier, status = row.decision, row.finding.status
    row.decision = decision = Decision.objects.create(
        review=row.review,
        code=row.code,
        finding=row.finding,
        outcome=outcome,
        comment=comment,
        overrules=status in _OVERRULES[outcome],
        by=actor,
    )
    row.stale = False
    row.revision += 1
    row.save(update_fields=["decision", "stale", "revision"])
    audit(
        row.review,
        actor,
        "decision.made",
        f"Decided {row.code}: {outcome.label.lower()}",
        before=earlier and {"outcome": earlier.outcome, "comment": earlier.comment},
        after={"outcome": outcome, "comment": comment, "finding": status},
    )
    return decision
