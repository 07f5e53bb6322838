"""Gives every word a block, and tells a template's own words from the answers written into it."""

from documents.reading.codec import pack_blocks
from documents.reading.layout.annotations import place_annotations
from documents.reading.layout.contents import mark_contents
from documents.reading.layout.headings import mark_headings
from documents.reading.layout.instructions import mark_instructions
from documents.reading.layout.lines import Line, body_style, continues, lines_of
from documents.reading.layout.margins import mark_footnotes, mark_running
from documents.reading.layout.outline import outline
from documents.reading.layout.rows import with_table_rows
from documents.reading.model import Block, Form, Page, Reading, Role


def lay_out(reading: Reading) -> None:
    """Fill in `reading.sections` and each page's `blocks`, in the order that a person reads."""
    pages = [lines_of(page) for page in reading.pages]
    mark_running(pages)
    mark_contents(pages)
    pages = with_table_rows(reading, pages)
    prose = [line for lines in pages for line in lines if line.page.form in (Form.PRINT, Form.FLOW)]
    body = body_style(prose)
    for lines in pages:
        mark_footnotes(lines, body)
    flow = [
        line
        for line in prose
        if line.role not in (Role.RUNNING, Role.CONTENTS) and not line.footnote
    ]
    headings = mark_headings(flow, body)
    mark_instructions(flow, body)
    reading.sections = outline(headings)
    opens = {id(heading.lines[0]): index for index, heading in enumerate(headings)}
    section = None
    for page, lines in zip(reading.pages, pages, strict=True):
        section = _fill(page, lines, opens, section)
        place_annotations(page)


def _fill(page: Page, lines: list[Line], opens: dict[int, int], section: int | None) -> int | None:
    """Join a page's lines into blocks. Returns the section that is open at its foot."""
    blocks: list[Block] = []
    previous = None
    for line in lines:
        section = opens.get(id(line), section)
        if previous and id(line) not in opens and _same_block(previous, line):
            blocks[-1].words.extend(line.words)
        else:
            # A footnote may belong to any section of its page, so it answers for none.
            outside = line.footnote or line.role in (Role.RUNNING, Role.CONTENTS)
            blocks.append(
                Block(
                    role=line.role or Role.ANSWER,
                    words=list(line.words),
                    section=None if outside else section,
                    table=line.table,
                    row=line.row,
                )
            )
        previous = line
    page.blocks = pack_blocks(blocks)
    return section


def _same_block(previous: Line, line: Line) -> bool:
    if (previous.role, previous.footnote) != (line.role, line.footnote):
        return False
    if line.role is Role.HEADING and not line.whole:
        return True
    return line.role not in (Role.TABLE_ROW, Role.CONTENTS) and continues(previous, line)
