"""Units as people write them. Their names come from the Unicode CLDR, and their sizes from Pint."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

from babel import Locale
from babel.numbers import get_currency_name, get_currency_symbol

from checklists.languages import any_of, fold, spoken, words_of

# By the CLDR's names, which with "_" for "-" are Pint's too, unless a Pint expression is given.
_UNITS = {
    "length": "millimeter centimeter meter kilometer inch foot yard mile",
    "area": "hectare acre square-meter square-kilometer square-foot square-mile",
    "volume": "milliliter liter hectoliter megaliter cubic-meter cubic-centimeter gallon",
    "mass": "microgram milligram gram kilogram tonne pound",
    "duration": "second minute hour day week month year decade",
    "energy": "kilojoule kilowatt-hour kilocalorie",
    "power": "watt kilowatt megawatt gigawatt",
    "temperature": "celsius fahrenheit",
    "concentr": "percent permille permillion",
}
_IN_PINT = {"permillion": "ppm", "acre": "acre_international", "decade": "ten_years"}
_DEFINED = (
    "acre_international = 4046.8564224 * meter ** 2",
    "ten_years = 10 * year",
    "three_months = 3 * month",
)
# What a rate can be counted by: Pint's names, by the CLDR's.
PERIODS = {n: n for n in ("hour", "day", "week", "month", "year")} | {"quarter": "three_months"}
# The same in every language. Case tells Mg from mg.
_SYMBOLS = {
    **{symbol: symbol for symbol in "mm cm m km ha g mg µg kg Mg t l L ml mL h min".split()},  # noqa: SIM905
    **{symbol: symbol for symbol in "W kW MW GW Wh kWh MWh GWh kJ MJ GJ TJ ft lb ppm".split()},  # noqa: SIM905
    **{f"{n}{two}": f"{n}**2" for n in ("m", "km", "ft") for two in ("2", "²", "^2")},
    **{f"{n}{three}": f"{n}**3" for n in ("m", "cm") for three in ("3", "³", "^3")},
    "%": "percent",
    "％": "percent",
    "‰": "permille",
    **{f"{ring}C": "celsius" for ring in ("°", "º", "° ")},
    **{f"{ring}F": "fahrenheit" for ring in ("°", "º", "° ")},
    "Ha": "ha",
    "HA": "ha",
    "has": "ha",
    "ac": _IN_PINT["acre"],
    "lbs": "lb",
    "μg": "µg",
    "ug": "µg",
    "kt": "kilotonne",
    "Mt": "megatonne",
    "Kg": "kg",
    "Km": "km",
    "kWp": "kW",
    "MWp": "MW",
}
_CURRENCIES = ("USD", "EUR", "GBP", "BRL", "CZK", "CHF", "INR", "MXN", "KES", "ZAR", "AUD", "CAD")
_SYMBOL = re.compile(
    rf"(?:{'|'.join(map(re.escape, sorted(_SYMBOLS, key=len, reverse=True)))})"
    r"(?:(?![^\W\d])|(?=CO|C\b))"
)
# Tonnes of carbon and tonnes of carbon dioxide are different things.
_SUBSTANCE = re.compile(r" ?(?:\w{1,2} )?(CO ?[2₂](?:[ -]?eq?\b)?|C\b)")
_INVERSE = re.compile(r"\^?[-−⁻][1¹]")
_WORD = re.compile(r" ?[^\W\d_][\w'’-]*")
SHORTEST_NAME = 3  # Letters. Shorter ones are symbols, or ordinary words of some language.
INFLECTED_FROM = 5  # A name this long may end in a few other letters.
NAMING_WORDS = 4  # As in "native trees planted per hectare" and "kg of dry wood a day".


@dataclass(frozen=True, slots=True)
class Unit:
    measure: str = ""  # A Pint expression. Empty where things are counted.
    per: tuple[str, ...] = ()
    thing: str = ""  # A currency, or the substance that is weighed.
    end: int = 0  # Of its words in the text.
    # The substance, where it is spelled out. Authors say "carbon" loosely, so this is no `thing`.
    spelled: str = field(default="", compare=False)

    @property
    def is_known(self) -> bool:
        return bool(self.measure or self.per or self.thing)


def unit_at(text: str, start: int, language: str) -> Unit:
    """The unit that begins here. Where none is known, it ends where it starts."""
    unit = _term(text, start, language) or Unit(end=start)
    if unit.measure and (substance := _SUBSTANCE.match(text, unit.end)):
        unit = replace(unit, thing=re.sub(r"(?<=O).*", "2", substance[1]), end=substance.end())
    at, skipped, measure_end = unit.end, 0, unit.end
    if not unit.is_known and text[start - 1 : start] == " " and _divisor(text, at - 1, language):
        at -= 1  # As in "£12 per hour".
    while skipped <= NAMING_WORDS:
        if divisor := _divisor(text, at, language) or _second_divisor(text, start, at, language):
            unit = replace(unit, per=(*unit.per, divisor.measure), end=divisor.end)
            at, skipped = divisor.end, NAMING_WORDS - 2
        elif unit.measure != "percent" and (word := _WORD.match(text, at)):
            at, skipped = word.end(), skipped + 1
        else:
            break
    if unit.measure and not unit.thing:
        names = (_substance_at(text, end, language) for end in (measure_end, unit.end))
        unit = replace(unit, spelled=next(filter(None, names), ""))
    return unit


def period_at(text: str, at: int, language: str) -> Unit | None:
    """The unit of time that is named here, in full or in short."""
    names = _periods(language)
    if term := _term(text, at, language):
        period = "hour" if term.measure == "h" else term.measure
        return replace(term, measure=period) if period in PERIODS else None
    word = re.match(r"[a-z]+\b", fold(text[at : at + 20]))
    # A short form, as in "t/d", needs a sign before it.
    if (
        word
        and word[0] in names
        and (len(word[0]) > SHORTEST_NAME or text[at - 1 : at] in ("/", "·", "."))
    ):
        return Unit(names[word[0]], end=at + word.end())
    return None


def currency_before(text: str, end: int, language: str) -> str:
    match = re.search(
        rf"(?<!\w)({_currency(language).pattern}) ?$", fold(text[max(0, end - 6) : end])
    )
    return _currencies(language)[match[1]] if match else ""


@lru_cache(1000)
def unit_named(text: str) -> Unit:
    """A field's unit, in any of our languages."""
    text = text.strip()
    readings = (unit_at(text, 0, language) for language in ("en", ""))
    return max(readings, key=lambda unit: (unit.is_known, sum(map(bool, unit.per))))


def unit_in_words(unit: Unit) -> str:
    """Such as "metric ton of CO2 per hectare per year"."""

    def name(measure: str) -> str:
        spelled = f"{_registry().Unit(measure):D}" if measure else "item"
        spelled = re.sub(r"(.*) \*\* 2", r"square \1", re.sub(r"(.*) \*\* 3", r"cubic \1", spelled))
        return spelled.replace("_", " ")

    what = " of ".join(filter(None, [unit.measure and name(unit.measure), unit.thing]))
    return " per ".join([what or "a count", *map(name, unit.per)])


@lru_cache(1000)  # A column's heading is asked about for each of its cells.
def units_in(label: str, language: str) -> Sequence[Unit]:
    """Those that a label or a column's heading names, as "Area (acres)" does. The last first."""
    found: list[Unit] = []
    for word in re.finditer(r"(?<![\w/])(?=[^\s(\[])|(?=[%€£])", label):
        if not found or word.start() >= found[0].end:
            unit = unit_at(label, word.start(), language)
            found[:0] = [unit] if unit.is_known and _opens(label, word.start(), language) else []
    return found


def _opens(label: str, at: int, language: str) -> bool:
    """In "Yield in t per ha" the unit begins at "t". In "Trees per ha" it begins at once."""
    following = (word.end() for word in re.compile(r"[ (\[]+").finditer(label, at))
    first = next((start for start in following if _term(label, start, language)), None)
    divided = first is not None and re.search(
        rf"(?:/|\b{words_of(language, 'per')}) ?$", fold(label[:first])
    )
    return bool(_term(label, at, language) or first is None or divided)


def convert(number: float, given: Unit, wanted: Unit) -> float | None:
    """None where they measure different things. "A year" may go without saying on either side."""
    if given.thing and wanted.thing and given.thing != wanted.thing:
        return None
    if bool(given.measure) != bool(wanted.measure):
        return None
    timeless = [replace(u, per=tuple(p for p in u.per if p != "year")) for u in (given, wanted)]
    for one, other in ((given, wanted), timeless):
        if _expression(one) == _expression(other):
            return number
        quantity = _registry().Quantity(number, _expression(one))
        if quantity.is_compatible_with(_expression(other)):
            return float(quantity.to(_expression(other)).magnitude)
    return None


def _expression(unit: Unit) -> str:
    return " / ".join([unit.measure or "count", *(f"({each})" for each in unit.per if each)])


def _substance_at(text: str, at: int, language: str) -> str:
    named = _substance(language).match(fold(text[at : at + 80]).replace("-", " "))
    return named.lastgroup or "" if named else ""


@cache
def _substance(language: str) -> re.Pattern[str]:
    """As in "of soil organic carbon". A word such as "in" or "and" begins another phrase."""
    of, carbon = words_of(language, "of"), words_of(language, "carbon")
    small = "|".join(words_of(language, key) for key in ("common_words", "conjunctions"))
    word = rf"(?:{of} ?|(?!(?:{small}) )[a-z]+ )"
    dioxide = rf"{words_of(language, 'carbon_dioxide')}|{carbon} \(?co ?[2₂]"
    return re.compile(rf" {word}{{0,{NAMING_WORDS}}}?(?:(?P<CO2>{dioxide})|(?P<C>{carbon}\b))")


def _divisor(text: str, at: int, language: str) -> Unit | None:
    if per := _per(language).match(fold(text[at : at + 24])):
        if term := period_at(text, at + per.end(), language) or _term(
            text, at + per.end(), language
        ):
            return term
        counted = _WORD.match(text, at + per.end()) if "/" in per[0] else None
        return Unit(end=counted.end()) if counted else None
    term = _term(text, at + 1, language) if text[at : at + 1] in (" ", "·", ".") else None
    inverse = term and _INVERSE.match(text, term.end)
    return replace(term, end=inverse.end()) if term and inverse else None


def _second_divisor(text: str, start: int, at: int, language: str) -> Unit | None:
    """As in "kWh/m²·a" and "litros por persona y día"."""
    joint = re.match(rf"[·.]| {words_of(language, 'conjunctions')} ", fold(text[at : at + 8]))
    if joint and _per(language).search(fold(text[start:at])):
        return period_at(text, at + joint.end(), language)
    return None


def _term(text: str, at: int, language: str) -> Unit | None:
    folded = fold(text[at : at + 40])
    if name := _name(language).match(folded):
        names = _names(language)
        stems = (name[0][:length] for length in range(len(name[0]), 0, -1))
        return Unit(next(names[stem] for stem in stems if stem in names), end=at + name.end())
    if currency := _currency(language).match(folded):
        return Unit(thing=_currencies(language)[currency[0]], end=at + currency.end())
    symbol = _SYMBOL.match(text, at)
    return Unit(_SYMBOLS[symbol[0]], end=symbol.end()) if symbol else None


@cache
def _per(language: str) -> re.Pattern[str]:
    return re.compile(rf"[ .]?/ ?\(?| {words_of(language, 'per')}(?: |(?<='))")


@cache
def _name(language: str) -> re.Pattern[str]:
    names = _names(language)
    long = any_of(name for name in names if len(name) >= INFLECTED_FROM and language != "en")
    return re.compile(rf"(?:{any_of(names)}|{long}[a-z]{{1,3}})(?![^\W\d])")


@cache
def _names(language: str) -> dict[str, str]:
    names: dict[str, str] = {}
    for each in (*spoken("en"), *spoken(language)):
        patterns = Locale.parse(each.code)._data["unit_patterns"]
        for group, units in _UNITS.items():
            for unit in units.split():
                forms = patterns.get(f"{group}-{unit}", {}).get("long", {})
                spelled = [forms[key].replace("{0}", "").strip() for key in forms if key != "per"]
                shortest = SHORTEST_NAME - (each.code == language)
                for name in (
                    *(s for s in spelled if len(s) >= shortest),
                    *each.units.get(unit, []),
                ):
                    names[fold(name)] = _IN_PINT.get(unit) or re.sub(
                        r"^(square|cubic)_", r"\1 ", unit.replace("-", "_")
                    )
    return names


@cache
def _periods(language: str) -> dict[str, str]:
    return {
        fold(form.replace("{0}", "")).strip(" /."): period
        for each in (*spoken("en"), *spoken(language))
        for name, period in reversed(PERIODS.items())
        for width in ("long", "short", "narrow")
        for form in Locale.parse(each.code)
        ._data["unit_patterns"][f"duration-{name}"]
        .get(width, {})
        .values()
    }


@cache
def _currency(language: str) -> re.Pattern[str]:
    return re.compile(rf"{any_of(_currencies(language))}(?:(?<=[$€£])|(?![^\W\d]))")


@cache
def _currencies(language: str) -> dict[str, str]:
    names = {"$": "USD"}
    for code in _CURRENCIES:
        for each in (*spoken("en"), *spoken(language)):
            spelled = [get_currency_name(code, count, each.code) for count in (1, 2, 5)]
            for name in (code, get_currency_symbol(code, each.code), *spelled):
                names.setdefault(fold(name), code)
    return names


@cache
def _registry() -> Any:
    from pint import UnitRegistry  # Slow to import, and needed only where units differ.

    registry: Any = UnitRegistry()
    for definition in _DEFINED:
        registry.define(definition)
    return registry
