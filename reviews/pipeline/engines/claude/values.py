"""Confirms a value that the model reports, by reading it from the quote ourselves."""

import math
import re

from checklists.spec.fields import FieldSpec, FieldType
from reviews.pipeline import extraction
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.claude.quotes import Rejected, matches, spelling
from reviews.pipeline.evidence import Citation, Value

# The model rounds when it turns acres into hectares or dates into years. A printed figure is exact.
CONVERSION_TOLERANCE = 0.005
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
# Any words can be one of these, so the model may point at words that no parser would pick out.
FREE_FORM = frozenset({FieldType.NAME, FieldType.TEXT, FieldType.IDENTIFIER})


def confirm(source: Source, field: FieldSpec, citation: Citation, claimed: str) -> Value:
    """Our own reading of the claimed value. The model's figure is never kept."""
    for value in extraction.read_values(source, field, citation):
        if _agrees(value, claimed):
            return value
    page = source.reading.pages[citation.page - 1]
    if field.type in FREE_FORM and (words := next(matches(page, citation.words, claimed), None)):
        printed = page.quote(words).strip('.,;:"“”')
        return Value(field=field.name, value=printed, raw=printed, words=words)
    raise Rejected("is not stated in its quote")


def _agrees(value: Value, claimed: str) -> bool:
    if isinstance(value.value, str):
        return spelling(claimed) in (spelling(value.value), spelling(value.raw))
    numbers = _numbers(claimed)
    if len(numbers) != 1:
        return False
    printed = _numbers(value.raw)
    converted = bool(printed) and value.value not in printed
    return math.isclose(
        numbers[0], value.value, rel_tol=CONVERSION_TOLERANCE if converted else 1e-9
    )


def _numbers(text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text.replace(",", ""))]
