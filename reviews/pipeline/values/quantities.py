"""Every candidate for a field in a text: the values of its type, brought to its unit."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from checklists.languages import fold, spoken, words_of
from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from reviews.pipeline.values import dates, rates
from reviews.pipeline.values.bounds import bound_at
from reviews.pipeline.values.date_limits import doubted_if_a_bound
from reviews.pipeline.values.figures import parts_of_one, rest_after, scale_in, scaled, signed
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.number_words import SCALES
from reviews.pipeline.values.numbers import find_numbers, uses_decimal_comma
from reviews.pipeline.values.shares import find_shares
from reviews.pipeline.values.units import (
    Unit,
    convert,
    currency_before,
    period_at,
    unit_at,
    unit_named,
    units_in,
)

MEASURES = (FieldType.NUMBER, FieldType.PERCENTAGE, FieldType.YEARS, FieldType.AREA)
DECIMALS_KEPT = 4  # Of a converted value; 1 m² in hectares.
TRACE = 0.01  # Below it, as many significant digits are kept.
_OWN_UNITS = {FieldType.PERCENTAGE: "%", FieldType.YEARS: "years", FieldType.AREA: "ha"}
_BEFORE_UNIT = re.compile(r"(?:\+|,[-–])?[-‐–\s|]{0,3}[(\[]?")  # "10+ years", "500,- Kč".
_MARGIN = re.compile(r" ?(?:±|\+/?[-−]) ?")  # In "20 ± 2%", the unit holds for both.
_ADJECTIVE = re.compile(r" ([^\W\d_A-Z]{4,}) ")  # As in "30 calendar days".
_CALENDAR = ("day", "week", "month", "year")
_VERSION = re.compile(
    r"(?:(?<![\w./])|(?<=\b[vV])|(?<=\b[vV]\.))\d{1,2}(?:\.\d{1,3})*(?![\d/%]|[.,]\d)"
)
_IDENTIFIER = re.compile(
    r"(?<![\w/-])(?:(?!ID|NO)[A-Z]{2,5} (?=\d))?(?=[\w/.-]*\d)[^\W_](?:[\w/-]|\.(?=\w))*[^\W_]"
)
_A_YEAR = re.compile(r"(?:19|20)\d\d")

Labels = Callable[[int], Sequence[str]]  # What may name the unit of the number at a place.


def conventions_of(text: str, language: str = "") -> Conventions:
    """What the text shows, or else what is usual in its language."""
    comma = uses_decimal_comma(text)
    if comma is None and len(spoken(language)) == 1:
        comma = spoken(language)[0].decimal_comma
    return replace(dates.date_conventions(text, language), decimal_comma=comma)


def may_hold_a_figure(text: str) -> bool:
    return bool(find_numbers(text, Conventions()) or any(find_shares(text, [], "")))


def unit_of(field: FieldSpec) -> Unit:
    unit = unit_named(field.unit)
    if not unit.is_known and (
        rates.is_working_time(field.unit, "") or scale_in(field.unit, "") > 1
    ):
        unit = next(iter(units_in(field.unit, "")), unit)
    if unit.is_known and not rates.period_of(unit):
        unit = replace(unit, per=(*unit.per, *rates.periods_in(field.unit, "")))
    return unit if unit.is_known else unit_named(_OWN_UNITS.get(field.type, ""))


def may_be_a_count(field: FieldSpec) -> bool:
    """Only then can a number that is printed without the field's unit be its value."""
    return field.type is FieldType.NUMBER and not unit_of(field).measure


def find_mentions(
    field: FieldSpec, text: str, conventions: Conventions, labels: Labels | None = None
) -> list[Mention]:
    """In order. Names and text have none. With `labels`, numbers without a unit are listed too."""
    found: list[Mention] = []
    if field.type is FieldType.DATE:
        days = dates.find_dates(text, conventions)
        found = [doubted_if_a_bound(text, day, conventions.language) for day in days]
    elif field.type in MEASURES:
        found = list(_measures(field, text, conventions, labels))
    elif field.type is FieldType.VERSION:
        found = [Mention(*match.span(), match[0]) for match in _VERSION.finditer(text)]
    elif field.type is FieldType.IDENTIFIER:
        codes = (m for m in _IDENTIFIER.finditer(text) if not _A_YEAR.fullmatch(m[0]))
        found = [Mention(*match.span(), match[0]) for match in codes]
    if field.type in (FieldType.VERSION, FieldType.IDENTIFIER):
        found = _outside(found, dates.find_dates(text, conventions))
    return sorted(found, key=lambda mention: mention.start)


def in_named_unit(
    field: FieldSpec, number: Mention, label: str, language: str = ""
) -> Mention | None:
    """A bare number in the unit that its label names, as under the heading 'Area (acres)'."""
    scale = scale_in(label, language)
    lower = number.other_end and number.other_end * scale
    number = replace(number, value=float(number.value) * scale, other_end=lower)
    converted = (
        _in_context(field, number, unit, label, "", [label], language)
        for unit in units_in(label, language)
    )
    return next(filter(None, converted), None)


def in_field_unit(field: FieldSpec, hectares: float) -> float:
    return round(convert(hectares, Unit("ha"), unit_of(field)) or hectares, DECIMALS_KEPT)


def _measures(
    field: FieldSpec, text: str, conventions: Conventions, labels: Labels | None
) -> Iterator[Mention]:
    language, wanted = conventions.language, unit_of(field)
    numbers = _outside(find_numbers(text, conventions), dates.find_dates(text, conventions))
    found: list[Mention] = []
    read_to, last_unit = 0, Unit()
    figures = _figures(text, numbers, wanted, language)
    for number, following in zip(figures, [*figures[1:], None], strict=False):
        unit = _unit_of_number(text, number, language)
        if following and not unit.is_known and _MARGIN.fullmatch(text, number.end, following.start):
            shared = replace(_unit_of_number(text, following, language), end=number.end)
            unit = unit if convert(1, shared, wanted) is None else shared
        if number.start < read_to:
            continue  # It is part of the unit before it, as in "CO 2".
        if field.role is FieldRole.EXTENT and number.other_end == 0:
            number = replace(number, other_end=None)
        if unit.measure:
            part, length = rest_after(text, unit, language)
            number = replace(number, value=float(number.value) + part)
            unit = replace(unit, end=unit.end + length)
        if unit.is_known:
            read_to, number = unit.end, replace(number, end=max(unit.end, number.end))
            around = [rates.clause_of(text, number), *(labels(number.start) if labels else ())]
            after = text[number.end :]
            printed = " ".join([text[number.start : number.end], *after.split()[:1]])
            converted = _in_context(field, number, unit, printed, after, around, language)
            mention = converted if field.unit or wanted.is_known else number
        elif wanted.is_known:
            mention = _without_unit(field, text, number, labels, language) if labels else None
        else:
            mention = number
        gap = fold(text[found[-1].end : number.start]) if found else ""
        if mention and last_unit.measure and _continues(gap, last_unit, number, unit, language):
            earlier = found.pop()
            total = float(earlier.value) + float(mention.value)
            mention = replace(earlier, end=mention.end, value=round(total, DECIMALS_KEPT))
        found += [_bounded(text, mention, unit, language)] if mention else []
        last_unit = unit if mention and wanted.is_known else Unit()
    yield from found
    if wanted.measure == "percent":
        shares = [_bounded(text, s, wanted, language) for s in find_shares(text, numbers, language)]
        yield from _outside(shares, [each for each in found if not each.bare])
    elif convert(1, Unit("year"), wanted) is not None:
        periods = [period.years for period in dates.find_periods(text, conventions)]
        for period in periods or dates.find_year_ranges(text, language):
            yield period if period.refusal else _converted(field, period, Unit("year")) or period


def _unit_of_number(text: str, number: Mention, language: str) -> Unit:
    gap = _BEFORE_UNIT.match(text, number.end)
    unit = unit_at(text, gap.end() if gap else number.end, language)
    if not unit.is_known and float(number.value) >= SCALES[2] and text[number.end - 1].isalpha():
        of = re.match(rf" {words_of(language, 'of')} ?", fold(text[number.end : number.end + 5]))
        unit = unit_at(text, number.end + of.end(), language) if of else unit
    unit = unit if unit.is_known else Unit()
    if unit.is_known and text[unit.end : unit.end + 1] in (")", "]") and gap and gap[0].strip():
        unit = replace(unit, end=unit.end + 1)
    if not unit.is_known and (adjective := _ADJECTIVE.match(text, number.end)):
        after = unit_at(text, adjective.end(), language)
        is_small_word = re.fullmatch(words_of(language, "per"), fold(adjective[1]))
        unit = after if after.measure in _CALENDAR and not is_small_word else unit
    # The next cell gives a number's unit only if it holds nothing else.
    if gap and "|" in gap[0] and re.match(r" ?[^\s|]", text[unit.end : unit.end + 2]):
        unit = Unit()
    return replace(unit, thing=currency_before(text, number.start, language) or unit.thing)


def _without_unit(
    field: FieldSpec, text: str, number: Mention, labels: Labels, language: str
) -> Mention | None:
    """A number never borrows the field's unit. One that has none at all goes to a person."""
    printed = text[number.start : number.end]
    followed = re.match(r"[- ]?[^\W\d]", text[number.end : number.end + 2])
    is_entry = not followed and not re.search(r"[^\W\d] ?\($", text[: number.start])
    for label in labels(number.start) if is_entry else ():
        if units_in(label, language):
            return in_named_unit(field, number, label, language)
    if _A_YEAR.fullmatch(printed) or not printed[-1].isdigit():
        return None
    if followed and field.type is not FieldType.NUMBER:
        return None
    return replace(number, bare=True, doubt=f"{printed} is given without that unit")


def _in_context(
    field: FieldSpec,
    number: Mention,
    unit: Unit,
    printed: str,
    after: str,
    around: list[str],
    language: str,
) -> Mention | None:
    wanted = unit_of(field)
    unit, doubt = rates.with_period(unit, wanted, after, around, language)
    period = "" if rates.period_of(wanted) else rates.period_of(unit)
    if (
        period
        and wanted.is_known
        and field.type is FieldType.NUMBER
        and convert(1, unit, wanted) is None
    ):
        # "Weekly hours" can be a field in hours, and "40 hours a week" its value.
        unit = replace(unit, per=tuple(each for each in unit.per if each != period))
        is_named = rates.periods_in(f"{field.title} {field.description}", "") == {period}
        doubt = "" if is_named else "the figure is a rate, and the field's unit is not"
    if mention := _converted(field, number, unit):
        doubt = mention.doubt or doubt or rates.doubt_of(unit, wanted, field.unit, printed, around)
        return replace(mention, doubt=doubt)
    return None


def _converted(field: FieldSpec, number: Mention, unit: Unit) -> Mention | None:
    scale = scale_in(field.unit, "") if unit_of(field).is_known else 1

    def in_unit(figure: float | None) -> float | None:
        value = None if figure is None else convert(figure / scale, unit, unit_of(field))
        # A calendar has no quarter days: 365 days are a year, and a year is 365 days.
        if figure and value and (unit.measure, unit_of(field).measure) == ("day", "year"):
            value = figure / 365 if figure % 365 == 0 else value
        elif value and unit.measure in ("month", "year") and unit_of(field).measure == "day":
            value = float(int(value))
        if value and abs(value) < TRACE:
            return float(f"{value:.{DECIMALS_KEPT}g}")
        return None if value is None else round(value, DECIMALS_KEPT)

    value = in_unit(float(number.value))
    if value is None:
        return None
    return replace(number, value=value, other_end=in_unit(number.other_end))


def _figures(text: str, numbers: list[Mention], wanted: Unit, language: str) -> list[Mention]:
    found: list[Mention] = []
    parts = parts_of_one(text, numbers, language)
    for number in sorted([*numbers, *parts], key=lambda each: (each.start, -each.end)):
        if not found or found[-1].end <= number.start:
            found.append(scaled(text, number, language))
    if wanted.measure in ("celsius", "fahrenheit"):
        found = [signed(text, number, language) for number in found]
    return _with_ranges(found, text, language)


def _with_ranges(numbers: list[Mention], text: str, language: str) -> list[Mention]:
    """ "10 to 15 cm" is one value, whose unit holds for both ends."""
    found: list[Mention] = []
    for number in numbers:
        if found and float(found[-1].value) < float(number.value):
            low = found[-1]
            opening = rf"\b{words_of(language, 'between')}(?: [a-z]{{2,3}})? [$€£+]?$"
            between = re.search(opening, fold(text[: low.start]))
            joint = words_of(language, "conjunctions" if between else "until")
            article = "(?:[a-z]{2,3} )?" if between else ""
            gap = fold(text[_end_of_lower(text, low, number, language) : number.start])
            is_a_year = _A_YEAR.fullmatch(text, low.start, low.end)
            is_a_label = gap in (" - ", " – ") and _numbers_a_period(text, low, language)
            if not (is_a_year or is_a_label) and re.fullmatch(
                rf"(?: ?[-–] ?| {joint} {article})\+?", gap
            ):
                found[-1] = replace(number, start=low.start, other_end=_lower(text, low, number))
                continue
        found.append(number)
    return found


def _numbers_a_period(text: str, number: Mention, language: str) -> bool:
    """As the 1 of "Year 1 - 20%" does."""
    word = re.search(r"(?:^|[^\w\s/] ?)(\w+) $", text[: number.start])
    return bool(word and period_at(text, word.start(1), language))


def _lower(text: str, low: Mention, high: Mention) -> float:
    """In "1.5 to 2 million", the scale holds for both ends."""
    value, top = float(low.value), float(high.value)
    if text[low.end - 1].isdigit() and text[high.start].isdigit():
        scale = max((each for each in SCALES[1:] if each <= top), default=1)
        is_scaled = text[: high.end].rstrip(".")[-1].isalpha() and value * scale < top
        return value * scale if is_scaled else value
    return value


def _end_of_lower(text: str, low: Mention, high: Mention, language: str) -> int:
    """With its unit, if both ends give the same. "From 8% to 14%" can be two values in turn."""
    one, other = (_unit_of_number(text, each, language) for each in (low, high))
    is_a_change = re.search(rf"\b{words_of(language, 'changed_from')} $", fold(text[: low.start]))
    is_same = one.is_known and replace(one, end=0) == replace(other, end=0)
    return max(one.end, low.end) if is_same and not is_a_change else low.end


def _continues(gap: str, larger: Unit, number: Mention, unit: Unit, language: str) -> bool:
    """As in "9 years and 6 months" and "1 m 20 cm". But "2 m and 30 cm" can be two lengths."""
    is_time = convert(1, unit, Unit("year")) is not None
    words = words_of(language, "conjunctions")
    if not re.fullmatch(rf",? (?:{words} )?" if is_time or unit.measure == "inch" else " ", gap):
        return False
    share = convert(float(number.value), unit, larger) if unit.measure != larger.measure else None
    return share is not None and 0 < share < 1 and (convert(1, unit, larger) or 1) < 1


def _bounded(text: str, mention: Mention, unit: Unit, language: str) -> Mention:
    bound = bound_at(text, mention.start, mention.end, language)
    if bound.strict and bound.words.isalpha() and convert(1, unit, Unit("year")) is not None:
        # "Over 10 years" mostly means "during", and "under a 10-year lease" is no bound either.
        is_next = fold(text[: mention.start]).endswith(f"{bound.words} ")
        is_adjective = re.search(r"-[^\W\d]+$", fold(text[mention.start : mention.end]))
        if not is_next or is_adjective or re.fullmatch(words_of(language, "during"), bound.words):
            return mention
    doubt = f"a negation may or may not apply to “{bound.words}”" if bound.unclear else ""
    return replace(mention, bound=bound.side, doubt=mention.doubt or doubt)


def _outside(found: list[Mention], others: Sequence[Mention]) -> list[Mention]:
    return [m for m in found if not any(o.start < m.end and m.start < o.end for o in others)]
