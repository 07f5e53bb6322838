"""A requirement's values in one document, as evidence."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.fields import FieldSpec
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import RangeRule
from documents.reading.model import Role, UnreadableFile
from reviews.pipeline.citations import cite
from reviews.pipeline.engines.base import Memo, Source
from reviews.pipeline.evidence import EVIDENCE, Evidence, EvidenceStatus, Stance
from reviews.pipeline.extraction.document import Document
from reviews.pipeline.extraction.handovers import handovers
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.print_check import check_print, misprints
from reviews.pipeline.extraction.statements import Statement, Tie, Voice
from reviews.pipeline.extraction.vocabulary import vocabulary_of
from reviews.pipeline.extraction.yields import reports_a_fall
from reviews.pipeline.implied_rules import fields_of, rules_of
from reviews.pipeline.parsing.declarations import declared

# How likely a value is to be the field's, by what ties it to the field.
CONFIDENCE = {Tie.LABEL: 0.9, Tie.SECTION: 0.85, Tie.HINT: 0.6}
IN_ITS_SECTION = 0.05  # Added where it stands in the section that is meant to state it.
SECOND_HAND = 0.1  # Taken off a rule's figure that the project adopts, or one that is a bound.
# A value that a document repeats is cited this often. Different values are all kept.
REPEATS_KEPT = 2
# OCR that is less sure than this of a word is as likely to be wrong as right about its digits.
LEGIBLE = 0.5


def stated_fields(
    source: Source, checklist: ChecklistSpec, requirement: RequirementSpec
) -> list[tuple[FieldSpec, int | None]]:
    """The requirement's fields that the document gives a value for, each with its section."""
    document = Document.of(source) if requirement.fields else None
    return [
        (field, statements[0].passage.section)
        for field in fields_of(requirement, checklist)
        if document and (statements := document.statements(field))
    ]


def extract_values(
    source: Source,
    checklist: ChecklistSpec,
    requirement: RequirementSpec,
    memo: Memo,
) -> list[Evidence]:
    """Reads the whole document and not only the mapped sections, since contradictions matter."""
    fields = fields_of(requirement, checklist)
    if not fields:
        return []
    document = Document.of(source)
    _read_all_print(document, checklist, memo)
    by_passage: dict[Passage, list[tuple[FieldSpec, Statement]]] = defaultdict(list)
    for field in fields:
        for statement in _kept(document, field):
            by_passage[statement.passage].append((field, statement))
    evidence = [_evidence(source, requirement, stated) for stated in by_passage.values()]
    evidence += _declarations(document, checklist, requirement)
    evidence += _unmeasured_falls(document, requirement, fields)
    evidence += _handovers(document, requirement, fields)
    evidence.sort(key=lambda found: not found.primary)
    return check_print(source, checklist, evidence, memo)


def _kept(document: Document, field: FieldSpec) -> list[Statement]:
    kept = []
    places: dict[tuple[float | str, str], list[Passage]] = defaultdict(list)
    for statement in document.statements(field):
        seen = places[statement.mention.value, statement.title]
        if len(seen) < REPEATS_KEPT and statement.passage not in seen:
            seen.append(statement.passage)
            kept.append(statement)
    return kept


def _read_all_print(document: Document, checklist: ChecklistSpec, memo: Memo) -> None:
    """Starting OCR costs more than running it, so every field's words go in the first batch."""
    fields = {f.name: f for each in checklist.requirements for f in fields_of(each, checklist)}
    values = [
        (statement.passage.page, field, statement.as_value(field))
        for field in fields.values()
        for statement in _kept(document, field)
    ]
    with suppress(UnreadableFile):  # Each requirement's own check reports it.
        misprints(document.source, values, memo)


def _evidence(
    source: Source, requirement: RequirementSpec, stated: list[tuple[FieldSpec, Statement]]
) -> Evidence:
    field, best = stated[0]
    page = source.reading.pages[best.passage.page - 1]
    values = []
    for each, statement in stated:
        value = statement.as_value(each)
        sure = min((page.words[word].confidence for word in value.words), default=1.0)
        if sure < LEGIBLE and not value.doubt:
            value = value.model_copy(update={"doubt": f"“{value.raw}” is hard to read on the page"})
        values += [] if statement.mention.refusal else [value]
    refusal = next((s.mention.refusal for _, s in stated if s.mention.refusal), "")
    confidence = CONFIDENCE[best.tie] + IN_ITS_SECTION * best.primary
    confidence -= SECOND_HAND * (best.voice is not Voice.OWN or bool(best.bound))
    return _record(
        source,
        requirement,
        best.passage,
        status=EvidenceStatus.PARTIAL if refusal else EvidenceStatus.FOUND,
        stance=Stance.CONTRADICTS if refusal else Stance.SUPPORTS,
        reason=f"The {field.title} cannot be read, as {refusal}."
        if refusal
        else f"It gives the {field.title}.",
        confidence=round(confidence, 2),
        primary=best.primary,
        values=values,
    )


def _declarations(
    document: Document, checklist: ChecklistSpec, requirement: RequirementSpec
) -> Iterator[Evidence]:
    """Sentences such as 'leakage is de minimis', which a rule takes in place of a number."""
    if document.source.kind is DocumentKind.FINISHED_REVIEW:
        return
    for rule in rules_of(requirement, checklist):
        if not isinstance(rule, RangeRule) or not rule.unless_declared:
            continue
        field = checklist.field(rule.field)
        words = vocabulary_of(field)
        for passage in document.passages:
            if phrase := declared(passage.text, rule.unless_declared):
                primary = words.heads(passage.heading) and passage.role is not Role.PICTURE
                if primary or words.names(passage.text):
                    yield _record(
                        document.source,
                        requirement,
                        passage,
                        status=EvidenceStatus.FOUND,
                        reason=f"It declares the {field.title} as “{phrase}”.",
                        confidence=CONFIDENCE[Tie.LABEL if primary else Tie.HINT],
                        primary=primary,
                    )


def _unmeasured_falls(
    document: Document, requirement: RequirementSpec, fields: list[FieldSpec]
) -> Iterator[Evidence]:
    """A fall in yield that has no figure may be of any size, whatever else the section declares."""
    for field in fields:
        if field.name != "leakage_percentage" or document.statements(field):
            continue
        for passage in document.passages:
            if reports_a_fall(passage.text) and vocabulary_of(field).heads(passage.heading):
                reason = "The document says that yields fell, and not by how much."
                yield _objection(document.source, requirement, passage, reason)


def _handovers(
    document: Document, requirement: RequirementSpec, fields: list[FieldSpec]
) -> Iterator[Evidence]:
    """A title goes on naming an owner who has died or is selling."""
    for field in fields:
        if field.name == "owner_name" and document.source.kind is DocumentKind.PROJECT_PLAN:
            for passage in handovers(document.passages, document.statements(field)):
                reason = "The plan says that an owner has died, or that the land is being sold."
                yield _objection(document.source, requirement, passage, reason)


def _objection(
    source: Source, requirement: RequirementSpec, passage: Passage, reason: str
) -> Evidence:
    """Words that count against the requirement, though they give no value."""
    return _record(
        source,
        requirement,
        passage,
        status=EvidenceStatus.FOUND,
        stance=Stance.CONTRADICTS,
        reason=reason,
        confidence=CONFIDENCE[Tie.HINT],
        primary=True,
    )


def _record(
    source: Source, requirement: RequirementSpec, passage: Passage, **found: object
) -> Evidence:
    return EVIDENCE.validate_python(
        {
            "type": requirement.validation_type.value,
            "requirement_id": requirement.requirement_id,
            "method": "local",
            "citation": cite(source, passage.page, passage.words),
            **found,
        }
    )
