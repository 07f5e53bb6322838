"""Dates in their usual spellings, and the periods that two of them enclose."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from itertools import pairwise

from babel.dates import get_month_names

from checklists.languages import any_of, fold, spoken, words_of
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.number_words import days_in_words, plain

_YEAR = r"(?:1[89]|2[01])\d\d"
_GAP = r"[-‐–/,.\s]{0,3}"
_OPENS, _CLOSES = r"(?<![\w/])(?<!\d\.)", r"(?![\d/]|\.\d)"
_YEAR_OR_SHORT_DATE = re.compile(rf"{_YEAR}|\d[-/.]\d\d?[-/.]\d\d|[a-zA-Z.][-/ ]['’]?\d\d(?!\d)")
_ISO = rf"(?P<year>{_YEAR})-(?P<month>\d\d)-(?P<day>\d\d)"
_INTERVAL_ENDS = (  # As in "2022-01-01/2031-12-31".
    re.compile(rf"{_OPENS}{_ISO}(?=/{_YEAR}-\d\d-\d\d)"),
    re.compile(rf"(?<=\d{{4}}-\d\d-\d\d/){_ISO}{_CLOSES}"),
)
LONGEST_YEARLESS = 50  # Characters.
_EARLIER_DAY = re.compile(r"(?<![^\s(])\d\d?[-–]$")  # As in "1-15 March 2022".
WORDS_WITHIN_A_PERIOD = 14  # Between its two dates. Whether they are a period is the judge's call.
CENTURY_TURNS_AT = 70  # A two-digit year from here up is of the 1900s.
DAYS_IN_YEAR = 365.25
LONGEST_TERM = 1000  # Years: the longest usual lease is of 999.
# Authors end a period on its anniversary or on the day before, and leap days add up.
WHOLE_YEAR_SLACK_DAYS = 3


@dataclass(frozen=True, slots=True)
class Period:
    first_day: Mention
    years: Mention  # Spans both dates.


def spell(day: date) -> str:
    return f"{day.day} {get_month_names(locale='en')[day.month]} {day.year}"


@cache
def _months(code: str) -> dict[str, int]:
    months = {"sept": 9}
    for language in (*spoken(code), *spoken("en")):
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language.code).items():
                    months.setdefault(fold(name).rstrip("."), number)
        for number, cases in enumerate(language.months, 1):
            months |= dict.fromkeys(fold(cases).split(), number)
    return months


def _parts(code: str) -> tuple[str, str, str]:
    """Patterns for a day, a month's name and what can stand between them."""
    month = rf"(?P<month>{any_of(_months(code))})(?![a-z])\.?"
    in_words = any_of(days_in_words(code)).replace(r"\ ", "[- ]")
    day = rf"(?P<day>\d{{1,2}}(?!\d)|{in_words})(?:[ .]?{words_of(code, 'ordinal_endings')}\.?)?"
    return day, month, rf"(?:[, ]+{words_of(code, 'date_fillers')}\b)*{_GAP}"


@cache
def _yearless(code: str) -> list[re.Pattern[str]]:
    """A period's first day, up to where its last day begins."""
    day, month, gap = _parts(code)
    spellings = (f"{day}{gap}{month}", f"{month} {day}", r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\.")
    joint = rf"{_until(code)}(?:{words_of(code, 'date_fillers')} )?"
    return [re.compile(rf"{_OPENS}{each}(?={joint}$)") for each in spellings]


@cache
def _spellings(code: str) -> list[re.Pattern[str]]:
    """For folded text, in order of preference where two overlap."""
    day, month, gap = _parts(code)
    spellings = (
        rf"(?P<year>{_YEAR})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<first>\d\d?) ?(?P<mark>[-/.]) ?(?P<second>\d\d?) ?(?P=mark) ?(?P<year>{_YEAR})",
        r"(?P<first>\d\d?)(?P<mark>/)(?P<second>\d\d?)/(?P<year>\d\d)",
        r"(?P<first>\d\d)(?P<mark>[-.])(?P<second>\d\d)(?P=mark)(?P<year>\d\d)",
        rf"{day}{gap}{month}{gap}(?P<year>{_YEAR})",
        rf"{day}[-/]{month}[-/](?P<year>\d\d)",
        rf"{day} {month} (?:'|(?=\d\d(?:$|[.,;)]| {words_of(code, 'until')} | [-–|])))"
        r"(?P<year>\d\d)",
        rf"{month}{gap}{day}{gap}(?P<year>{_YEAR})",
        rf"(?P<year>{_YEAR})[-/]{month}[-/]{day}",
        rf"{month}{gap}(?P<year>{_YEAR})",
    )
    own = [re.compile(_OPENS + spelling + _CLOSES) for spelling in spellings]
    return [*_INTERVAL_ENDS, *own[:-1], _borrowed(), own[-1]]


@cache
def _borrowed() -> re.Pattern[str]:
    """People keep their own language's dates in another's text. Short months look like words."""
    month = any_of(
        name
        for language in spoken("")
        for name in get_month_names("wide", "format", language.code).values()
    )
    day = rf"(?P<day>\d\d?)(?: ?{words_of('', 'ordinal_endings')})?\.?"
    gap = rf"(?: {words_of('', 'date_fillers')})* "
    return re.compile(rf"{_OPENS}{day}{gap}(?P<month>{month}){gap}(?P<year>{_YEAR}){_CLOSES}")


def date_conventions(text: str, language: str = "") -> Conventions:
    """Day and month order, where every date that can be read only one way agrees on it."""
    orders: set[bool] = set()
    spelled: set[str] = set()
    near = _lines_near_digits(text)
    for match in _matches(near, language):
        parts = match.groupdict()
        if "first" in parts:
            readings = _readings(match)
            if len(readings) == 1:
                orders |= readings.keys()
        elif "day" in parts:
            spelled.add(str(_read(match, near, Conventions(language=language)).value))
    day_first = orders.pop() if len(orders) == 1 else None
    return Conventions(day_first=day_first, spelled_dates=frozenset(spelled), language=language)


def find_dates(text: str, conventions: Conventions) -> list[Mention]:
    matches = _matches(text, conventions.language)
    if matches and conventions.day_first is None:
        # A document that mixes the orders still keeps to one within a sentence.
        here = date_conventions(text, conventions.language)
        conventions = replace(conventions, day_first=here.day_first)
    found: list[Mention] = []
    for match in matches:
        day = _read(match, text, conventions)
        first = _first_day(text, found[-1].end if found else 0, day, conventions.language)
        found += [first, day] if first else [day]
    return found


def find_periods(text: str, conventions: Conventions) -> list[Period]:
    periods: list[Period] = []
    for first, last in pairwise(find_dates(text, conventions)):
        gap = text[first.end : last.start]
        joined = gap == "/" or re.fullmatch(_until(conventions.language), fold(gap))
        in_order = str(first.value) < str(last.value)
        if joined or (in_order and len(gap.split()) <= WORDS_WITHIN_A_PERIOD):
            periods.append(Period(first, years_between(text, first, last)))
    return periods


def _until(code: str) -> str:
    return rf" ?(?:[-–—]|{words_of(code, 'until')}) ?"


def find_year_ranges(text: str, language: str = "") -> list[Mention]:
    """Periods such as 2022-2031, which may or may not take in their last year."""
    return [
        Mention(
            *match.span(),
            float(int(match[2]) - int(match[1]) + 1),
            doubt=f"{match[1]}–{match[2]} gives no days, so the period may be a year shorter",
            computed=True,
        )
        for match in re.finditer(
            rf"{_OPENS}({_YEAR}){_until(language)}({_YEAR}){_CLOSES}", fold(text)
        )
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
    period = Mention(
        first.start, last.end, round(years, 2), computed=True, first_day=str(first.value)
    )
    # An unsettled order, or a missing day, moves both ends alike if the years come out whole.
    slack = 31 if last.computed else WHOLE_YEAR_SLACK_DAYS
    if abs(days - round(years) * DAYS_IN_YEAR) <= slack:
        return replace(period, value=float(round(years)))
    return replace(period, doubt=first.doubt or last.doubt)


def last_day(first_day: str, years: float) -> date | None:
    if not 0 < years < LONGEST_TERM:
        return None
    first = date.fromisoformat(first_day)
    month = date(first.year + int(years), first.month, 1)  # Not every year has a 29 February.
    return month + timedelta(days=first.day - 2 + round(years % 1 * DAYS_IN_YEAR))


def _lines_near_digits(text: str) -> str:
    """The lines on which a date could end, or begin. Most of a document's are neither."""
    lines = text.split("\n")
    dated = [bool(_YEAR_OR_SHORT_DATE.search(line)) for line in lines]
    return "\n".join(line if any(dated[at : at + 2]) else "|" for at, line in enumerate(lines))


def _matches(text: str, language: str) -> list[re.Match[str]]:
    folded = fold(text)
    if not _YEAR_OR_SHORT_DATE.search(folded):
        return []
    taken = bytearray(len(text))
    found = []
    for spelling in _spellings(language):
        for match in spelling.finditer(folded):
            start, end = match.span()
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                found.append(match)
    return sorted(found, key=lambda match: match.start())


def _read(match: re.Match[str], text: str, conventions: Conventions) -> Mention:
    parts, code = match.groupdict(), conventions.language
    if "first" in parts:
        return _read_either_way(match, conventions)
    printed, number = text[match.start() : match.end()], plain(parts.get("day", "1"))
    name = parts["month"]
    month = _months(code).get(name) or _months("").get(name) or int(name)
    day = _date(parts["year"], month, int(days_in_words(code).get(number, number)))
    if day is None:
        return _impossible(match, printed)
    if "day" not in parts:
        return Mention(*match.span(), day.isoformat(), f"{printed} gives no day", computed=True)
    if days := _EARLIER_DAY.search(text, max(0, match.start() - 3), match.start()):
        doubt = f"{days[0]}{printed} is several days"
        return Mention(days.start(), match.end(), day.isoformat(), doubt)
    return Mention(*match.span(), day.isoformat())


def _first_day(text: str, start: int, last: Mention, code: str) -> Mention | None:
    """In "1 January to 31 December 2022", the first day takes its year from the last."""
    if last.refusal or last.doubt:
        return None
    start, folded = max(start, last.start - LONGEST_YEARLESS), fold(text[: last.start])
    match = next(filter(None, (each.search(folded, start) for each in _yearless(code))), None)
    if not match:
        return None
    end, number = date.fromisoformat(str(last.value)), plain(match["day"])
    month = _months(code).get(match["month"]) or int(match["month"])
    day = int(days_in_words(code).get(number, number))
    first = _date(str(end.year - ((month, day) > (end.month, end.day))), month, day)
    return Mention(*match.span(), first.isoformat()) if first else None


def _read_either_way(match: re.Match[str], conventions: Conventions) -> Mention:
    readings = _readings(match)
    if not readings:
        return _impossible(match, match[0])
    days = list(dict.fromkeys(readings.values()))
    if len(days) == 1:
        return Mention(*match.span(), days[0].isoformat())
    if conventions.day_first is not None:
        return Mention(*match.span(), readings[conventions.day_first].isoformat())
    spelled = [day for day in days if day.isoformat() in conventions.spelled_dates]
    if len(spelled) == 1:
        return Mention(*match.span(), spelled[0].isoformat())
    # Those who put the month first do not write dates with dots.
    if match["mark"] == "." or all(each.day_first for each in spoken(conventions.language)):
        return Mention(*match.span(), days[0].isoformat())
    doubt = f"{match[0]} can be {spell(days[0])} or {spell(days[1])}"
    return Mention(*match.span(), days[0].isoformat(), doubt)


def _readings(match: re.Match[str]) -> dict[bool, date]:
    """The possible dates, by whether the day comes first."""
    year, first, second = match["year"], int(match["first"]), int(match["second"])
    both = {True: _date(year, second, first), False: _date(year, first, second)}
    return {day_first: day for day_first, day in both.items() if day}


def _impossible(match: re.Match[str], printed: str) -> Mention:
    return Mention(*match.span(), "", refusal=f"{printed} is not a day in the calendar")


def _date(year: str, month: int, day: int) -> date | None:
    if len(year) == 2:
        year = ("19" if int(year) >= CENTURY_TURNS_AT else "20") + year
    try:
        return date(int(year), month, day)
    except ValueError:
        return None
