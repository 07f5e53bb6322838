"""The shapes of the model's replies.

Mapping and extraction share one schema, since a change of schema empties the prompt cache.
It names no requirement and no field: the API keeps schemas, and admins add fields at will.
Docstrings and descriptions here are sent to the model.
"""

import textwrap
from enum import StrEnum
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from reviews.pipeline.evidence import Stance
from reviews.pipeline.findings import PartVerdict

LONGEST_REMARK = 400  # Characters. A sentence was asked for.


def plain(remark: str) -> str:
    """The model's own words as one printable line, fit to store and to show."""
    printable = "".join(each if each.isprintable() else " " for each in remark)
    return textwrap.shorten(printable, LONGEST_REMARK, placeholder="…")


def _any_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


class Relevance(StrEnum):
    PRIMARY = "primary"
    SUPPLEMENTARY = "supplementary"
    NONE = "none"


class ProposedValue(BaseModel):
    field: str
    printed: str = Field(description="The quote's own words for it, with their unit.")
    value: str = Field(description="An ISO date, a bare number in the field's unit, or the words.")


class ProposedQuote(BaseModel):
    page: int
    text: str
    stance: Annotated[Stance, BeforeValidator(_any_case)]
    parts: list[int] = Field(description="The numbers of the parts that its stance is on.")
    complete: bool = Field(description="False if it only points to evidence held elsewhere.")
    explanation: str = Field(description="One short sentence for the reviewer.")
    values: list[ProposedValue]


class ProposedVerdict(BaseModel):
    part: int
    verdict: Annotated[PartVerdict, BeforeValidator(_any_case)]


class Answer(BaseModel):
    requirement_id: str
    relevance: Annotated[Relevance, BeforeValidator(_any_case)]
    explanation: str = Field(description="One short sentence for the reviewer.")
    pages: list[int]
    quotes: list[ProposedQuote]
    verdicts: list[ProposedVerdict]
    question: str
    suggested_answer: str


class ProposedDescription(BaseModel):
    kind: str
    language: str = Field(description="Its two-letter ISO 639 code.")
    page: int
    quote: str = Field(description="A few words on that page that show its kind.")


class Reply(BaseModel):
    document: ProposedDescription
    answers: list[Answer]


class ProposedConflict(BaseModel):
    passage: int
    other_passage: int
    explanation: str = Field(description="One short sentence for the reviewer.")


class Comparison(BaseModel):
    requirement_id: str
    conflicts: list[ProposedConflict]


class ComparisonReply(BaseModel):
    comparisons: list[Comparison]
