"""The unit that a heading or a cell gives, and how well it suits a field."""

import re
from functools import lru_cache

from checklists.spec.fields import FieldSpec
from reviews.pipeline.calculations.table_rows import number_in
from reviews.pipeline.values.quantities import unit_of
from reviews.pipeline.values.units import Unit, convert, unit_at

MOST_UNIT_WORDS = 6  # As in "tonnes CO2e per year".
# Plain tonnes may be of carbon dioxide or not, so a heading that leaves it open is a worse match.
FOR_ANOTHER_SUBSTANCE = 0.1

_BRACKETED = re.compile(r"[(\[]([^)\]]*)[)\]]")
_FOOTNOTE_MARKS = "*†‡ "
_FIGURE_THEN_WORD = re.compile(r"([\W\d]*\d)\s*([^\W\d].*)")


@lru_cache(maxsize=5000)
def split_unit(heading: str) -> tuple[str, Unit | None]:
    """The heading without its unit, and the unit."""
    heading = heading.rstrip(_FOOTNOTE_MARKS)
    for bracketed in _BRACKETED.finditer(heading):
        if (unit := unit_at(bracketed[1].strip(), 0, "")).measure:
            return f"{heading[: bracketed.start()]} {heading[bracketed.end() :]}".strip(), unit
    words = heading.replace("_", " ").replace("%", " %").split()
    for start in range(max(len(words) - MOST_UNIT_WORDS, 1), len(words)):
        ending = " ".join(words[start:])
        unit = unit_at(ending, 0, "")
        # Outside brackets, a word with a capital is part of the name, as in "Monitoring Year".
        if unit.measure and unit.end == len(ending) and not re.match(r"[A-Z][a-z]{2}", ending):
            return " ".join(words[:start]), unit
    return heading, None


def factor_between(given: Unit | None, field: FieldSpec) -> float | None:
    """What to multiply by. None where the two measure different things."""
    wanted = unit_of(field)
    if given is None or not wanted.measure:
        return 1
    factor = convert(1, given, wanted)
    return factor and float(f"{factor:.12g}")


def quantity_in(text: str, wanted: Unit | None, *, decimal_comma: bool) -> float | None:
    """A figure that has its unit beside it in the cell, as so many of the wanted unit."""
    if wanted is None or not (found := _FIGURE_THEN_WORD.fullmatch(text)):
        return None
    number, unit = number_in(found[1], decimal_comma=decimal_comma), unit_at(found[2], 0, "")
    if number is None or not unit.measure or unit.end < len(found[2]):
        return None
    converted = convert(number, unit, wanted)
    return converted and float(f"{converted:.12g}")


def misfit(given: Unit | None, field: FieldSpec) -> float:
    """What comes off a heading's likeness for its unit."""
    differs = given is not None and (given.thing == "CO2") != (unit_of(field).thing == "CO2")
    return FOR_ANOTHER_SUBSTANCE * differs
