"""The first day of crediting, which a plan more often implies than names."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec
from reviews.pipeline.extraction.statements import Statement, Tie
from reviews.pipeline.parsing.dates import find_periods
from reviews.pipeline.parsing.mentions import Conventions
from reviews.pipeline.parsing.patterns import any_case

_FROM_THE_START = any_case(
    r"\b(?:from|(?:start|begin|commenc)\w* (?:on|at|with)|same as|coincides with) "
    r"(?:the )?(?:project(?:['’]s)? start|start (?:date|of the project))|"
    r"\b(?:start|beg[ia]n|commenc)\w* (?:on )?(?:the|that) same (?:day|date)"
)
_DENIED = any_case(r"\b(?:not|rather than|instead of)\b")


def first_days(
    named: list[Statement], stated: Callable[[FieldSpec], list[Statement]], conventions: Conventions
) -> list[Statement]:
    """`named` are the dates that a label or a section ties to it. Best first."""
    lengths = stated(BUILT_IN_FIELDS["crediting_period_years"])
    opening = list(_opening_days(lengths, conventions))
    if opening and not any(s.tie is Tie.LABEL for s in named):
        return opening
    texts = (length.passage.text for length in lengths)
    if not named and any(_FROM_THE_START.search(t) and not _DENIED.search(t) for t in texts):
        return stated(BUILT_IN_FIELDS["project_start_date"])[:1]
    return named


def _opening_days(lengths: list[Statement], conventions: Conventions) -> Iterator[Statement]:
    """Where the sentence that gives the period's length gives its dates too."""
    for length in lengths:
        for period in find_periods(length.passage.text, conventions):
            if period.years.value == length.mention.value:
                day = period.first_day
                yield replace(length, mention=replace(day, doubt=day.doubt or length.mention.doubt))
                break
