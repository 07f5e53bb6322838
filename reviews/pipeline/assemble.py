"""Joins what each document says about one requirement into one list, best first."""

from collections.abc import Sequence
from typing import Any

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ValidationType
from checklists.spec.kinds import DocumentKind, Kind
from checklists.spec.rules import RangeRule, Rule
from reviews.pipeline.evidence import EVIDENCE, Evidence, EvidenceStatus, Stance
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.implied_rules import rules_of
from reviews.pipeline.packs.land_registry_uk.titles import titles_cited
from reviews.pipeline.values.declarations import declared

# How sure it is that nothing answers, when every document was searched and none did.
NOTHING_FOUND = 0.8
STANCE_ORDER = [
    Stance.CONTRADICTS,
    Stance.UNANSWERED,
    Stance.UNCLEAR,
    Stance.SUPPORTS,
    Stance.CONTEXT,
]


def evidence_for(requirement: RequirementSpec, **fields: Any) -> Evidence:
    """A record of the type that the requirement's validation calls for."""
    if requirement.validation_type is ValidationType.MANUAL:
        question = requirement.criteria.question
        fields["question"] = question or f"Is this met? {requirement.requirement_text}"
    kind = requirement.validation_type.value
    return EVIDENCE.validate_python(
        {"type": kind, "requirement_id": requirement.requirement_id, **fields}
    )


def assemble(
    requirement: RequirementSpec,
    evidence: Sequence[Evidence],
    files: Sequence[FileFacts],
    checklist: ChecklistSpec | None = None,
) -> list[Evidence]:
    """The plan's own section leads. What other documents say is supplementary to it."""
    kinds = {file.document: file.kind for file in files}

    def kind(record: Evidence) -> Kind | None:
        return kinds.get(record.citation.document) if record.citation else None

    def in_plan(record: Evidence) -> bool:
        return kind(record) is DocumentKind.PROJECT_PLAN

    rules = rules_of(requirement, checklist) if checklist else requirement.rules
    records = [
        _typed(record, rules)
        for record in evidence
        if record.accepted or kind(record) is not DocumentKind.FINISHED_REVIEW
    ]
    if any(record.primary and in_plan(record) for record in records):
        records = [
            record
            if in_plan(record) or record.accepted or not record.citation
            else record.model_copy(update={"primary": False})
            for record in records
        ]
    if not records:
        return [_not_found(requirement)]
    if requirement.validation_type is ValidationType.CROSS_DOCUMENT:
        records = _partial_if_alone(records)
    # The sort is stable, so one document's evidence keeps the order that its engine gave it.
    return sorted(
        records,
        key=lambda record: (
            not record.accepted,
            not record.primary,
            STANCE_ORDER.index(record.stance),
            not in_plan(record),
        ),
    )


def _typed(record: Evidence, rules: Sequence[Rule]) -> Evidence:
    """What rules need of a quote, whoever found it: validation reads no quote again."""
    if not record.citation:
        return record
    quote = record.citation.quote
    declares = {
        rule.field: phrase
        for rule in rules
        if isinstance(rule, RangeRule) and (phrase := declared(quote, rule.unless_declared))
    }
    typed = {"declares": declares | record.declares, "titles_cited": titles_cited(quote)}
    return record.model_copy(update=typed)


def _partial_if_alone(records: list[Evidence]) -> list[Evidence]:
    """Values that are to be compared across documents are incomplete while one gives them all."""
    if len({r.citation.document for r in records if r.values and r.citation}) > 1:
        return records
    partial = {"status": EvidenceStatus.PARTIAL}
    return [record.model_copy(update=partial) if record.values else record for record in records]


def _not_found(requirement: RequirementSpec) -> Evidence:
    return evidence_for(
        requirement,
        status=EvidenceStatus.NOT_FOUND,
        confidence=NOTHING_FOUND,
        method="local",
        stance=Stance.UNANSWERED,
        reason="No document that was read speaks to this requirement.",
    )
