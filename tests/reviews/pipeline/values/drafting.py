"""Invented documents, written as text, and the findings that their values lead to."""

import hashlib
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
from reviews.pipeline.engines.base import Source
from reviews.pipeline.extraction import extract_values
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.survey import survey
from reviews.pipeline.validation import validate

MARKS = {"# ": Role.HEADING, "? ": Role.INSTRUCTION, "@ ": Role.PICTURE, "~ ": Role.RUNNING}


class Memo(dict):
    put = dict.__setitem__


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


def document(text, kind=DocumentKind.PROJECT_PLAN, form=Form.FLOW):
    sha256 = hashlib.sha256(text.encode()).hexdigest()
    return Source(sha256, kind, reading_of(text, form), Path("unused"))


def title(*entries, number="AB12345"):
    text = "\n".join([f"Title number {number}", "B: Proprietorship Register", *entries])
    return document(text, DocumentKind.LAND_TITLE)


def boundary(hectares):
    source = document(f"The outline encloses {hectares} hectares.", DocumentKind.BOUNDARY)
    source.reading.boundary = Boundary(hectares, "WGS 84", [])
    return source


def checklist_of(*rules, fields=(), type="structured_field", own_fields=(), **more):
    named = [rule[key] for rule in rules for key in ("field", "other_field") if key in rule]
    requirement = RequirementSpec(
        **{"requirement_text": "State it.", **more},
        requirement_id="R1",
        category="General",
        validation_type=type,
        fields=list(dict.fromkeys([*fields, *named])),
        rules=rules,
    )
    return ChecklistSpec(
        methodology_id="test",
        methodology_name="Test",
        field_definitions=own_fields,
        requirements=[requirement],
    )


def evidence_in(source, checklist, memo=None):
    memo = Memo() if memo is None else memo
    return extract_values(source, checklist, checklist.requirements[0], memo)


def values_in(source, field):
    """The different values that a document, or a plan's text, gives for a field."""
    source = document(source) if isinstance(source, str) else source
    spec = BUILT_IN_FIELDS[field] if isinstance(field, str) else field
    evidence = evidence_in(source, checklist_of(fields=[spec.name], own_fields=[spec]))
    return list(dict.fromkeys(value.value for found in evidence for value in found.values))


def facts_of(source, name=None, **more):
    return FileFacts(
        document=source.document,
        name=name or f"{source.kind.label}.pdf",
        kind=source.kind,
        survey=survey(source.document, source.reading),
        **more,
    )


def finding_for(checklist, *sources, more_files=(), more_evidence=(), unchecked=()):
    sources = [document(each) if isinstance(each, str) else each for each in sources]
    evidence = [found for source in sources for found in evidence_in(source, checklist)]
    files = [*map(facts_of, sources), *more_files]
    requirement = checklist.requirements[0]
    return validate(requirement, checklist, [*evidence, *more_evidence], files, unchecked)
