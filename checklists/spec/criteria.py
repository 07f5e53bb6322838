"""What meets or defeats a requirement, in words that an admin can edit."""

from pydantic import Field

from checklists.spec.base import Spec


class Criteria(Spec):
    topics: list[str] = Field([], description="Headings under which the answer usually stands.")
    meets: list[str] = Field([], description="Statements that would meet the requirement.")
    defeats: list[str] = Field([], description="Statements that would defeat it.")
    negative_is_complete: bool = Field(False, description="Whether 'none' is a full answer.")
    question: str = Field("", description="For a manual requirement: what the reviewer is asked.")
