"""A figure that is corrected under one requirement is corrected in every sum that uses it."""

from collections.abc import Iterator, Sequence

from checklists.spec import parts
from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ReviewKind
from checklists.spec.rules import CalculatingRule
from reviews.models import EvidenceMark
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.evidence import Evidence, EvidenceStatus, Stance, Value
from reviews.selectors.marked_evidence import overlap

# The method of evidence that only carries another requirement's correction.
CORRECTION = "correction"


def shared_fields(requirement: RequirementSpec, checklist: ChecklistSpec) -> set[str]:
    """Those of its fields that are calculated with anywhere, or sealed with an issuance."""
    if checklist.review_kind is ReviewKind.ISSUANCE:
        return set(requirement.fields)
    rules = (rule for each in checklist.requirements for rule in each.rules)
    used = {n for rule in rules if isinstance(rule, CalculatingRule) for n in parts.fields_of(rule)}
    return used.intersection(requirement.fields)


def with_shared_corrections(
    requirement: RequirementSpec,
    checklist: ChecklistSpec,
    evidence: Sequence[Evidence],
    marks: Sequence[EvidenceMark],
    documents: set[str],
) -> list[Evidence]:
    """Of two corrections to the same words, the later stands. Only `documents` count."""
    fields, records = shared_fields(requirement, checklist), list(evidence)
    corrections = [mark for mark in marks if fields and mark.is_correction]
    for mark in sorted(corrections, key=lambda mark: mark.created_at):
        cited = mark.records[0].citation
        typed = list({v.field: v for v in _corrected(mark) if v.field in fields}.values())
        if not cited or cited.document not in documents:
            continue
        own = mark.code == requirement.requirement_id
        records = [
            _without_replaced(record, mark, typed, fields)
            if overlap(record.citation, cited) and (not own or record.method == CORRECTION)
            else record
            for record in records
        ]
        held = [v for record in records if overlap(record.citation, cited) for v in record.values]
        if lacking := [value for value in typed if value not in held]:
            carrier = evidence_for(
                requirement,
                status=EvidenceStatus.FOUND,
                confidence=1,
                method=CORRECTION,
                citation=cited,
                stance=Stance.CONTEXT,
                reason=f"A reviewer corrected this under {mark.code}.",
                primary=True,
                values=lacking,
            )
            records.insert(0, carrier)
    return [record for record in records if record.values or record.method != CORRECTION]


def _corrected(mark: EvidenceMark) -> Iterator[Value]:
    return (value for record in mark.records for value in record.values if value.corrected)


def _without_replaced(
    record: Evidence, mark: EvidenceMark, typed: Sequence[Value], fields: set[str]
) -> Evidence:
    def is_replaced(value: Value) -> bool:
        if value.corrected:
            return value not in typed and any(value.field == new.field for new in typed)
        return value.field in fields and [value.field, value.value] in mark.struck_values

    return record.model_copy(update={"values": [v for v in record.values if not is_replaced(v)]})
