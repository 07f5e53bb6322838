"""Puts the rows of tables among the lines of their pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from documents.reading.layout.instructions import is_request
from documents.reading.layout.lines import Line, in_reading_order
from documents.reading.model import Cell, Form, Reading, Role, Table
from documents.reading.tables.joining import REPEATED

# A row of one cell with more words than this is prose in a frame, not a caption across a table.
LONGEST_CAPTION = 12


def with_table_rows(reading: Reading, pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Each page's lines in reading order, where a table's row counts as one line."""
    rows: dict[int, list[Line]] = defaultdict(list)
    taken = {
        (line.page.number, word)
        for lines in pages
        for line in lines
        if line.role is Role.CONTENTS
        for word in line.words
    }
    repeated = {
        (orphan.page, orphan.word)
        for table in reading.tables
        for orphan in table.orphans
        if orphan.reason == REPEATED
    }
    marked = {line.table for lines in pages for line in lines}
    for index, table in enumerate(reading.tables):
        if index in marked:
            continue
        for row, role, number, words in _parts(reading, table):
            if free := [word for word in dict.fromkeys(words) if (number, word) not in taken]:
                taken.update((number, word) for word in free)
                rows[number].append(Line(reading.pages[number - 1], free, role, index, row))
    merged = []
    for page, lines in zip(reading.pages, pages, strict=True):
        loose = []
        for line in (part for whole in lines for part in _without_requests(reading, whole)):
            left = [word for word in line.words if (page.number, word) not in taken]
            if line.role is Role.CONTENTS or len(left) == len(line.words):
                loose.append(line)
            elif left:
                loose.append(Line(page, left, line.role))
        for line in loose:
            if all((page.number, word) in repeated for word in line.words):
                line.role = Role.RUNNING
        merged.append(in_reading_order(loose + rows[page.number]))
    return merged


def _without_requests(reading: Reading, line: Line) -> list[Line]:
    """A row that the file itself marks, with the cells that only ask for something set apart."""
    if line.table is None or line.row is None or line.page.form is Form.SHEET:
        return [line]
    cells = [cell for cell in reading.tables[line.table].rows[line.row] if cell and cell.words]
    asked = {word for cell in cells[1:] for word in _request_in(reading, cell)}
    parts = {
        line.role: [word for word in line.words if word not in asked],
        Role.INSTRUCTION: [word for word in line.words if word in asked],
    }
    if line.role is not Role.TABLE_ROW or not parts[Role.INSTRUCTION]:
        return [line]
    return [replace(line, words=words, role=role) for role, words in parts.items() if words]


def _request_in(reading: Reading, cell: Cell) -> Sequence[int]:
    """A request in a row's first cell is its label. In a later cell, it was never typed over,
    and an answer after it shows by a sentence that opens in another style."""
    if not is_request(cell.text):
        return []
    words = [reading.pages[cell.page - 1].words[at] for at in cell.words]
    for at, (last, word) in enumerate(pairwise(words), 1):
        is_restyled = (word.italic, word.color) != (words[0].italic, words[0].color)
        if is_restyled and not word.ocr and last.text.endswith((".", "?")):
            return cell.words[:at]
    return cell.words


def _parts(reading: Reading, table: Table) -> Iterator[tuple[int, Role, int, list[int]]]:
    """Each row's index, role, page and words. A row that runs over pages has a part on each."""
    filled = [[cell for cell in row if cell and cell.words] for row in table.rows]
    is_frame = all(len(cells) < 2 for cells in filled)
    for row, cells in enumerate(filled):
        on_sheet = bool(cells) and reading.pages[cells[0].page - 1].form is Form.SHEET
        if not on_sheet and (is_frame or _is_prose(cells, len(table.rows[row]))):
            continue
        parts: dict[tuple[Role, int], list[int]] = defaultdict(list)
        for position, cell in enumerate(cells):
            asked = len(_request_in(reading, cell)) if position > 0 and not on_sheet else 0
            for at, word in enumerate(cell.words):
                parts[Role.INSTRUCTION if at < asked else Role.TABLE_ROW, cell.page].append(word)
        for (role, number), words in parts.items():
            yield row, role, number, words


def _is_prose(cells: Sequence[Cell], columns: int) -> bool:
    """Some templates are one long table, whose full-width rows hold headings and answers."""
    if len(cells) != 1 or cells[0].span < columns:
        return False
    return len(cells[0].words) > LONGEST_CAPTION or cells[0].text[:1].isdigit()
