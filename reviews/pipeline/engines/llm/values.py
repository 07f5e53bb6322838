"""Confirms a value that the model reports, by reading it from the quote ourselves."""

import math
import re
from collections.abc import Sequence
from datetime import date

from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from documents.reading.model import Page
from reviews.pipeline import extraction
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.llm.quotes import Rejected, matches, spelling, stands_in
from reviews.pipeline.evidence import Citation, Value
from reviews.pipeline.text.language import is_supported, language_of
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.options import options_of
from reviews.pipeline.values.statements import Statement

# The model rounds when it turns acres into hectares or dates into years. A printed figure is exact.
CONVERSION_TOLERANCE = 0.005
NUMBER = re.compile(r"-?(?<![\w.])\d*\.?\d+")  # Not the 2 of "tCO2e".
THOUSANDS_MARK = re.compile(r"(?<=\d)[,\s](?=(?:\d\d,)*\d{3}(?!\d))")
DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
# Any words can be one of these, so the model may point at words that no parser would pick out.
FREE_FORM = frozenset({FieldType.NAME, FieldType.TEXT, FieldType.IDENTIFIER})
NOT_STATED = "is not stated in its quote"


def confirm(
    source: Source,
    field: FieldSpec,
    citation: Citation,
    claimed: str,
    printed: str = "",
    read_locally: Sequence[Value] = (),
) -> Value:
    """Our own reading of the value, or the model's, in doubt, where we cannot read its words.

    `claimed` is the value as the model normalised it, and `printed` its words in the quote.
    `read_locally` are the local engine's values from these words, such as a sum of two shares.
    """
    page = source.reading.pages[citation.page - 1]
    places = list(matches(page, citation.words, printed))
    words, pointed_at = next(iter(places), []), {word for place in places for word in place}
    ours = [*extraction.read_values(source, field, citation), *read_locally]
    at_those_words = [value for value in ours if not pointed_at.isdisjoint(value.words)]
    # Where we can read the words pointed at, another value of the quote is no excuse.
    sure = [value for value in at_those_words if not value.doubt]
    readings = at_those_words if sure else [*at_those_words, *ours]
    agreeing = next((v for v in readings if _agrees(field, v, claimed)), None)
    agreeing = agreeing or next((v for v in sure if _is_unconverted(field, v, claimed)), None)
    if agreeing and not (agreeing.doubt and words and _is_foreign(page)):
        return _with_its_sign(field, agreeing, claimed)
    if sure and not agreeing and (field.options or field.type not in FREE_FORM):
        raise Rejected("is not what its words say")
    if field.options:
        return _option(field, page, words, claimed)
    if field.type in FREE_FORM:
        words = next(matches(page, citation.words, claimed), words)
        if words:
            return _at(field, page, words, page.quote(words).strip('.,;:"“”'))
    value = _normalised(field, claimed)
    if not words or value is None:
        raise Rejected(NOT_STATED)
    raw = page.quote(words)
    if _is_foreign(page) and _digits_bear_out(field, raw, value):
        return _with_its_sign(field, _at(field, page, words, value), claimed)
    if agreeing:
        return _with_its_sign(field, agreeing, claimed)
    doubt = f"only the language model could read it from “{raw}”"
    return _at(field, page, words, value, doubt)


def _agrees(field: FieldSpec, value: Value, claimed: str) -> bool:
    if isinstance(value.value, str):
        return spelling(claimed) in (spelling(value.value), spelling(value.raw))
    numbers = _numbers(claimed)
    if len(numbers) != 1:
        return False
    tolerance = 1e-9 if value.value in _as_printed(value.raw) else CONVERSION_TOLERANCE
    if field.role is FieldRole.YIELD_FALL:
        return math.isclose(abs(numbers[0]), abs(value.value), rel_tol=tolerance)
    return math.isclose(numbers[0], value.value, rel_tol=tolerance)


def _is_unconverted(field: FieldSpec, value: Value, claimed: str) -> bool:
    """Whether the model gave the same figure, but as printed, or a percentage as a fraction."""
    if isinstance(value.value, str):
        return False
    if claimed.strip() == value.raw:
        return True
    if not NUMBER.fullmatch(claimed) or len(_numbers(value.raw)) != 1:
        return False
    if field.type is FieldType.PERCENTAGE:
        return math.isclose(float(claimed) * 100, value.value)
    printed = _as_printed(value.raw)
    return float(claimed) in printed and value.value not in printed


def _with_its_sign(field: FieldSpec, value: Value, claimed: str) -> Value:
    """A change of -14% is a fall of 14%. Only the model can tell that "14%" is a rise."""
    if field.role is not FieldRole.YIELD_FALL or isinstance(value.value, str):
        return value
    has_minus = re.match(r"[-−–]", value.raw)
    is_rise = claimed.strip().startswith("-") and not has_minus
    return value.model_copy(update={"value": -abs(value.value) if is_rise else abs(value.value)})


def _option(field: FieldSpec, page: Page, words: list[int], claimed: str) -> Value:
    options = options_of(field)
    named = [name for name in options if spelling(name) == spelling(claimed)]
    if not words:
        raise Rejected(NOT_STATED)
    raw = page.quote(words)
    doubt = "" if named else f"“{raw}” is none of the possible answers"
    if named and any(stands_in(each, raw) for each in options[named[0]]):
        # We know these words, and yet did not read the option in them.
        doubt = f"its sentence may deny or qualify “{raw}”"
    return _at(field, page, words, named[0] if named else raw, doubt)


def _at(
    field: FieldSpec, page: Page, words: list[int], value: float | str, doubt: str = ""
) -> Value:
    passage = Passage.of(page, words)
    mention = Mention(0, len(passage.text), value, doubt=doubt)
    return Statement(passage, mention).as_value(field, page)


def _normalised(field: FieldSpec, claimed: str) -> float | str | None:
    if field.type is FieldType.DATE:
        try:
            return date.fromisoformat(claimed.strip()).isoformat()
        except ValueError:
            return None
    if field.type is FieldType.VERSION:
        return version[0] if (version := DIGITS.search(claimed)) else None
    numbers = _numbers(claimed)
    return numbers[0] if len(numbers) == 1 and math.isfinite(numbers[0]) else None


def _is_foreign(page: Page) -> bool:
    """Whether we cannot know its units and months, and so have only its digits to go by."""
    return not is_supported(language_of(page.text))


def _digits_bear_out(field: FieldSpec, raw: str, value: float | str) -> bool:
    figures = DIGITS.findall(raw)
    if field.type is FieldType.DATE:
        day = date.fromisoformat(str(value))
        return sorted(figure.lstrip("0") for figure in figures) == sorted(
            map(str, (day.day, day.year))
        )
    if isinstance(value, str):
        return figures == [value]
    # "1.250" can be a decimal or a number of thousands.
    is_plain = len(figures) == 1 and re.fullmatch(r"\d+(?:[.,]\d\d?)?", figures[0])
    return bool(is_plain) and float(figures[0].replace(",", ".")) == abs(value)


def _as_printed(raw: str) -> list[float]:
    """Its figures, whether the author's decimal mark is a point or a comma."""
    with_a_comma = re.sub(r"\.(?=\d{3}(?!\d))", "", raw).replace(",", ".")
    return [*_numbers(raw), *_numbers(with_a_comma)]


def _numbers(text: str) -> list[float]:
    plain = THOUSANDS_MARK.sub("", text).replace(",", ".").replace("−", "-")
    return [float(number) for number in NUMBER.findall(plain)]
