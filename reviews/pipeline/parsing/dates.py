"""Dates in their usual spellings, and the periods that two of them enclose."""

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from reviews.pipeline.parsing.mentions import Conventions, Mention

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MONTH = (
    rf"(?P<month>{'|'.join(MONTHS)}|sept|{'|'.join(month[:3] for month in MONTHS)})(?![a-z])\.?"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_DAYS = {word: day for day, word in enumerate(_ORDINALS.split(), start=1)}
_DAYS |= {f"twenty-{word}": 20 + day for word, day in _DAYS.items() if day < 10}
_DAYS |= {"thirtieth": 30, "thirty-first": 31}
_DAY = rf"(?P<day>\d{{1,2}}(?!\d)|{'|'.join(_DAYS)})(?: ?(?:st|nd|rd|th)\b\.?)?"
_YEAR = r"(?:1[89]|2[01])\d\d"
_GAP = r"[-‐–/,.\s]{0,3}"
_OPENS, _CLOSES = r"(?<![\w/])(?<!\d\.)", r"(?![\d/]|\.\d)"
# In order of preference, where two overlap.
_SPELLINGS = [
    re.compile(_OPENS + spelling + _CLOSES, re.IGNORECASE)
    for spelling in (
        rf"(?P<year>{_YEAR})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<first>\d\d?) ?(?P<mark>[-/.]) ?(?P<second>\d\d?) ?(?P=mark) ?(?P<year>{_YEAR})",
        r"(?P<first>\d\d?)(?P<mark>/)(?P<second>\d\d?)/(?P<year>\d\d)",
        r"(?P<first>\d\d)(?P<mark>[-.])(?P<second>\d\d)(?P=mark)(?P<year>\d\d)",
        rf"{_DAY}(?: day)?(?: of)?{_GAP}{_MONTH}(?: of)?{_GAP}(?P<year>{_YEAR})",
        rf"{_DAY}[-/]{_MONTH}[-/](?P<year>\d\d)",
        rf"{_DAY} {_MONTH} (?:['’]|(?=\d\d(?:$|[.,;)]| to | [-–|])))(?P<year>\d\d)",
        rf"{_MONTH}{_GAP}(?:the )?{_DAY}(?: of)?{_GAP}(?P<year>{_YEAR})",
        rf"(?P<year>{_YEAR})[-/]{_MONTH}[-/]{_DAY}",
        rf"{_MONTH}(?: of)?{_GAP}(?P<year>{_YEAR})",
        rf"(?:the )?(?P<edge>start|beginning|end|close) of (?P<year>{_YEAR})",
    )
]
_YEAR_OR_SHORT_DATE = re.compile(rf"{_YEAR}|\d[-/.]\d\d?[-/.]\d\d|[a-zA-Z.][-/ ]['’]?\d\d(?!\d)")
_TWO_DIGITS = re.compile(r"\d\d")
# What stands between a period's two dates. In a table, the edge of a cell is enough.
_UNTIL = re.compile(
    r"[\s,;.|)]*(?:\([^()]{0,30}\)\s*)?"
    r"(?:[-‐–—~]+|(?<=\| )|to|until|till|through(?: to)?|up (?:to|until)(?: and including)?|and|"
    r"(?:and |with )?(?:[a-z]+ ){0,4}?(?:end|expir|finish|conclud|terminat|clos|stop|ceas|run|"
    r"last)\w*(?: date| day)?(?: on| in| is| of| to| until| will be)?)[\s:|]*(?:the )?",
    re.IGNORECASE,
)
_YEAR_RANGE = re.compile(rf"{_OPENS}({_YEAR}) ?(?:[-–—]|to|until) ?({_YEAR}){_CLOSES}")
CENTURY_TURNS_AT = 70  # A two-digit year from here up is of the 1900s.
DAYS_IN_YEAR = 365.25
# Authors end a period on its anniversary or on the day before, and leap days add up.
WHOLE_YEAR_SLACK_DAYS = 3


@dataclass(frozen=True, slots=True)
class Period:
    first_day: Mention
    years: Mention  # Spans both dates.


def spell(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def date_conventions(text: str) -> Conventions:
    """Day and month order, where every date that can be read only one way agrees on it."""
    orders: set[bool] = set()
    spelled: set[str] = set()
    for match in _matches(_lines_near_digits(text)):
        parts = match.groupdict()
        if "first" in parts:
            readings = _readings(match)
            if len(readings) == 1:
                orders |= readings.keys()
        elif "day" in parts:
            spelled.add(str(_read(match, Conventions()).value))
    day_first = orders.pop() if len(orders) == 1 else None
    return Conventions(day_first=day_first, spelled_dates=frozenset(spelled))


def find_dates(text: str, conventions: Conventions) -> list[Mention]:
    matches = _matches(text)
    if matches and conventions.day_first is None:
        # A document that mixes the orders still keeps to one within a sentence.
        conventions = replace(conventions, day_first=date_conventions(text).day_first)
    return [_read(match, conventions) for match in matches]


def find_periods(text: str, conventions: Conventions) -> list[Period]:
    periods: list[Period] = []
    for first, last in pairwise(find_dates(text, conventions)):
        taken = periods and periods[-1].years.end > first.start
        if not taken and _UNTIL.fullmatch(text, first.end, last.start):
            periods.append(Period(first, years_between(text, first, last)))
    return periods


def find_year_ranges(text: str) -> list[Mention]:
    """Periods such as 2022-2031, which may or may not take in their last year."""
    return [
        Mention(
            *match.span(),
            float(int(match[2]) - int(match[1]) + 1),
            doubt=f"{match[0]} gives no days, so the period may be a year shorter",
            computed=True,
        )
        for match in _YEAR_RANGE.finditer(text)
        if match[2] > match[1]
    ]


def years_between(text: str, first: Mention, last: Mention) -> Mention:
    if refusal := first.refusal or last.refusal:
        return Mention(first.start, last.end, "", refusal=refusal)
    days = (date.fromisoformat(str(last.value)) - date.fromisoformat(str(first.value))).days + 1
    if days < 1:
        refusal = f"the period {text[first.start : last.end]} ends before it starts"
        return Mention(first.start, last.end, "", refusal=refusal)
    years = days / DAYS_IN_YEAR
    # An unsettled order, or a missing day, moves both ends alike if the years come out whole.
    slack = 31 if last.computed else WHOLE_YEAR_SLACK_DAYS
    if abs(days - round(years) * DAYS_IN_YEAR) <= slack:
        return Mention(first.start, last.end, float(round(years)), computed=True)
    return Mention(first.start, last.end, round(years, 2), first.doubt or last.doubt, computed=True)


def _lines_near_digits(text: str) -> str:
    """The lines on which a date could end, or begin. Most of a document's are neither."""
    lines = text.split("\n")
    dated = [bool(_YEAR_OR_SHORT_DATE.search(line)) for line in lines]
    return "\n".join(line if any(dated[at : at + 2]) else "|" for at, line in enumerate(lines))


def _matches(text: str) -> list[re.Match[str]]:
    if not _TWO_DIGITS.search(text):
        return []
    taken = bytearray(len(text))
    found = []
    for spelling in _SPELLINGS:
        for match in spelling.finditer(text):
            start, end = match.span()
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                found.append(match)
    return sorted(found, key=lambda match: match.start())


def _read(match: re.Match[str], conventions: Conventions) -> Mention:
    parts = match.groupdict()
    if "first" in parts:
        return _read_either_way(match, conventions)
    if "edge" in parts:
        parts["month"] = "12" if parts["edge"].lower() in ("end", "close") else "1"
    day = _date(parts["year"], parts["month"], parts.get("day", "1"))
    if day is None:
        return _impossible(match)
    if "day" not in parts:
        day = day.replace(day=31) if "edge" in parts and day.month == 12 else day
        return Mention(*match.span(), day.isoformat(), f"{match[0]} gives no day", computed=True)
    return Mention(*match.span(), day.isoformat())


def _read_either_way(match: re.Match[str], conventions: Conventions) -> Mention:
    readings = _readings(match)
    if not readings:
        return _impossible(match)
    days = list(dict.fromkeys(readings.values()))
    if len(days) == 1:
        return Mention(*match.span(), days[0].isoformat())
    if conventions.day_first is not None:
        return Mention(*match.span(), readings[conventions.day_first].isoformat())
    spelled = [day for day in days if day.isoformat() in conventions.spelled_dates]
    if len(spelled) == 1:
        return Mention(*match.span(), spelled[0].isoformat())
    if match["mark"] == ".":  # Those who put the month first do not write dates with dots.
        return Mention(*match.span(), days[0].isoformat())
    doubt = f"{match[0]} can be {spell(days[0])} or {spell(days[1])}"
    return Mention(*match.span(), days[0].isoformat(), doubt)


def _readings(match: re.Match[str]) -> dict[bool, date]:
    """The possible dates, by whether the day comes first."""
    year, first, second = match["year"], match["first"], match["second"]
    both = {True: _date(year, second, first), False: _date(year, first, second)}
    return {day_first: day for day_first, day in both.items() if day}


def _impossible(match: re.Match[str]) -> Mention:
    return Mention(*match.span(), "", refusal=f"{match[0]} is not a day in the calendar")


def _date(year: str, month: str, day: str) -> date | None:
    if len(year) == 2:
        year = ("19" if int(year) >= CENTURY_TURNS_AT else "20") + year
    if not month.isdigit():
        month = str([name[:3].casefold() for name in MONTHS].index(month[:3].casefold()) + 1)
    try:
        return date(int(year), int(month), _DAYS.get(day.casefold()) or int(day))
    except ValueError:
        return None
