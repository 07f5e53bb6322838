"""Whether a period follows the crediting period, or only runs beside it."""

from collections.abc import Iterator
from datetime import date

from checklists.spec.rules import AfterCreditingRule
from reviews.pipeline.parsing.dates import find_periods
from reviews.pipeline.parsing.mentions import Conventions
from reviews.pipeline.parsing.patterns import any_case
from reviews.pipeline.validation.case import Case, Stated
from reviews.pipeline.validation.outcome import NOT_FOUND, Outcome, broken

_AFTERWARDS = any_case(r"\b(?:after\w*|follow\w*|beyond|further|(?:end|close) of)\b")
_ENDS_IN = any_case(
    r"\b(?:end\w*|expir\w+|until)\b(?:(?!from|start|begin|commenc)[^;]){0,25}?\b(2\d{3})\b"
)
_ALONGSIDE = any_case(
    r"\b(?:concurrent\w*|alongside|in parallel|same (?:time|dates)|coincid\w+)\b[^.;]*\bcredit|"
    r"\b(?:within|included in|part of) the (?:\S+ ){0,2}crediting|"
    r"\b(?:from|(?:start|begin)\w* (?:on|at)) (?:the )?(?:project(?:['’]s)? )?start\b"
)


def check_after_crediting(rule: AfterCreditingRule, case: Case) -> Iterator[Outcome]:
    """A bare length says nothing of when the period runs, and so breaks nothing."""
    field = case.checklist.field(rule.field)
    for stated in case.stated(rule.field):
        if stated.vouched:
            continue
        if _runs_alongside(stated.citation.quote, case.crediting_end):
            fault = "runs during the crediting period"
        elif _ends_early(stated, case.crediting_end):
            fault = f"ends less than {stated.shown(field)} after the crediting period"
        else:
            continue
        message = (
            f"The {field.title} {fault} ({stated.place}); it should begin when crediting ends."
        )
        yield Outcome(broken(rule), message, NOT_FOUND, [stated.citation])


def _ends_early(stated: Stated, crediting_end: date | None) -> bool:
    """As in 'ten years, ending in 2036', where crediting runs to 2032."""
    years = [int(year) for year in _ENDS_IN.findall(stated.citation.quote)]
    if not years or not crediting_end or isinstance(stated.value.value, str):
        return False
    return crediting_end.year != max(years) < crediting_end.year + int(stated.value.value)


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
