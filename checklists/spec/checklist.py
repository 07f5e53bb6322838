"""A checklist and its requirements."""

from enum import StrEnum

from pydantic import Field

from checklists.spec.base import Spec
from checklists.spec.criteria import Criteria
from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec
from checklists.spec.rules import Rule


class ValidationType(StrEnum):
    DOCUMENT_PRESENCE = "document_presence"
    STRUCTURED_FIELD = "structured_field"
    CROSS_DOCUMENT = "cross_document"
    MANUAL = "manual"


class Scope(StrEnum):
    META = "meta"  # Answered once for a project.
    FARM = "farm"  # Answered for each of its farms.


class RequirementSpec(Spec):
    requirement_id: str = Field(min_length=1, max_length=60)
    category: str = ""
    requirement_text: str = Field(min_length=1)
    source: str = ""
    accepted_evidence: str = ""
    mandatory: bool = True
    validation_type: ValidationType
    scope: Scope = Scope.META
    fields: list[str] = []
    fields_inferred: bool = False  # True until an admin confirms fields that we guessed.
    rules: list[Rule] = []
    criteria: Criteria = Criteria()


class ChecklistSpec(Spec):
    methodology_id: str = Field(min_length=1, max_length=120)
    methodology_name: str
    version: str = "1"
    protocol: str = ""
    program_guide_version: str = ""
    field_definitions: list[FieldSpec] = []
    requirements: list[RequirementSpec]

    def field(self, name: str) -> FieldSpec:
        return {**BUILT_IN_FIELDS, **{own.name: own for own in self.field_definitions}}[name]
