"""The interface between a run and the engine that maps and extracts for it.

An engine sees one document at a time and never its name. Its results depend on nothing else
in the submission, so a later round, or another farm under the same plan, reuses them.
"""

from collections.abc import Sequence
from typing import Protocol

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.kinds import DocumentKind, kind_named
from reviews.pipeline.evidence import Conflict, Evidence, Record
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.source import Memo as Memo
from reviews.pipeline.source import Source as Source


class Mapping(Record):
    """A document bears on a requirement."""

    requirement_id: str
    score: float  # From 0 to 1, comparable across documents.
    reason: str
    sections: list[int] = []  # Indexes in the reading's sections, best first.
    by_reviewer: bool = False


class Description(Record):
    """What a language model took a whole document to be."""

    kind: str = ""  # Empty unless words on the page show it.
    is_rulebook: bool = False
    language: str = ""  # An ISO 639 code.

    def applied_to(self, file: FileFacts) -> FileFacts:
        """The model's word counts for what the survey could not tell."""
        survey, kind = file.survey, file.kind
        seen: dict[str, object] = {
            "read_by_model": True,
            "language": survey.language or self.language,
        }
        is_unknown = kind is DocumentKind.OTHER and not file.kind_is_chosen
        if is_unknown and self.is_rulebook:
            seen["is_rulebook"] = True
        elif is_unknown and self.kind:
            kind = kind_named(self.kind)
        return file.model_copy(update={"kind": kind, "survey": survey.model_copy(update=seen)})


class MappingResult(Record):
    mappings: list[Mapping] = []
    description: Description | None = None  # None where no language model read the document.
    unchecked: dict[str, str] = {}  # Requirement id to the cause of the failure.
    notes: list[str] = []  # For the run's page, such as that ranking was by words alone.


class ExtractionResult(Record):
    evidence: list[Evidence] = []
    unchecked: dict[str, str] = {}
    notes: list[str] = []
    rejected: list[str] = []  # Why each refused proposal of a model was refused.


class ComparisonResult(Record):
    """What a language model saw when it had the evidence of all documents before it."""

    conflicts: dict[str, Conflict] = {}  # By the fingerprint of one of the two pieces of evidence.
    unchecked: dict[str, str] = {}
    stopped: str = ""  # Why the run must be reported as stopped, if it must.

    def applied_to(self, evidence: Sequence[Evidence]) -> list[Evidence]:
        return [
            found.model_copy(update={"conflict": self.conflicts[found.fingerprint]})
            if found.fingerprint in self.conflicts
            else found
            for found in evidence
        ]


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
