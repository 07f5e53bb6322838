"""The interface between a run and the engine that maps and extracts for it.

An engine sees one document at a time and never its name. Its results depend on nothing else
in the submission, so a later round, or another farm under the same plan, reuses them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.kinds import DocumentKind
from documents.reading.model import Reading
from reviews.pipeline.evidence import Evidence, Record


@dataclass(frozen=True)
class Source:
    document: str  # The file's SHA-256.
    kind: DocumentKind
    reading: Reading
    path: Path  # The file itself, for page images and the pixel check.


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


class Memo(Protocol):
    """Keeps costly results, such as embeddings and model replies, by a key made of their inputs."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, value: bytes) -> None: ...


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
