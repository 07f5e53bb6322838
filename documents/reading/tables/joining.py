"""Tables joined across pages, and confirmed once they are whole."""

import re
from dataclasses import dataclass

from rapidfuzz import fuzz

from documents.reading.model import Cell, Orphan, Table
from documents.reading.tables.cells import Part, words_in_cells
from documents.reading.tables.ledger import Ledger
from documents.reading.tables.shapes import Column, Row
from documents.reading.tables.wording import CAPTION, CONTINUED, PAGE_NUMBER

CONFIRMING_ROWS = 2  # Data rows that confirm a table. In a grid the header counts as one.
LOW_ON_PAGE = 0.70  # Page heights. A header past this may have its data on the next page.
EARLIEST_BREAK = 0.5  # Page heights. A tall row can push a page break this far up.
MARGIN = 0.07  # Page heights at the top and bottom that hold only running text.
SAME_HEADER = 85  # Likeness out of 100; OCR reads one header a little differently each time.
COLUMN_DRIFT = 0.02  # Page widths by which a ruled column's width may differ between pages.


@dataclass(slots=True)
class Leaf:
    """A page's parts of tables, and the rows around them."""

    number: int
    width: float
    height: float
    rows: list[Row]
    parts: list[Part]


class Joiner:
    """Takes pages in order, and keeps only the last one's working."""

    def __init__(self) -> None:
        self.tables: list[Table] = []
        self._before: Leaf | None = None
        self._open: Table | None = None  # The table of the last part on the page before.

    @property
    def open_columns(self) -> list[Column]:
        return self._before.parts[-1].grid.columns if self._before and self._before.parts else []

    def add(self, leaf: Leaf) -> Ledger:
        taken = [word for part in leaf.parts for word in words_in_cells(part.table.rows)]
        ledger = Ledger("joining", leaf.number, taken)
        passed: list[int] = []
        table = None
        for part in leaf.parts:
            if part is leaf.parts[0] and self._open and self._continues(self._open, leaf):
                table = self._open
                passed += _extend(table, part.table, ledger)
            else:
                table = part.table
                passed += words_in_cells(table.rows)
            if _is_confirmed(table, part) and not (self.tables and self.tables[-1] is table):
                self.tables.append(table)
        self._before, self._open = leaf, table
        ledger.close(passed)
        return ledger

    def _continues(self, table: Table, leaf: Leaf) -> bool:
        before = self._before
        if before is None or before.number + 1 != leaf.number:
            return False
        last, first = before.parts[-1], leaf.parts[0]
        lowest = EARLIEST_BREAK if len(table.rows) > table.header_rows else LOW_ON_PAGE
        if last.grid.region.rows[-1].y1 < lowest * before.height:
            return False
        region = first.grid.region
        head = region.rows[: region.header]
        if head and all(row.bold for row in head) and not _repeated_rows(table, first.table):
            return False
        return _same_columns(last, first, leaf.width) and _nothing_between(before, leaf)


def _is_confirmed(table: Table, part: Part) -> bool:
    filled = [sum(cell is not None for cell in row) > 1 for row in table.rows]
    if part.grid.region.framed:
        return len(filled) >= CONFIRMING_ROWS and sum(filled) >= len(filled) / 10 and any(filled)
    # With neither rules nor a header, two lines that line up are too often chance.
    return sum(filled[table.header_rows :]) >= CONFIRMING_ROWS + (not table.header_rows)


def _same_columns(last: Part, first: Part, page_width: float) -> bool:
    old, new = last.grid.columns, first.grid.columns
    if len(old) != len(new):
        return False
    if last.grid.region.framed and first.grid.region.framed:
        return all(
            abs((a.x1 - a.x0) - (b.x1 - b.x0)) <= COLUMN_DRIFT * page_width
            for a, b in zip(old, new, strict=True)
        )
    shift = new[0].x0 - old[0].x0  # Facing pages have different margins.
    slack = COLUMN_DRIFT * page_width
    return any(
        all(
            a.x0 + dx < b.x1 + slack and b.x0 < a.x1 + dx + slack
            for a, b in zip(old, new, strict=True)
        )
        for dx in (0, shift)
    )


def _nothing_between(before: Leaf, leaf: Leaf) -> bool:
    """Whether only running text and footnotes part the two."""
    end, start = before.parts[-1].grid.region.rows[-1], leaf.parts[0].grid.region.rows[0]
    above = [row for row in leaf.rows if row.y1 < start.y0]
    if any(CONTINUED.search(row.text) for row in above):
        return True
    if any(CAPTION.match(row.text) for row in above):
        return False
    below = [row for row in before.rows if row.y0 > end.y1 and row.em > 0.9 * end.em]
    return all(_is_running(row, leaf, before) for row in above) and all(
        _is_running(row, before, leaf) for row in below
    )


def _is_running(row: Row, leaf: Leaf, other: Leaf) -> bool:
    if not MARGIN < row.middle / leaf.height < 1 - MARGIN or PAGE_NUMBER.fullmatch(row.text):
        return True
    text = re.sub(r"\d", "", row.text)
    return any(
        abs(twin.middle - row.middle) < row.em
        and fuzz.ratio(text, re.sub(r"\d", "", twin.text)) >= SAME_HEADER
        for twin in other.rows
    )


def _text(rows: list[list[Cell | None]]) -> str:
    return " ".join(cell.text for row in rows for cell in row if cell).casefold()


def _repeated_rows(table: Table, part: Table) -> int:
    """How many rows at the top of a part repeat the table's header."""
    header = _text(table.rows[: table.header_rows])
    for count in (table.header_rows, part.header_rows):
        if header and fuzz.ratio(header, _text(part.rows[:count])) >= SAME_HEADER:
            return count
    return 0


def _extend(table: Table, part: Table, ledger: Ledger) -> list[int]:
    reason = "header repeated from the page before"
    count = _repeated_rows(table, part)
    repeated = words_in_cells(part.rows[:count])
    ledger.set_aside(repeated, reason)
    table.pages += part.pages
    table.rows += part.rows[count:]
    table.orphans += part.orphans + [Orphan(ledger.page, word, reason) for word in repeated]
    return words_in_cells(part.rows[count:])
