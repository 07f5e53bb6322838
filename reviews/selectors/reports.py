"""What a report's cover and summary are made from, besides the review's rows."""

from datetime import date
from uuid import UUID

from django.utils.timezone import localdate

from checklists.spec.fields import FieldRole, FieldType
from reviews.models import Finding, ReportTemplate, ReportText, Review, Row
from reviews.pipeline.values.quantities import unit_of
from reviews.pipeline.values.units import convert, unit_named
from reviews.reports.wording import counted, spelled
from reviews.selectors.files import files_in_use

_DAYS_A_YEAR = 365.25
_SLACK_DAYS = 2  # Leap days, and whether the last day is counted.


def report_text_of(review: Review) -> ReportText | None:
    return review.report_texts.select_related("by").last()


def summary_is_outdated(review: Review) -> bool:
    """Whether a decision or an issue has changed since a reviewer last saved their summary."""
    text = report_text_of(review)
    if text is None or not text.summary:
        return False
    return (
        review.decisions.filter(created_at__gt=text.created_at).exists()
        or review.issues.filter(created_at__gt=text.created_at).exists()
        or review.issues.filter(messages__created_at__gt=text.created_at).exists()
    )


def template_in_use(checklist_id: UUID) -> ReportTemplate | None:
    return ReportTemplate.objects.filter(checklist=checklist_id, in_use=True).first()


def submission_date_of(review: Review) -> date | None:
    """The day on which its first file came."""
    first = review.files.order_by("created_at").first()
    return localdate(first.created_at) if first else None


def crediting_period_of(review: Review) -> str:
    """As far as the documents state it beyond doubt. A farm has that of its shared plan."""
    rows = Row.objects.filter(review__in=[review.pk, review.parent_id])
    findings = list(Finding.objects.filter(pk__in=rows.values("finding")))
    checklist = (review.current_run or review).version.spec()
    lengths = {
        convert(each, unit_of(field), unit_named("years"))
        for field in checklist.fields_with(FieldRole.CREDITING_LENGTH)
        for each in _stated(findings, field.name)
        if isinstance(each, float)
    }
    years = lengths.pop() if len(lengths) == 1 else None
    length = counted(years, "year") if isinstance(years, float) else ""
    ends = {end for file in files_in_use(review) if (end := file.survey.crediting_end)}
    if len(ends) != 1:
        return length
    end = ends.pop()
    # A project may start before its crediting does, so the three figures must fit together.
    if isinstance(years, float):
        fields = checklist.fields_with(FieldRole.PROJECT_START)
        dated = (field.name for field in fields if field.type is FieldType.DATE)
        stated = {each for name in dated for each in _stated(findings, name)}
        starts = [date.fromisoformat(each) for each in stated if isinstance(each, str)]
        fits = [
            day for day in starts if abs((end - day).days - years * _DAYS_A_YEAR) <= _SLACK_DAYS
        ]
        if len(fits) == 1:
            return f"{spelled(fits[0])} to {spelled(end)} ({length})"
    return f"{length}, to {spelled(end)}" if length else f"To {spelled(end)}"


def _stated(findings: list[Finding], field: str) -> set[float | str | None]:
    stated = [cited.value for each in findings for cited in each.record.values.get(field, [])]
    return {each.value for each in stated if not (each.doubt or each.bound)}
