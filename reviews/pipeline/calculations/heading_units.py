"""The unit that a heading gives, and what turns it into a field's."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

from checklists.languages import words_of

MOST_UNIT_WORDS = 6  # As in "tonnes CO 2 e per year".

_BRACKETED = re.compile(r"[(\[]([^)\]]*)[)\]]")
_FOOTNOTE_MARKS = "*†‡ "
# A mass of one substance is not a mass of another, though both are in tonnes.
_CARBON_DIOXIDE = re.compile(r" ?(?:of )?CO ?2(?: ?-? ?eq?\b\.?)?", re.IGNORECASE)
_CARBON = re.compile(r"(?<=[tg]) ?C\b|(?<=s) C\b")


class Unit(NamedTuple):
    measure: Any  # Pint's.
    of_carbon_dioxide: bool


def split_unit(heading: str) -> tuple[str, Unit | None]:
    """The heading without its unit, and the unit."""
    heading = heading.rstrip(_FOOTNOTE_MARKS)
    for bracketed in _BRACKETED.finditer(heading):
        if unit := unit_named(bracketed[1]):
            return f"{heading[: bracketed.start()]} {heading[bracketed.end() :]}".strip(), unit
    words = heading.replace("_", " ").replace("%", " %").split()
    for start in range(max(len(words) - MOST_UNIT_WORDS, 1), len(words)):
        ending = " ".join(words[start:])
        # Outside brackets, a word with a capital is a word, though "Min" could be a mega-inch.
        if not ending[0].isupper() and (unit := unit_named(ending)):
            return " ".join(words[:start]), unit
    return heading, None


def factor_between(given: Unit | None, wanted: str) -> float | None:
    """What to multiply by. None where the two measure different things."""
    target = unit_named(wanted)
    if given is None or target is None:
        return 1
    if given.of_carbon_dioxide != target.of_carbon_dioxide:
        return None
    # A yearly amount is the amount of that year.
    for measure in (given.measure, given.measure * _registry().year):
        if measure.dimensionality == target.measure.dimensionality:
            return float(f"{(1 * measure).to(target.measure).magnitude:.12g}")
    return None


@lru_cache(maxsize=5000)
def unit_named(words: str) -> Unit | None:
    text, of_carbon_dioxide = _CARBON_DIOXIDE.subn(" ", unicodedata.normalize("NFKC", words))
    text = re.sub(rf" {words_of('', 'per')} ", "/", _CARBON.sub("", text)).replace("−", "-")
    text = re.sub(r"(?<=[a-z])(-?[1-3])\b", r"**\1", text).strip()
    if not re.fullmatch(r"(?:[a-zA-Z%/ ]|\*\*-?\d\b){1,40}", text):
        return None
    try:
        return Unit(_registry().parse_units(text), bool(of_carbon_dioxide))
    except Exception:  # Pint's parser raises whatever its evaluation meets.
        return None


@cache
def _registry() -> Any:
    from pint import UnitRegistry  # Slow to load.

    return UnitRegistry()
