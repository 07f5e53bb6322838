"""What meets or defeats a requirement, in words that an admin can edit."""

import re
from functools import cache
from pathlib import Path

from pydantic import Field, TypeAdapter

from checklists.spec.base import Spec, omissible


class Criteria(Spec):
    parts: list[str] = omissible(
        [], "Short, plain statements, all of which must be shown. Each gets its own verdict."
    )
    topics: list[str] = Field(
        [], description="Headings under which the answer usually stands, the likeliest first."
    )
    meets: list[str] = Field(
        [], description="Short, plain statements, any of which would meet the requirement."
    )
    defeats: list[str] = Field(
        [], description="Short, plain statements, any of which would defeat it."
    )
    mentions: list[str] = Field(
        [], description="Words, or their beginnings. A real answer has at least one of them."
    )
    alerts: list[str] = Field(
        [],
        description="Words, or their beginnings, that send the answer to a person unless it "
        "denies them.",
    )
    negative_is_complete: bool = Field(False, description="Whether 'none' is a full answer.")
    question: str = Field("", description="For a manual requirement: what the reviewer is asked.")


class Subject(Spec):
    """Something that most registries ask about."""

    known_by: list[str]
    criteria: Criteria


@cache
def _subjects() -> list[Subject]:
    text = Path(__file__).with_name("subjects.json").read_text(encoding="utf-8")
    return TypeAdapter(list[Subject]).validate_json(text)


def common_criteria(category: str, requirement_text: str) -> Criteria:
    """The criteria that stand in for a requirement that has none of its own.

    They are those of the subject that its text names first, or else that its category names.
    """
    for text in (requirement_text, category):
        named = [
            (match.start(), index)
            for index, subject in enumerate(_subjects())
            for phrase in subject.known_by
            if (match := re.search(rf"\b{re.escape(phrase)}", text, re.IGNORECASE))
        ]
        if named:
            return _subjects()[min(named)[1]].criteria
    return Criteria()
