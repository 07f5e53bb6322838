"""Whether a period follows the crediting period, or only runs beside it."""

from collections.abc import Iterator
from datetime import date

from checklists.spec.rules import AfterCreditingRule
from reviews.pipeline.parsing.dates import find_periods
from reviews.pipeline.parsing.mentions import Conventions
from reviews.pipeline.parsing.patterns import any_case
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import NOT_FOUND, Outcome, broken

_AFTERWARDS = any_case(r"\b(?:after\w*|follow\w*|beyond|further|(?:end|close) of)\b")
_ALONGSIDE = any_case(
    r"\b(?:concurrent\w*|alongside|in parallel|same (?:time|dates)|coincid\w+)\b[^.;]*\bcredit"
)


def check_after_crediting(rule: AfterCreditingRule, case: Case) -> Iterator[Outcome]:
    """A bare length says nothing of when the period runs, and so breaks nothing."""
    field = case.checklist.field(rule.field)
    for stated in case.stated(rule.field):
        if not stated.vouched and _runs_alongside(stated.citation.quote, case.crediting_end):
            message = (
                f"The {field.title} runs during the crediting period ({stated.place}); "
                "it should begin when crediting ends."
            )
            yield Outcome(broken(rule), message, NOT_FOUND, [stated.citation])


def _runs_alongside(quote: str, crediting_end: date | None) -> bool:
    if _AFTERWARDS.search(quote):
        return False
    # Years alone are compared, so the order of day and month does not matter.
    first_years = [
        date.fromisoformat(str(period.first_day.value)).year
        for period in find_periods(quote, Conventions())
        if not period.first_day.refusal
    ]
    if first_years and crediting_end:
        return max(first_years) < crediting_end.year
    return _ALONGSIDE.search(quote) is not None
