"""Invented documents, written as text, and the findings that the local engine makes of them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.kinds import DocumentKind
from documents.reading.model import (
    Block,
    Boundary,
    Box,
    Cell,
    Form,
    Page,
    Reading,
    Role,
    Section,
    Table,
    Word,
)
from reviews.pipeline.assemble import assemble, evidence_for
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.local import LocalEngine
from reviews.pipeline.evidence import Stance
from reviews.pipeline.extraction import extract_values
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.models.loading import Models
from reviews.pipeline.survey import survey
from reviews.pipeline.text.citations import cite
from reviews.pipeline.validation import validate
from tests.reviews.pipeline.scripted import scripted, unmarked

MARKS = {"# ": Role.HEADING, "? ": Role.INSTRUCTION, "@ ": Role.PICTURE, "~ ": Role.RUNNING}


class Memo(dict):
    put = dict.__setitem__


@dataclass(frozen=True)
class Draft(Source):
    models: Models  # Those that read it.


class Engine(LocalEngine):
    models = None

    def __init__(self, models, memo=None):
        super().__init__(Memo() if memo is None else memo)
        self.models = models


def reading_of(text, form=Form.FLOW):
    """A block for each line: `#` heading, `?` instruction, `@` picture, `~` running header.

    `a | b` is a table row, `! a | b` its header, and `---` ends the page.
    """
    reading = Reading("text", [])
    for number, sheet in enumerate(text.split("\n---\n"), start=1):
        page = Page(number, form=form)
        reading.pages.append(page)
        for line in filter(None, map(str.strip, sheet.splitlines())):
            role = MARKS.get(line[:2], Role.TABLE_ROW if " | " in line else Role.ANSWER)
            if role is Role.HEADING:
                reading.sections.append(Section("", line[2:], number))
            if role is Role.TABLE_ROW:
                block = _row(reading, page, line)
            else:
                block = Block(role, _write(page, line[2:] if line[:2] in MARKS else line))
            block.section = len(reading.sections) - 1 if reading.sections else None
            page.blocks.append(block)
    return reading


def _write(page, text):
    first, line = len(page.words), len(page.blocks)
    for index, word in enumerate(text.split(), start=first):
        page.words.append(Word(word, Box(index / 999, line / 99, (index + 1) / 999, 1), line))
    return list(range(first, len(page.words)))


def _row(reading, page, line):
    if not page.blocks or page.blocks[-1].table is None:
        reading.tables.append(Table([page.number], [], header_rows=int(line.startswith("! "))))
    texts = line.removeprefix("! ").split(" | ")
    cells = [Cell(text, page.number, Box(0, 0, 1, 1), _write(page, text)) for text in texts]
    rows = reading.tables[-1].rows
    rows.append(cells)
    words = [word for cell in cells for word in cell.words]
    return Block(Role.TABLE_ROW, words, table=len(reading.tables) - 1, row=len(rows) - 1)


def document(text, kind=DocumentKind.PROJECT_PLAN, form=Form.FLOW, models=None, **script):
    """Without `models`, a scripted judge takes the values that the text marks, as in [[20%]]."""
    sha256 = hashlib.sha256(text.encode()).hexdigest()
    reading = reading_of(unmarked(text), form)
    return Draft(sha256, kind, reading, Path("unused"), models or scripted(text, **script))


def title(*entries, number="AB12345"):
    text = "\n".join([f"Title number {number}", "B: Proprietorship Register", *entries])
    return document(text, DocumentKind.LAND_TITLE)


def held_by(name, number="AB12345", notes=""):
    entry = f"1 (02.06.2011) PROPRIETOR: {name} of Mill Farm, Oxford OX1 2AB."
    return title(entry, notes, number=number)


def boundary(hectares):
    source = document(f"The outline encloses {hectares} hectares.", DocumentKind.BOUNDARY)
    source.reading.boundary = Boundary(hectares, "WGS 84", [])
    return source


def checklist_of(*rules, fields=(), type="structured_field", own_fields=(), own_kinds=(), **more):
    named = [rule[key] for rule in rules for key in ("field", "other_field") if key in rule]
    requirement = RequirementSpec(
        **{"requirement_text": "State it.", "category": "General", **more},
        requirement_id="R1",
        validation_type=type,
        fields=list(dict.fromkeys([*fields, *named])),
        rules=rules,
    )
    return ChecklistSpec(
        methodology_id="test",
        methodology_name="Test",
        field_definitions=own_fields,
        document_kinds=own_kinds,
        requirements=[requirement],
    )


def evidence_in(source, checklist, memo=None):
    memo = Memo() if memo is None else memo
    return extract_values(source, checklist, checklist.requirements[0], memo, source.models)


def values_in(source, field):
    """The different values that a document, or a plan's text, gives for a field."""
    source = document(source) if isinstance(source, str) else source
    spec = BUILT_IN_FIELDS[field] if isinstance(field, str) else field
    evidence = evidence_in(source, checklist_of(fields=[spec.name], own_fields=[spec]))
    return list(dict.fromkeys(value.value for found in evidence for value in found.values))


def survey_of(source, own_kinds=()):
    return survey(source.document, source.reading, own_kinds, models=source.models)


def facts_of(source, name=None, **more):
    name = name or f"{source.kind.label}.pdf"
    found = {"survey": survey_of(source), **more}
    return FileFacts(document=source.document, name=name, kind=source.kind, **found)


def findings_for(checklist, *sources, more_files=(), shared=()):
    """As a run makes them. A text is a plan, and `shared` are the sources of all farms."""
    sources = [document(each) if isinstance(each, str) else each for each in sources]
    files = [*(facts_of(each, shared=each in shared) for each in sources), *more_files]
    evidence = []
    for source in sources:
        engine = Engine(source.models)
        mappings = engine.map(source, checklist).mappings
        evidence += engine.extract(source, checklist, mappings).evidence
    findings = []
    for asked in checklist.requirements:
        own = [found for found in evidence if found.requirement_id == asked.requirement_id]
        findings.append(validate(asked, checklist, assemble(asked, own, files, checklist), files))
    return findings


def finding_for(checklist, *sources, **more):
    [finding] = findings_for(checklist, *sources, **more)
    return finding


def said(checklist, source, stance=Stance.SUPPORTS, page=1, **more):
    """Evidence on a whole page, with no engine in between."""
    citation = cite(source, page, range(len(source.reading.pages[page - 1].words)))
    defaults = {"status": "found", "confidence": 0.9, "method": "local", "primary": True}
    record = {**defaults, "citation": citation, "stance": stance, **more}
    return evidence_for(checklist.requirements[0], **record)


DAMAGED = FileFacts(document="", name="Scan.pdf", kind="other", failure="It is damaged.")
TENURE = checklist_of(
    {"kind": "document", "any_of": ["land_title"], "description": "a land title"},
    {"kind": "agreement", "field": "owner_name"},
    {"kind": "agreement", "field": "area_hectares", "required": False},
    fields=["owner_name", "tenure_type"],
    type="cross_document",
    requirement_text="Show the ownership of the land.",
)
