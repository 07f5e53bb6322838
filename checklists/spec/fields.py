"""Fields: the typed values that a requirement can ask for."""

from enum import StrEnum

from pydantic import Field

from checklists.spec.base import Spec


class FieldType(StrEnum):
    DATE = "date"
    NUMBER = "number"
    PERCENTAGE = "percentage"
    YEARS = "years"
    AREA = "area"
    NAME = "name"
    IDENTIFIER = "identifier"
    VERSION = "version"
    TEXT = "text"


class FieldSpec(Spec):
    name: str = Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=60)
    type: FieldType
    unit: str = ""
    description: str = ""
    labels: list[str] = Field(default=[], description="Words that introduce the value.")

    @property
    def title(self) -> str:
        return self.labels[0] if self.labels else self.name.replace("_", " ")


def _field(name: str, type: FieldType, *labels: str, unit: str = "") -> FieldSpec:
    return FieldSpec(name=name, type=type, unit=unit, labels=list(labels))


BUILT_IN_FIELDS = {
    field.name: field
    for field in (
        _field("project_start_date", FieldType.DATE, "project start date"),
        _field("crediting_start_date", FieldType.DATE, "first day of crediting"),
        _field("crediting_period_years", FieldType.YEARS, "crediting period", unit="years"),
        _field("permanence_period_years", FieldType.YEARS, "permanence period", unit="years"),
        _field("leakage_percentage", FieldType.PERCENTAGE, "leakage", unit="%"),
        _field(
            "buffer_pool_percentage", FieldType.PERCENTAGE, "buffer pool contribution", unit="%"
        ),
        _field("owner_name", FieldType.NAME, "owner"),
        _field("area_hectares", FieldType.AREA, "project area", unit="ha"),
        _field("tenure_type", FieldType.TEXT, "tenure type"),
        _field("project_id", FieldType.IDENTIFIER, "project id"),
        _field("methodology_version", FieldType.VERSION, "methodology version"),
    )
}
