"""Values of each field type, brought to the field's unit."""

import re
from dataclasses import replace

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.parsing import dates
from reviews.pipeline.parsing.mentions import Conventions, Mention
from reviews.pipeline.parsing.numbers import (
    NUMBER,
    NUMBER_WORDS,
    find_numbers,
    read_number,
    uses_decimal_comma,
)

_SQUARE = r"(?:square|sq\.?) ?"
# Each unit's spellings, and how many of the type's own unit it makes.
_UNITS: dict[FieldType, dict[str, float]] = {
    FieldType.PERCENTAGE: {r"%|％|per[- ]?cent|pct": 1},
    FieldType.YEARS: {
        r"(?:(?:calendar|full|consecutive|more|further|additional|harvest) )?(?:years?|yrs?)": 1,
        r"(?<=\d)y|(?:annual )?vintages|(?:growing|cropping) seasons": 1,
        r"months?": 1 / 12,
    },
    FieldType.AREA: {
        r"hectares?|ha": 1,
        r"acres?|ac": 0.40468564224,
        rf"km ?[²2]|km\^2|{_SQUARE}(?:km|kilomet(?:re|er)s?)": 100,
        rf"m[²2]|{_SQUARE}(?:m|met(?:re|er)s?)": 0.0001,
        rf"{_SQUARE}miles?": 258.9988,
    },
}
# A digit may follow a unit: it is the mark of a footnote.
_UNIT = {kind: rf"(?P<unit>{'|'.join(units)})(?![^\W\d])" for kind, units in _UNITS.items()}
_UNIT_ALONE = {
    kind: re.compile(rf"(?<![\w/])(?<!per ){unit}", re.I) for kind, unit in _UNIT.items()
}
# Contracts repeat a number in brackets: ten (10) years.
_QUANTITY = {
    kind: re.compile(
        rf"(?P<number>{NUMBER})(?: ?\((?P<again>{NUMBER})\))?[-‐–\s|]{{0,3}}(?P<open>[(\[])?{unit}"
        r"(?(open)[)\]]?)",
        re.IGNORECASE,
    )
    for kind, unit in _UNIT.items()
}
_SHARES = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8}
_SHARES |= {"ninth": 9, "tenth": 10, "twelfth": 12, "twentieth": 20}
_SHARE = re.compile(
    r"(?P<by>\bby (?:about |around |roughly |nearly |almost |some )?)?"
    rf"\b(?P<share>(?P<count>an?|one|two|three|four|nine)[- ](?P<part>{'|'.join(_SHARES)})s?)\b"
    r"(?(by)|(?= (?:of|lower|less|below|down|smaller)\b))",
    re.IGNORECASE,
)
_HALVED = re.compile(r"\b(?:halved|(?<=by )half)\b", re.IGNORECASE)
_THINGS = r"(?: [a-z]+){0,3}?"
_RATIOS = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        rf"(?P<part>{NUMBER}){_THINGS} (?:of|in|from|for) (?:every|each) (?P<whole>{NUMBER})",
        rf"\b(?:of|for|from|in) (?:every|each) (?P<whole>{NUMBER}){_THINGS},{_THINGS} "
        rf"(?P<part>{NUMBER})",
        rf"\b(?P<part>one|1)(?: [a-z]+)? (?:in|out of) (?P<whole>{NUMBER})",
        rf"(?P<part>{NUMBER}){_THINGS} (?:out of|of the) (?P<whole>{NUMBER}) credits",
        rf"\bof (?:the )?(?P<whole>{NUMBER}) credits(?: [a-z]+){{0,5}}, (?P<part>{NUMBER})",
        r"(?<![\w/.])(?P<part>\d)[/⁄](?P<whole>\d\d?)(?:th)?(?= of\b)",
    )
]
# "One year in five" is how often, and "of every 100 credits, 20%" has its own percentage.
_NO_RATIO = re.compile(
    r"(?<!each )(?<!\ba )(?<!per )\b(?:years?|months?|seasons?)\b|%|per ?cent", re.IGNORECASE
)
_DECADES = re.compile(r"\b(a|another|one|two|three|half a)(?: further)? decades?\b", re.IGNORECASE)
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "nine": 9, "half a": 0.5}
_COUNTS["another"] = 1
_AND_MONTHS = re.compile(r",? (?:and )?")
_VERSION = re.compile(
    r"(?:\b(?:version|ver|revision|rev|v)\b\.?|\bv(?=\d))[\s:|]*(?:no\.?|number|is|was)?[\s:|]*v?"
    r"(\d{1,2}(?:\.\d{1,3})*)(?![\d/])|(?<![\w./])(\d{1,2}(?:\.\d{1,3})+)(?![\d/%]|\.\d)",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"(?<![\w/-])(?:(?!ID|NO)[A-Z]{2,5} (?=\d))?(?=[\w/-]*\d)[^\W_][\w/-]*[^\W_](?![\w/-]|[.,]\d)"
)
_A_YEAR = re.compile(r"(?:19|20)\d\d")
_FIGURE_WORDS = NUMBER_WORDS | {*_SHARES, "halved", "decade"}
_DIGIT, _WORD = re.compile(r"\d"), re.compile(r"[a-z]+")
DECIMALS_KEPT = 4  # Of a converted value; 1 m² in hectares.


def conventions_of(text: str) -> Conventions:
    return replace(dates.date_conventions(text), decimal_comma=uses_decimal_comma(text))


def may_hold_a_figure(text: str) -> bool:
    """A quick test, which spares most sentences the search for labels."""
    return bool(_DIGIT.search(text)) or not _FIGURE_WORDS.isdisjoint(_WORD.findall(text.lower()))


def find_mentions(field: FieldSpec, text: str, conventions: Conventions) -> list[Mention]:
    """Every value in the text that is of the field's type, in order. Names and text have none."""
    match field.type:
        case FieldType.DATE:
            found = dates.find_dates(text, conventions)
        case FieldType.NUMBER:
            found = _plain_numbers(field, text, conventions)
        case FieldType.PERCENTAGE:
            found = _quantities(field, text, conventions) + _shares(text)
            found += _ratios(text, conventions)
        case FieldType.YEARS:
            found = _periods(field, text, conventions)
        case FieldType.AREA:
            found = _quantities(field, text, conventions)
        case FieldType.VERSION:
            found = [
                Mention(*m.span(m.lastindex or 0), m[1] or m[2]) for m in _VERSION.finditer(text)
            ]
        case FieldType.IDENTIFIER:
            found = _identifiers(text, conventions)
        case _:
            found = []
    return sorted(found, key=lambda mention: mention.start)


def in_named_unit(field: FieldSpec, number: Mention, label: str) -> Mention | None:
    """A bare number in the unit that its label names, as under the heading 'Area (acres)'."""
    units = _UNIT_ALONE[field.type].findall(label) if field.type in _UNITS else []
    return _converted(field, number, units[-1]) if units else None


def in_field_unit(field: FieldSpec, hectares: float) -> float:
    return round(hectares / (_size(FieldType.AREA, field.unit) or 1), DECIMALS_KEPT)


def _size(kind: FieldType, unit: str) -> float | None:
    sizes = _UNITS[kind].items()
    return next((size for spelt, size in sizes if re.fullmatch(spelt, unit, re.IGNORECASE)), None)


def _converted(field: FieldSpec, number: Mention, unit: str) -> Mention:
    factor = (_size(field.type, unit) or 1) / (_size(field.type, field.unit) or 1)
    return replace(number, value=round(float(number.value) * factor, DECIMALS_KEPT))


def _quantities(field: FieldSpec, text: str, conventions: Conventions) -> list[Mention]:
    if not re.search(_UNIT[field.type], text, re.IGNORECASE):
        return []
    found = []
    for match in _QUANTITY[field.type].finditer(text):
        number = read_number(match, "number", conventions)
        if number is None or match["unit"] == "Acre":  # "14 Acre" is the name of a field.
            continue
        again = read_number(match, "again", conventions) if match["again"] else None
        if again and again.value != number.value:
            number = replace(number, doubt=f"the words and the digits differ in “{match[0]}”")
        found.append(_converted(field, number, match["unit"]))
    return found


def _shares(text: str) -> list[Mention]:
    found = [Mention(*match.span(), 50.0) for match in _HALVED.finditer(text)]
    for match in _SHARE.finditer(text):
        share = _COUNTS[match["count"].lower()] / _SHARES[match["part"].lower()]
        found.append(Mention(*match.span("share"), round(100 * share, 2)))
    return found


def _ratios(text: str, conventions: Conventions) -> list[Mention]:
    """As in '120 of every 1,000', 'one credit in five' and '1/5 of'."""
    found: list[Mention] = []
    for match in (match for spelling in _RATIOS for match in spelling.finditer(text)):
        part, whole = (read_number(match, group, conventions) for group in ("part", "whole"))
        with_unit = " ".join([match[0], *text[match.end() :].split()[:1]])
        if not part or not whole or _A_YEAR.fullmatch(match["whole"]):
            continue
        if 0 <= float(part.value) < float(whole.value) and not _NO_RATIO.search(with_unit):
            share = round(100 * float(part.value) / float(whole.value), 2)
            found.append(Mention(*match.span(), share, part.doubt or whole.doubt))
    return found


def _periods(field: FieldSpec, text: str, conventions: Conventions) -> list[Mention]:
    lengths: list[Mention] = []
    for length in _quantities(field, text, conventions):
        months = "month" in text[length.start : length.end].lower()
        if months and lengths and _AND_MONTHS.fullmatch(text, lengths[-1].end, length.start):
            years = lengths.pop()
            length = replace(years, end=length.end, value=float(years.value) + float(length.value))
        lengths.append(length)
    in_years = [Mention(*m.span(), 10.0 * _COUNTS[m[1].lower()]) for m in _DECADES.finditer(text)]
    ranges = [period.years for period in dates.find_periods(text, conventions)]
    in_years += ranges or dates.find_year_ranges(text)
    return lengths + [m if m.refusal else _converted(field, m, "years") for m in in_years]


def _outside_dates(found: list[Mention], text: str, conventions: Conventions) -> list[Mention]:
    days = dates.find_dates(text, conventions)
    return [m for m in found if not any(day.start < m.end and m.start < day.end for day in days)]


def _plain_numbers(field: FieldSpec, text: str, conventions: Conventions) -> list[Mention]:
    """Those followed by the field's unit, or if there are none, those followed by no other."""
    numbers = _outside_dates(find_numbers(text, conventions), text, conventions)
    if field.unit:
        spelt = r"\s?".join(map(re.escape, field.unit.replace(" ", "")))
        unit = re.compile(rf"[\s|(]*{spelt}(?![^\W_])\)?", re.IGNORECASE)
        with_unit = [replace(m, end=u.end()) for m in numbers if (u := unit.match(text, m.end))]
        if with_unit:
            return with_unit
        numbers = [m for m in numbers if not re.match(r" ?[^\W\d]| ?%", text[m.end : m.end + 2])]
    return [
        number
        for number in numbers
        if not re.match(r"[^\W\d]| ?%", text[number.end : number.end + 2])
        and not re.search(r"\b(?:in|since|by|for|during) (?:19|20)\d\d$", text[: number.end])
    ]


def _identifiers(text: str, conventions: Conventions) -> list[Mention]:
    found = [
        Mention(*m.span(), m[0]) for m in _IDENTIFIER.finditer(text) if not _A_YEAR.fullmatch(m[0])
    ]
    return _outside_dates(found, text, conventions)
