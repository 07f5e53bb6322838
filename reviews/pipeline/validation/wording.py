"""How findings put values, places and lists into words."""

from collections.abc import Iterable
from datetime import date

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.values.dates import spell

LONGEST_LIST = 12  # A farm can have a dozen titles.
_UNITS = {FieldType.PERCENTAGE: "%", FieldType.YEARS: "years", FieldType.AREA: "ha"}


def shown(field: FieldSpec, value: float | str) -> str:
    if isinstance(value, str):
        return spell(date.fromisoformat(value)) if field.type is FieldType.DATE else value
    number = f"{value:,.{2 if abs(value) >= 1 else 4}f}".rstrip("0").rstrip(".")
    unit = field.unit or _UNITS.get(field.type, "")
    if unit == "%":
        return f"{number}%"
    return f"{number} {unit.removesuffix('s') if value == 1 else unit}".strip()


def listed(items: Iterable[str], joint: str = "and") -> str:
    distinct = list(dict.fromkeys(items))
    if len(distinct) > LONGEST_LIST:
        distinct[LONGEST_LIST:] = [f"{len(distinct) - LONGEST_LIST} more"]
    *most, last = distinct or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def pages(numbers: Iterable[int]) -> str:
    named = [str(number) for number in numbers]
    return f"page{'s' if len(named) > 1 else ''} {listed(named)}"


def sentence(text: str) -> str:
    text = text.strip()
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", ".”", "?”")) else ".")
