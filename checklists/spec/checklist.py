"""A checklist and its requirements."""

from enum import StrEnum

from pydantic import Field

from checklists.spec.base import Spec, omissible
from checklists.spec.criteria import Criteria
from checklists.spec.fields import BUILT_IN_FIELDS, FieldRole, FieldSpec
from checklists.spec.kinds import DocumentKind, Kind, KindSpec, kind_named
from checklists.spec.rules import Rule


class ValidationType(StrEnum):
    DOCUMENT_PRESENCE = "document_presence"
    STRUCTURED_FIELD = "structured_field"
    CROSS_DOCUMENT = "cross_document"
    MANUAL = "manual"


class Scope(StrEnum):
    META = "meta"  # Answered once for a project.
    FARM = "farm"  # Answered for each of its farms.


class ReviewKind(StrEnum):
    REGISTRATION = "registration"
    ISSUANCE = "issuance"  # Credits are claimed for a period, and values belong to periods.


class Pack(StrEnum):
    """Knowledge that is particular to one field or country. See `reviews.pipeline.packs`."""

    CARBON = "carbon"
    LAND_REGISTRY_UK = "land_registry_uk"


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
    review_kind: ReviewKind = omissible(ReviewKind.REGISTRATION)
    field_definitions: list[FieldSpec] = []
    document_kinds: list[KindSpec] = omissible([])
    packs: list[Pack] = omissible(list(Pack), "Particular knowledge to use in reading.")
    requirements: list[RequirementSpec]

    @property
    def kinds(self) -> list[Kind]:
        """Every kind that a file can have: the checklist's own, then those built in."""
        own = (kind_named(kind.name) for kind in self.document_kinds)
        return list(dict.fromkeys([*own, *DocumentKind]))

    def fields_with(self, role: FieldRole) -> list[FieldSpec]:
        names = dict.fromkeys([*BUILT_IN_FIELDS, *(own.name for own in self.field_definitions)])
        return [field for field in map(self.field, names) if field.role is role]

    def field(self, name: str) -> FieldSpec:
        preset = BUILT_IN_FIELDS.get(name)
        own = next((own for own in self.field_definitions if own.name == name), None)
        if own is None:
            return BUILT_IN_FIELDS[name]
        if preset is None or preset.type is not own.type or own.role is not FieldRole.NONE:
            return own
        # A checklist that only rewords a preset keeps what the preset is for.
        return own.model_copy(
            update={"role": preset.role, "options": own.options or preset.options}
        )
