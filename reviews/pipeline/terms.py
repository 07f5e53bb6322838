"""When a project's crediting ends, and when a lease of its land does."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.extraction.figures import find_figures
from reviews.pipeline.extraction.owners import find_tenure
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.parsing.dates import DAYS_IN_YEAR, find_dates, find_periods
from reviews.pipeline.parsing.mentions import Conventions, Mention
from reviews.pipeline.parsing.patterns import any_case
from reviews.pipeline.parsing.quantities import find_mentions

_OF_THE_LEASE = any_case(r"\b(?:term|lease|tenancy|let|lets)\b")
_OF_A_CLAUSE = any_case(r"\b(?:review\w*|break|notice|rent[- ]free|option|previous|former)\b")
_ENDS_ON = any_case(
    r"\b(?:(?:expir\w+|end(?:s|ing)?|terminat\w+)(?: date)?(?: on| is)?|until)"
    r"(?: and including)?[\s:|]*(?:the )?$"
)
_RUNS_FROM = any_case(
    r"[\s,]*(?:from|commencing|beginning|starting)(?: on| from)?(?: and including)? (?:the )?"
)
_A_FORM = any_case(r"(?:end|expiry|termination) date\b")
_FIRST_DAY = any_case(r"(?:\w+ )?(?:start|commencement) date\b")
_TERM = any_case(r"(?:\w+ )?(?:term|duration)\s*[:|]")
LONGEST_TERM = 1000  # Years: the longest usual lease is of 999.


def start_year(passages: Sequence[Passage], conventions: Conventions) -> int | None:
    start = _in_plan("project_start_date", passages, conventions)
    return date.fromisoformat(str(start)).year if start else None


def crediting_end(passages: Sequence[Passage], conventions: Conventions) -> date | None:
    years = _in_plan("crediting_period_years", passages, conventions)
    start = _in_plan("crediting_start_date", passages, conventions)
    start = start or _in_plan("project_start_date", passages, conventions)
    return _last_day(str(start), float(years)) if start and years else None


def lease_end(passages: Sequence[Passage], conventions: Conventions) -> tuple[date, Passage] | None:
    """The latest end that the paper gives, since a term can be extended, and the words for it."""
    if any(s.mention.value == "owned" for s in find_tenure(passages, in_title=True)):
        return None  # The leases in a freehold title are other people's.
    ends = [
        (end, passage)
        for passage in passages
        if _OF_THE_LEASE.search(f"{passage.heading} {passage.text}") or _A_FORM.match(passage.text)
        for end in _ends(passage.text, conventions)
        if end
    ]
    return max(ends or _end_by_form(passages, conventions), key=lambda end: end[0], default=None)


def _end_by_form(
    passages: Sequence[Passage], conventions: Conventions
) -> Iterator[tuple[date, Passage]]:
    """A lease's particulars give its first day on one line, and its term on another."""
    starts = (find_dates(p.text, conventions) for p in passages if _FIRST_DAY.match(p.text))
    start = next((day for days in starts for day in days if not day.refusal), None)
    for passage in passages:
        if start and _TERM.match(passage.text):
            for length in _lengths(passage.text, conventions)[:1]:
                if end := _last_day(str(start.value), float(length.value)):
                    yield end, passage


def _lengths(text: str, conventions: Conventions) -> list[Mention]:
    found = find_mentions(BUILT_IN_FIELDS["crediting_period_years"], text, conventions)
    return [length for length in found if not length.refusal]


def _ends(text: str, conventions: Conventions) -> Iterator[date | None]:
    lengths = _lengths(text, conventions)
    closing = {period.years.end for period in find_periods(text, conventions)}
    for day in find_dates(text, conventions):
        before = text[: day.start]
        if day.refusal or _OF_A_CLAUSE.search(before):
            continue
        if day.end in closing or _ENDS_ON.search(before):
            yield date.fromisoformat(str(day.value))
        for length in lengths:
            if _RUNS_FROM.fullmatch(text, length.end, day.start):
                yield _last_day(str(day.value), float(length.value))


def _last_day(first_day: str, years: float) -> date | None:
    if not 0 < years < LONGEST_TERM:
        return None
    first = date.fromisoformat(first_day)
    month = date(first.year + int(years), first.month, 1)  # Not every year has a 29 February.
    return month + timedelta(days=first.day - 2 + round(years % 1 * DAYS_IN_YEAR))


def _in_plan(
    field: str, passages: Sequence[Passage], conventions: Conventions
) -> float | str | None:
    stated = find_figures(BUILT_IN_FIELDS[field], passages, conventions, DocumentKind.PROJECT_PLAN)
    return next((s.mention.value for s in stated if not s.mention.refusal), None)
