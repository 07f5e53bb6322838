"""The shapes of the model's replies.

Mapping and extraction share one schema, since a change of schema empties the prompt cache.
It names no requirement and no field: the API keeps schemas, and admins add fields at will.
Docstrings and descriptions here are sent to the model.
"""

import textwrap
from enum import StrEnum
from typing import Annotated, Any, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from reviews.pipeline.evidence import Stance
from reviews.pipeline.findings import PartVerdict

LONGEST_REMARK = 400  # Characters. A sentence was asked for.


def plain(remark: str) -> str:
    """The model's own words as one printable line, fit to store and to show."""
    printable = "".join(each if each.isprintable() else " " for each in remark)
    return textwrap.shorten(printable, LONGEST_REMARK, placeholder="…")


def _any_case(value: Any) -> Any:
    return value.lower().replace(" ", "_") if isinstance(value, str) else value


class _Shape(BaseModel):
    # Not every server holds a model to the schema. A stance, a verdict or a flag is never supplied.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @field_validator("*", mode="before")
    @classmethod
    def _null_is_empty(cls, value: Any, info: ValidationInfo) -> Any:
        if value is not None:
            return value
        kind = cls.model_fields[str(info.field_name)].annotation
        if kind is ProposedDescription:
            return dict.fromkeys(ProposedDescription.model_fields)
        empty: dict[object, object] = {str: "", int: 0, list: []}
        return empty.get(get_origin(kind) or kind)


class Relevance(StrEnum):
    PRIMARY = "primary"
    SUPPLEMENTARY = "supplementary"
    NONE = "none"


class ProposedValue(_Shape):
    field: str
    printed: str = Field(description="The quote's own words for it, with their unit.")
    value: str = Field(description="An ISO date, a bare number in the field's unit, or the words.")


class ProposedQuote(_Shape):
    page: int
    text: str
    stance: Annotated[Stance, BeforeValidator(_any_case)]
    parts: list[int] = Field(description="The numbers of the parts that its stance is on.")
    complete: bool = Field(description="False if it only points to evidence held elsewhere.")
    explanation: str = Field(description="One short sentence for the reviewer.")
    values: list[ProposedValue]


class ProposedVerdict(_Shape):
    part: int
    verdict: Annotated[PartVerdict, BeforeValidator(_any_case)]


class Answer(_Shape):
    requirement_id: str
    relevance: Annotated[Relevance, BeforeValidator(_any_case)]
    explanation: str = Field(description="One short sentence for the reviewer.")
    pages: list[int]
    quotes: list[ProposedQuote]
    verdicts: list[ProposedVerdict]
    question: str
    suggested_answer: str


class ProposedDescription(_Shape):
    kind: str
    language: str = Field(description="Its two-letter ISO 639 code.")
    page: int
    quote: str = Field(description="A few words on that page that show its kind.")


class Reply(_Shape):
    document: ProposedDescription
    answers: list[Answer]


class ProposedConflict(_Shape):
    passage: int
    other_passage: int
    explanation: str = Field(description="One short sentence for the reviewer.")


class Comparison(_Shape):
    requirement_id: str
    conflicts: list[ProposedConflict]


class ComparisonReply(_Shape):
    comparisons: list[Comparison]
