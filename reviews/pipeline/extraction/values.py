"""A requirement's values in one document, as evidence."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ReviewKind
from checklists.spec.fields import FieldRole, FieldSpec
from checklists.spec.kinds import DocumentKind
from checklists.spec.requirement_parts import parts_of
from documents.reading.model import UnreadableFile
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.evidence import Evidence, EvidenceStatus, Stance
from reviews.pipeline.extraction.print_check import check_print, misprints
from reviews.pipeline.implied_rules import fields_of
from reviews.pipeline.models.loading import Models, load_models
from reviews.pipeline.packs.registry import hooks_of
from reviews.pipeline.source import Memo, Source
from reviews.pipeline.text.citations import cite
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.issuance_fields import IssuanceReader
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement

METHOD = "local"
# A value that a document repeats is cited this often. Different values are all kept.
REPEATS_KEPT = 2
LIKELIEST_SHOWN = 2  # Passages for a person to look at, where none is taken for the value.
MOST_CONFIDENT = 0.95
_recent = threading.local()


def reader_of(
    source: Source, checklist: ChecklistSpec, models: Models | None = None
) -> FieldReader:
    """An engine asks of one source requirement by requirement, so the last reader is kept."""
    search = Search.of(source.reading, models or load_models())
    key = search, source.kind, checklist
    if getattr(_recent, "key", None) != key:
        hooks = hooks_of(checklist.packs)
        _recent.key = key
        _recent.reader = (
            IssuanceReader(search, source.kind, hooks, checklist)
            if checklist.review_kind is ReviewKind.ISSUANCE
            else FieldReader(search, source.kind, hooks)
        )
    return _recent.reader


def stated_fields(
    source: Source,
    checklist: ChecklistSpec,
    requirement: RequirementSpec,
    models: Models | None = None,
) -> list[tuple[FieldSpec, int | None]]:
    """The requirement's fields that the document gives a value for, each with its section."""
    reader = reader_of(source, checklist, models)
    return [
        (field, statements[0].passage.section)
        for field in fields_of(requirement, checklist)
        if (statements := _kept(reader, field, requirement))
    ]


def extract_values(
    source: Source,
    checklist: ChecklistSpec,
    requirement: RequirementSpec,
    memo: Memo,
    models: Models | None = None,
) -> list[Evidence]:
    """Reads the whole document and not only the mapped sections, since contradictions matter."""
    reader = reader_of(source, checklist, models)
    by_passage: dict[Passage, list[tuple[FieldSpec, Statement]]] = defaultdict(list)
    unstated = []
    for field in fields_of(requirement, checklist):
        statements = _kept(reader, field, requirement)
        unstated += [] if statements else [field]
        for statement in statements:
            by_passage[statement.passage].append((field, statement))
    evidence = [_evidence(source, requirement, stated) for stated in by_passage.values()]
    evidence += [e for field in unstated for e in _likeliest(source, reader, field, requirement)]
    return check_print(source, checklist, evidence, memo)


def read_all_print(source: Source, checklist: ChecklistSpec, memo: Memo, models: Models) -> None:
    """Starting OCR costs more than running it, so every field's words go in one batch."""
    reader, pages = reader_of(source, checklist, models), source.reading.pages
    values = [
        (s.passage.page, field, s.as_value(field, pages[s.passage.page - 1]))
        for requirement in checklist.requirements
        for field in fields_of(requirement, checklist)
        for s in _kept(reader, field, requirement)
    ]
    with suppress(UnreadableFile):  # Each requirement's own check reports it.
        misprints(source, values, memo)


def _kept(reader: FieldReader, field: FieldSpec, requirement: RequirementSpec) -> list[Statement]:
    if reader.kind is DocumentKind.FINISHED_REVIEW:
        return []
    kept = []
    places: dict[tuple[float | str, str], list[Passage]] = defaultdict(list)
    for statement in reader.statements(field, requirement.requirement_text):
        seen = places[statement.mention.value, statement.title]
        if len(seen) < REPEATS_KEPT and statement.passage not in seen:
            seen.append(statement.passage)
            kept.append(statement)
    return kept


def _evidence(
    source: Source, requirement: RequirementSpec, stated: list[tuple[FieldSpec, Statement]]
) -> Evidence:
    field, best = stated[0]
    page = source.reading.pages[best.passage.page - 1]
    refusal = next((s.mention.refusal for _, s in stated if s.mention.refusal), "")
    # Where words must answer the requirement, a figure alone shows none of its parts.
    stance = Stance.CONTEXT if parts_of(requirement) else Stance.SUPPORTS
    is_title = source.kind is DocumentKind.LAND_TITLE and field.role is not FieldRole.NONE
    return evidence_for(
        requirement,
        method=METHOD,
        citation=cite(source, page.number, best.passage.words),
        status=EvidenceStatus.PARTIAL if refusal else EvidenceStatus.FOUND,
        stance=Stance.CONTRADICTS if refusal else stance,
        reason=f"The {field.title} cannot be read, as {refusal}."
        if refusal
        else f"It gives the {field.title}.",
        confidence=round(min(best.chance, MOST_CONFIDENT), 2),
        primary=best.primary and not is_title,
        values=[s.as_value(each, page) for each, s in stated if not s.mention.refusal],
    )


def _likeliest(
    source: Source, reader: FieldReader, field: FieldSpec, requirement: RequirementSpec
) -> Iterator[Evidence]:
    if reader.is_supplementary or field.previous_of:
        return
    candidates = reader.candidates(field, requirement.requirement_text)
    for passage in list(dict.fromkeys(s.passage for s in candidates))[:LIKELIEST_SHOWN]:
        yield evidence_for(
            requirement,
            method=METHOD,
            citation=cite(source, passage.page, passage.words),
            status=EvidenceStatus.PARTIAL,
            stance=Stance.CONTEXT,
            reason=f"It may give the {field.title}, but was not taken for the project's own.",
            confidence=round(max(s.chance for s in candidates if s.passage is passage), 2),
        )
