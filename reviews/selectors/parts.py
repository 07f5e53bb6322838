"""A row's parts and rival values, as the workspace shows them."""

from dataclasses import dataclass

from checklists.spec.fields import FieldSpec, FieldType
from reviews.models import PartMark, Row
from reviews.pipeline.evidence import Value
from reviews.pipeline.findings import PartFinding, PartVerdict, Status
from reviews.selectors.passages import Grounds, Place, Places


@dataclass(frozen=True)
class ShownPart:
    part: PartFinding
    label: str
    places: list[Place]
    mark: PartMark | None

    @property
    def mark_holds(self) -> bool:
        """It does not once its words have gone, or new ones speak against it."""
        mark = self.mark
        return mark is not None and self.part.by_reviewer and mark.verdict == self.part.verdict


@dataclass(frozen=True)
class Rivals:
    """Different figures that one document gives for one field."""

    field: FieldSpec
    values: list[tuple[Value, FieldSpec, Place]]


def parts_shown(row: Row, places: Places) -> list[ShownPart]:
    finding = row.finding.record
    marks = {m.part: m for m in row.review.part_marks.filter(code=row.code).select_related("by")}
    return [
        ShownPart(
            part,
            _label(part, finding.status),
            list({place.key: place for place in places.of(part.citations)}.values()),
            marks.get(part.text),
        )
        for part in finding.parts
    ]


def _label(part: PartFinding, status: Status) -> str:
    """Only a person can say that a part is absent. Assay has merely not found it."""
    if part.verdict is PartVerdict.ABSENT and not part.by_reviewer:
        return "not checked" if status is Status.NOT_CHECKED else "not found"
    return part.verdict.label


def rivals_of(row: Row, grounds: Grounds) -> list[Rivals]:
    """A project can have several owners, and a row that passes has nothing to choose."""
    if row.finding.status == Status.PASS:
        return []
    return [
        Rivals(field, cell)
        for document in grounds.values
        for field, cell in zip(grounds.value_fields, document.cells, strict=True)
        if len(cell) > 1 and field.type is not FieldType.NAME
    ]
