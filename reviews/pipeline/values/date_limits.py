"""Words beside a date that make it the first or the last day allowed."""

import re
from calendar import monthrange
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from checklists.languages import any_of, fold, spoken, words_of
from reviews.pipeline.values import bounds
from reviews.pipeline.values.dates import find_dates
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.units import period_at, unit_at

_YEAR = re.compile(r"(?<![\w/:.,])(?:19|20)\d\d(?!\w|[.,]\d)")
_LEADS = ("before", "after", "at_earliest", "at_latest")
_DAY = timedelta(days=1)
STEM = 5  # Letters, by which "excludes" is known from "excluded".


class Days(NamedTuple):
    """Both are inside."""

    earliest: date | None = None
    latest: date | None = None


class _Limit(NamedTuple):
    days: Days
    start: int  # Of its words, with those that negate it.
    end: int


def times_in(text: str, conventions: Conventions) -> list[Mention]:
    """Its dates, and the years that say when: "in 2020", but not "the 2020 rules"."""
    language, folded, found = conventions.language, fold(text), find_dates(text, conventions)
    leads = _any(language, "at_time", "between")
    is_timed = re.search(rf"\b{_any(language, *_LEADS, 'or_later', 'or_earlier')}\b", folded)
    years = [
        Mention(*year.span(), year[0])
        for year in _YEAR.finditer(text)
        if not any(day.start <= year.start() < day.end for day in found)
        and not unit_at(text, year.end() + 1, language).is_known
    ]
    if not is_timed and not any(
        re.search(rf"\b{leads}{_gap(language)}$", folded[: year.start]) for year in years
    ):
        years = []
    return sorted([*found, *years], key=lambda time: time.start)


def days_allowed(text: str, times: list[Mention], language: str) -> Days | None:
    """None unless a requirement plainly demands one stretch of days, by these dates of its text."""
    if any(time.refusal or (time.doubt and not time.computed) for time in times):
        return None
    folded = fold(text)
    limit = _limit(folded, times[0], language) if len(times) == 1 else None
    if len(times) == 2:
        limit = _two_limits(folded, times[0], times[1], language)
    if limit and _is_demanded(folded[: limit.start], folded[limit.end :], language):
        return limit.days
    return None


def doubted_if_a_bound(text: str, day: Mention, language: str) -> Mention:
    """Work that began "before 1 May 2020" did not begin on that day."""
    start = max(0, day.start - bounds.LOOKS_BACK)
    lead = _lead(language).search(fold(text[start : day.start]))
    if day.doubt or not lead or lead.lastgroup not in ("before", "after"):
        return day
    return replace(day, doubt=f"it is given only as “{text[start + lead.start() : day.end]}”")


def _span(time: Mention) -> tuple[date, date]:
    """The first and the last day of a year, a month or a day."""
    value = str(time.value)
    if value.isdigit():
        return date(int(value), 1, 1), date(int(value), 12, 31)
    day = date.fromisoformat(value)
    return day, day.replace(day=monthrange(day.year, day.month)[1]) if time.computed else day


def _limit(folded: str, time: Mention, language: str) -> _Limit | None:
    first, last = _span(time)
    # The words for "or equal" stand inside others, as in "postérieure ou égale au".
    before, equal = re.subn(rf"\b{_any(language, 'or_equal')} (?=\D*$)", "", folded[: time.start])
    lead = _lead(language).search(before)
    trail = _trail(language).match(folded, time.end)
    kinds = [each.lastgroup for each in (lead, trail) if each]
    sides = {kind in ("after", "at_earliest", "or_later") for kind in kinds}
    # Only a part of the year is meant in "late 2020 or later" and "the end of 2020 or later".
    whole = rf"\b(?!{words_of(language, 'of')} ){_any(language, 'at_time')}{_gap(language)}$"
    if len(sides) != 1 or not (lead or first == last or re.search(whole, before)):
        return None
    is_floor, start = sides.pop(), lead.start() if lead else time.start
    is_strict = kinds[0] in ("before", "after") and not (equal or (lead and lead["on"]))
    if is_strict and not trail and (denial := _denial(folded[:start], language)):
        is_floor, is_strict, start = not is_floor, False, denial.start()
    if is_floor:
        days = Days(earliest=last + _DAY if is_strict else first)
    else:
        days = Days(latest=first - _DAY if is_strict else last)
    return _Limit(days, start, trail.end() if trail else time.end)


def _two_limits(folded: str, one: Mention, other: Mention, language: str) -> _Limit | None:
    """They must stand together: "starts after 2015 and ends before 2030" is of two things."""
    joint = words_of(language, "conjunctions")
    between = re.search(rf"\b{words_of(language, 'between')}{_gap(language)}$", folded[: one.start])
    if between and re.fullmatch(rf" {joint}{_gap(language)}", folded[one.end : other.start]):
        earliest, latest = _span(one)[0], _span(other)[1]
        both = _Limit(Days(earliest, latest), between.start(), other.end)
        return both if earliest <= latest else None
    a, b = _limit(folded, one, language), _limit(folded, other, language)
    if not a or not b or not re.fullmatch(rf",? (?:{joint} )?", folded[a.end : b.start]):
        return None
    floor, ceiling = a.days.earliest or b.days.earliest, a.days.latest or b.days.latest
    if not floor or not ceiling or floor > ceiling:
        return None
    return _Limit(Days(floor, ceiling), a.start, b.end)


def _denial(before: str, language: str) -> re.Match[str] | None:
    """As in "no later than" and "must not have started before", but not "not until after"."""
    modal = words_of(language, "modals")
    negation = rf"(?:{bounds.negation(language).pattern})"
    in_one = rf"(?={negation} ){words_of(language, 'negating_prefixes')}?{modal}(?:n?'t)?"
    forbids = rf"{modal} {negation}|{negation} {modal}(?: {negation})?|{in_one}"
    verbs = rf"(?: (?!{_any(language, 'conjunctions', 'only')} |{negation} )[a-z]+){{0,3}}"
    # An elided negation is one with its partner, as in "n'est pas".
    return re.search(rf"\b(?:(?:{forbids}){verbs}|(?:{negation}(?<=')\w+ )?{negation}) $", before)


def _is_demanded(before: str, after: str, language: str) -> bool:
    """By the words around a limit. "Farms that began before 2015 must say why" demands none."""
    rest = f"{before} {after}"
    opening = re.split(bounds.SENTENCE_END, before)[-1]
    ending = re.split(bounds.SENTENCE_END, after)[0]
    ruled_out = any_of(word[:STEM] for each in spoken(language) for word in each.exclusions)
    goes_on = re.match(rf",| \(| {words_of(language, 'conjunctions')} ", ending)
    is_a_demand = re.search(rf"\b{words_of(language, 'modals')}\b", opening)
    last_word = re.search(r"\w+ $", before)
    return not (
        (ending.strip() and not (goes_on and is_a_demand))
        or after.startswith("?")
        or bounds.may_hold_a_negation(rest, language)
        or re.search(rf"\b(?:{ruled_out}|{_any(language, 'before', 'after')}\b)", rest)
        or re.search(rf"(?<![\w-]){words_of(language, 'conditions')}\b", f"{opening} {ending}")
        or (last_word and period_at(before, last_word.start(), language))  # "The year before".
    )


def _any(language: str, *keys: str) -> str:
    return f"(?:{'|'.join(bounds.inflected(language, key) for key in keys)})"


def _gap(language: str) -> str:
    return rf"(?: {_any(language, 'at_time', 'date_openers')})*(?::? |(?<='))"


@cache
def _lead(language: str) -> re.Pattern[str]:
    kinds = "|".join(f"(?P<{kind}>{_any(language, kind)})" for kind in _LEADS)
    on = words_of(language, "on_or")
    return re.compile(rf"\b(?P<on>{on} )?(?:{kinds}){_gap(language)}$")


@cache
def _trail(language: str) -> re.Pattern[str]:
    later, earlier = _any(language, "or_later"), _any(language, "or_earlier")
    return re.compile(rf",? (?:(?P<or_later>{later})|(?P<or_earlier>{earlier}))\b")
