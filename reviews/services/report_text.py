"""A reviewer's own words for the report: its summary, and two facts on its cover."""

from datetime import date
from uuid import UUID

from django.utils import timezone

from accounts.models import User
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.models import ReportText, Review
from reviews.selectors.reports import report_text_of
from reviews.services.changes import audit, changing, typed

LONGEST_PERIOD = 200
_EARLIEST_YEAR = 1990  # Before any registry. An earlier year is a mistyped one.


def write_report_text(
    *,
    review: Review,
    actor: User,
    summary: str,
    crediting_period: str,
    submitted_on: date | None,
    seen: UUID | None,
) -> ReportText:
    """What is left empty, Assay fills in. `seen` is the id of the text that this one replaces."""
    period = typed(crediting_period)
    if len(period) > LONGEST_PERIOD:
        raise Invalid(f"The crediting period has more than {LONGEST_PERIOD} characters.")
    if submitted_on and not date(_EARLIEST_YEAR, 1, 1) <= submitted_on <= timezone.localdate():
        raise Invalid(f"The date of submission must lie between {_EARLIEST_YEAR} and today.")
    with changing(review, actor, permissions.DECIDE):
        earlier = report_text_of(review)
        if earlier and earlier.pk != seen:
            raise Conflict(
                f"{earlier.by} saved the summary while you were editing it, so yours was not "
                "saved. Read theirs, then save again."
            )
        text = review.report_texts.create(
            summary=typed(summary), crediting_period=period, submitted_on=submitted_on, by=actor
        )
        before, after = earlier and _described(earlier), _described(text)
        told = "Edited the report's summary and cover"
        audit(review, actor, "report.edited", told, before=before, after=after)
    return text


def _described(text: ReportText) -> dict[str, object]:
    return {name: getattr(text, name) for name in ("summary", "crediting_period", "submitted_on")}
