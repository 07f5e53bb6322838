"""The interface between a run and the engine that maps and extracts for it.

An engine sees one document at a time and never its name. Its results depend on nothing else
in the submission, so a later round, or another farm under the same plan, reuses them.
"""

from collections.abc import Sequence
from typing import Protocol

from checklists.spec.checklist import ChecklistSpec
from reviews.pipeline.evidence import Evidence, Record
from reviews.pipeline.source import Memo as Memo
from reviews.pipeline.source import Source as Source


class Mapping(Record):
    """A document bears on a requirement."""

    requirement_id: str
    score: float  # From 0 to 1, comparable across documents.
    reason: str
    sections: list[int] = []  # Indexes in the reading's sections, best first.
    by_reviewer: bool = False


class MappingResult(Record):
    mappings: list[Mapping] = []
    unchecked: dict[str, str] = {}  # Requirement id to the cause of the failure.
    notes: list[str] = []  # For the run's page, such as that ranking was by words alone.


class ExtractionResult(Record):
    evidence: list[Evidence] = []
    unchecked: dict[str, str] = {}
    notes: list[str] = []
    rejected: list[str] = []  # Why each refused proposal of a model was refused.


class EngineStopped(Exception):
    """The whole run must stop. The message says what to do about it."""


class Engine(Protocol):
    name: str

    @property
    def version(self) -> str:
        """Changes whenever the same input could give another result."""

    def map(self, source: Source, checklist: ChecklistSpec) -> MappingResult: ...

    def extract(
        self, source: Source, checklist: ChecklistSpec, mappings: Sequence[Mapping]
    ) -> ExtractionResult: ...
