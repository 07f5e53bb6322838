"""What the words around a figure add to its unit: "monthly", "per person", "working days"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from checklists.languages import any_of, fold, spoken, words_of
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.numbers import find_numbers
from reviews.pipeline.values.units import PERIODS, Unit, period_at, unit_at

_CLAUSE_END = re.compile(r"[;|]|[.?!] (?=[A-ZÀ-Ž])")
_NEXT_WORDS = re.compile(r"(?: [\w'’]+){0,5}")
_ENDING = r"[a-z]{0,3}(?![a-z])"
STEM = 5  # Letters.


def period_of(unit: Unit) -> str:
    return next((each for each in unit.per if each in PERIODS.values()), "")


def periods_in(text: str, language: str) -> set[str]:
    """Those that words such as "monthly" name."""
    return {period for period, words in _periodic(language).items() if words.search(fold(text))}


def is_working_time(text: str, language: str) -> bool:
    return bool(re.search(rf"\b{words_of(language, 'working')}{_ENDING}", fold(text)))


def clause_of(text: str, number: Mention) -> str:
    before = _CLAUSE_END.split(text[: number.start])[-1]
    return before + _CLAUSE_END.split(text[number.start :])[0]


def with_period(
    unit: Unit, wanted: Unit, after: str, around: Sequence[str], language: str
) -> tuple[Unit, str]:
    """A unit with the period that it lacks and the field has, and any doubt of that period.

    `after` is the text that follows the unit, and `around` are its clause and its labels.
    """
    period = period_of(wanted)
    if not period or period_of(unit):
        return unit, ""
    for own, words in _periodic(language).items():
        # Of things that are counted, "12 monthly visits" are not 12 a month.
        if (unit.measure or unit.thing) and re.match(rf" {words.pattern}", fold(after[:24])):
            return replace(unit, per=(*unit.per, own)), ""
    named = periods_in(" ".join(around), language)
    following = next(_NEXT_WORDS.finditer(after))[0]
    counted = {number.end + 1 for number in find_numbers(following, Conventions(language=language))}
    for word in re.finditer(r"\b\w", following):
        if time := period_at(following, word.start(), language):
            named.add("several" if word.start() in counted else time.measure)
    if "" in unit.per and "" not in wanted.per:
        named.add("unknown")  # What follows its slash may be a period.
    if not named:
        return unit, ""
    doubt = "" if named == {period} else "the figure may be for another length of time"
    return replace(unit, per=(*unit.per, period)), doubt


def doubt_of(unit: Unit, wanted: Unit, named: str, printed: str, around: Sequence[str]) -> str:
    """Why a figure that converts may still not be in the field's unit, which is `named` so."""
    periods, is_time = {period_of(unit), period_of(wanted)}, wanted.measure in (*PERIODS, "h")
    is_money = bool(wanted.thing and not wanted.measure)
    by_the_shift = "hour" in periods or ("day" in periods and (is_time or is_money))
    if len(periods - {""}) > 1 and by_the_shift:
        return "the hours or days that count in the longer period are not known"
    if is_money and not unit.thing:
        return "the figure is given without that currency"
    if {each.thing or each.spelled for each in (unit, wanted)} == {"C", "CO2"}:
        return "“carbon” may or may not mean carbon dioxide"
    if wanted.measure == "day" and is_working_time(named, "") != is_working_time(printed, ""):
        return "working days are not calendar days"
    for each, pattern in _shared_among(named):
        if not pattern.search(fold(" ".join(around))):
            return f"the figure may not be for each {each}"
    return ""


@cache
def _shared_among(named: str) -> list[tuple[str, re.Pattern[str]]]:
    """The things in a unit that no table of units knows, as "person" in "litres per person"."""
    per, person = rf"(?:/ ?\(?|\b{words_of('', 'per')} )", rf"{words_of('', 'person')}s?\b"
    found = []
    for each in re.finditer(rf"{per}([a-z]+)", fold(named)):
        if not (
            period_at(named, each.start(1), "")
            or unit_at(named, each.start(1), "").measure
            or periods_in(each[0], "")
        ):
            words = person if re.fullmatch(person, each[1]) else each[1][:STEM]
            found.append((named[slice(*each.span(1))], re.compile(per + words)))
    return found


@cache
def _periodic(language: str) -> dict[str, re.Pattern[str]]:
    def words(name: str) -> str:
        return any_of(word for each in spoken(language) for word in each.periodic.get(name, []))

    ending = "(?![a-z])" if language == "en" else _ENDING
    return {period: re.compile(rf"\b{words(name)}{ending}") for name, period in PERIODS.items()}
