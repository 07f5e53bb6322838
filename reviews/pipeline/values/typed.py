"""A value as a reviewer types it, when correcting what was read."""

import re
import unicodedata
from dataclasses import replace

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline.evidence import Value
from reviews.pipeline.values.mentions import Conventions, Mention
from reviews.pipeline.values.numbers import find_numbers
from reviews.pipeline.values.quantities import MEASURES, find_mentions

LONGEST_TYPED_VALUE = 200
_EXAMPLES = {
    FieldType.DATE: "a date, such as 2024-03-31 or 31 March 2024",
    FieldType.NUMBER: "a number, such as 12.5",
    FieldType.PERCENTAGE: "a percentage, such as 20%",
    FieldType.YEARS: "a period, such as 10 years, or its first and last day",
    FieldType.AREA: "an area, such as 45.5 ha or 112 acres",
    FieldType.VERSION: "a version, such as 2.1",
}
_INVISIBLE = re.compile(
    "[\\x00\\u00ad\\u200b\\u200e\\u200f\\u2060\\ufeff]"
)  # They come with pasting.
_MIDNIGHT = re.compile(r"[T ]0?0:00(?::00(?:\.0+)?)?Z?$")  # As a spreadsheet copies a date.
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?,? ", re.I)


def parse_typed(field: FieldSpec, text: str) -> Value:
    """Raises ValueError, with a message for the reviewer, unless the text is one clear value."""
    typed = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in typed):
        raise ValueError(f"The {field.title} holds a control character. Type it, without pasting.")
    if not typed:
        raise ValueError(f"Enter the {field.title}.")
    if len(typed) > LONGEST_TYPED_VALUE:
        raise ValueError(f"The {field.title} can be {LONGEST_TYPED_VALUE} characters at most.")
    value = _read(field, unicodedata.normalize("NFKC", typed)) if field.type in _EXAMPLES else typed
    return Value(field=field.name, value=value, raw=typed, corrected=True)


def _read(field: FieldSpec, typed: str) -> float | str:
    wanted = f"Enter {_EXAMPLES[field.type]}."
    mention = _whole(field, _WEEKDAY.sub("", _MIDNIGHT.sub("", typed.strip("\"'“”").rstrip("."))))
    if mention is None:
        raise ValueError(f"“{typed}” is not understood. {wanted}")
    if problem := mention.refusal or mention.doubt:
        raise ValueError(f"{problem[0].upper()}{problem[1:]}. {wanted}")
    if isinstance(mention.value, float) and field.type is not FieldType.NUMBER:
        if mention.value < 0:
            raise ValueError(f"The {field.title} cannot be negative.")
        if field.type is FieldType.PERCENTAGE and mention.value > 100:
            raise ValueError(f"The {field.title} cannot be more than 100%.")
    return mention.value


def _whole(field: FieldSpec, text: str) -> Mention | None:
    """The value that takes up the whole text. A number without a unit is in the field's own."""
    if field.type is FieldType.VERSION:
        version = re.fullmatch(r"(?:version|ver\.?|v\.?)? ?(\d+(?:\.\d+)*)", text, re.IGNORECASE)
        return Mention(0, len(text), version[1]) if version else None
    one, other = (_spanning(field, text, Conventions(decimal_comma=c)) for c in (False, True))
    if one and one.other_end is not None:
        return None
    if one and other and one.value != other.value:
        return replace(one, doubt=f"{text} can be a decimal or a number of thousands")
    return one


def _spanning(field: FieldSpec, text: str, conventions: Conventions) -> Mention | None:
    found = find_mentions(field, text, conventions)
    if field.type in MEASURES:
        found += find_numbers(text, conventions)
    return next((m for m in found if (m.start, m.end) == (0, len(text))), None)
