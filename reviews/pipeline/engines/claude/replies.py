"""The shape of the model's reply.

Mapping and extraction share one schema, since a change of schema empties the prompt cache.
It names no requirement and no field: the API keeps schemas, and admins add fields at will.
Docstrings and descriptions here are sent to the model.
"""

import textwrap
from enum import StrEnum
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from reviews.pipeline.evidence import Stance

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
    value: str = Field(description="An ISO date, a bare number in the field's unit, or the words.")


class ProposedQuote(BaseModel):
    page: int
    text: str
    stance: Annotated[Stance, BeforeValidator(_any_case)]
    complete: bool = Field(description="False if the document meets the requirement only in part.")
    explanation: str = Field(description="One short sentence for the reviewer.")
    values: list[ProposedValue]


class Answer(BaseModel):
    requirement_id: str
    relevance: Annotated[Relevance, BeforeValidator(_any_case)]
    explanation: str = Field(description="One short sentence for the reviewer.")
    pages: list[int]
    quotes: list[ProposedQuote]
    question: str
    suggested_answer: str


class Reply(BaseModel):
    answers: list[Answer]
