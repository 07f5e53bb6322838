"""Stage 4: assign words to cells."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from documents.reading.model import Box, Cell, Orphan, Page, Table
from documents.reading.tables.ledger import Ledger
from documents.reading.tables.placing import Line, Slot, place
from documents.reading.tables.rows import upright_size
from documents.reading.tables.shapes import Grid, words_of
from documents.reading.tables.wording import TRAILING_LEADER
from documents.reading.tables.wrapping import join_lines


@dataclass(slots=True, eq=False)
class Part:
    """What one page holds of a table."""

    grid: Grid
    table: Table
    words: list[int]  # Those in its cells.


def fill_cells(grids: list[Grid], page: Page) -> tuple[list[Part], Ledger]:
    ledger = Ledger("cells", page.number, [w for grid in grids for w in words_of(grid.region.rows)])
    parts = []
    for grid in grids:
        table = _table(grid, page)
        for orphan in table.orphans:
            ledger.set_aside([orphan.word], orphan.reason)
        if table.rows:
            parts.append(Part(grid, table, words_in_cells(table.rows)))
    ledger.close(word for part in parts for word in part.words)
    return parts, ledger


def words_in_cells(rows: Iterable[list[Cell | None]]) -> list[int]:
    return [word for row in rows for cell in row if cell for word in cell.words]


def _table(grid: Grid, page: Page) -> Table:
    width, _ = upright_size(page)
    head: list[Line] = []
    body: list[Line] = []
    orphans = []
    for index, row in enumerate(grid.region.rows):
        line, strays = place(row, grid, width)
        if line.placed:
            (head if index < grid.region.header else body).append(line)
        orphans += [Orphan(page.number, token.word, "leader dots") for token in row.leaders]
        orphans += [
            Orphan(page.number, token.word, "too far from every column")
            for phrase in strays
            for token in phrase.tokens
        ]
    rows, header_rows = join_lines(head, body, grid)
    cells = [_cells(slots, len(grid.columns), page) for slots in rows]
    return Table([page.number], cells, header_rows, orphans)


def _cells(slots: list[Slot], columns: int, page: Page) -> list[Cell | None]:
    cells: list[Cell | None] = [None] * columns
    firsts = sorted([*(slot.first for slot in slots), columns])
    for slot in slots:
        words = [token.word for phrase in slot.phrases for token in phrase.tokens]
        printed = [page.words[word] for word in words]
        text = " ".join([word.text for word in printed])
        stop = min(slot.last + 1, firsts[bisect_right(firsts, slot.first)])
        cells[slot.first] = Cell(
            text=TRAILING_LEADER.sub("", text) or text,
            page=page.number,
            box=Box.around([word.box for word in printed]) if len(words) > 1 else printed[0].box,
            words=words,
            confidence=min([word.confidence for word in printed]),
            span=stop - slot.first,
        )
    return cells
