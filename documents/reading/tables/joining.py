"""Tables joined across pages, and confirmed once they are whole."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from rapidfuzz import fuzz

from documents.reading.codec import pack_rows
from documents.reading.model import Cell, Orphan, Table
from documents.reading.tables.cells import Part, words_in_cells
from documents.reading.tables.ledger import Ledger
from documents.reading.tables.rows import CONTINUATION_GAP
from documents.reading.tables.shapes import Column, Row
from documents.reading.tables.wording import CAPTION, CONTINUED, PAGE_NUMBER

CONFIRMING_ROWS = 2  # Data rows that confirm a table. In a grid the header counts as one.
LOW_ON_PAGE = 0.70  # Page heights. A header past this may have its data on the next page.
EARLIEST_BREAK = 0.5  # Page heights. A tall row can push a page break this far up.
LOOKED_AT = 50  # Rows. Enough to see that a table is confirmed, however long it has grown.
REPEATED = "header repeated from the page before"
FOOTER = 0.88  # Page heights. Unruled lines that start below this are the page's footer.
MARGIN = 0.07  # Page heights at the top and bottom that hold only running text.
FOOTNOTE_SIZE = 0.9  # Smaller type than this share of the table's, below it, is a footnote.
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

    @property
    def last(self) -> Part | None:
        """The lowest part that is not a running footer."""
        for part in reversed(self.parts):
            region = part.grid.region
            if region.framed or region.header or region.rows[0].y0 < FOOTER * self.height:
                return part
        return None


class Joiner:
    """Takes pages in order. A page is settled once the next shows if its last table goes on."""

    def __init__(self) -> None:
        self.tables: list[Table] = []
        self._before: Leaf | None = None
        self._open: Table | None = None  # The whole table that the last part so far belongs to.
        self._repeated: list[int] = []  # Words of the header that the unsettled page repeats.
        self._kept: dict[Part, Table] = {}  # Its parts that are in a confirmed table.

    @property
    def open_columns(self) -> list[Column]:
        last = self._before.last if self._before else None
        return last.grid.columns if last else []

    def add(self, leaf: Leaf) -> list[Ledger]:
        """Add a page, and return the ledger of the page before it, if there is one."""
        before, table = self._before, self._open
        sequel = _sequel(table, before, leaf) if table and before else None
        if sequel and table and before and before.last and before.last not in self._kept:
            self._kept[before.last] = table
            self.tables.append(table)
        ended = [kept for kept in self._kept.values() if not (sequel and kept is table)]
        ledgers = self.settle()
        for kept in ended:
            kept.rows = pack_rows(kept.rows)
        self._before = leaf
        self._open = leaf.last.table if leaf.last else None
        for part in leaf.parts:
            if part is sequel and table:
                self._repeated = _extend(table, part.table)
                self._kept[part] = table
                if part is leaf.last:
                    self._open = table
            elif _is_confirmed(part.table.rows, part.table.header_rows, part):
                self.tables.append(part.table)
                self._kept[part] = part.table
        return ledgers

    def settle(self) -> list[Ledger]:
        """Close the account of the last page added."""
        leaf = self._before
        if leaf is None:
            return []
        ledger = Ledger("joining", leaf.number, [w for part in leaf.parts for w in part.words])
        ledger.set_aside(self._repeated, REPEATED)
        for part in leaf.parts:
            if part not in self._kept:
                ledger.set_aside(part.words, "too few rows of data")
        ledger.close(_words_on_page(self._kept.values(), leaf.number))
        self._before, self._open, self._repeated, self._kept = None, None, [], {}
        return [ledger]


def _words_on_page(tables: Iterable[Table], page: int) -> Iterator[int]:
    """The words of a page in some tables, without going over earlier pages again."""
    for table in tables:
        for row in takewhile(
            lambda row: next(filter(None, row)).page == page, reversed(table.rows)
        ):
            yield from words_in_cells([row])


def _sequel(table: Table, before: Leaf, leaf: Leaf) -> Part | None:
    """The part that continues a table. It can be second, after a running header in columns."""
    last = before.last
    if last is None or before.number + 1 != leaf.number:
        return None
    lowest = EARLIEST_BREAK if len(table.rows) > table.header_rows else LOW_ON_PAGE
    if last.grid.region.rows[-1].y1 < lowest * before.height:
        return None
    for part in leaf.parts[:2]:
        added = part.table.rows[_repeated_rows(table, part.table) :]
        if (
            _same_columns(last, part, leaf.width)
            and not _has_own_header(part, table)
            and _nothing_between(last, before, part, leaf)
            and _is_confirmed(
                [*table.rows[: table.header_rows + LOOKED_AT], *added], table.header_rows, last
            )
        ):
            return part
    return None


def _has_own_header(part: Part, table: Table) -> bool:
    if _repeated_rows(table, part.table):
        return False
    region = part.grid.region
    first = _text([part.table.rows[0][:1]])
    begins_alike = bool(first) and first == _text([table.rows[0][:1]])
    return begins_alike or (region.header > 0 and all(row.bold for row in region.head))


def _is_confirmed(rows: Sequence[list[Cell | None]], header_rows: int, part: Part) -> bool:
    filled = [sum(cell is not None for cell in row) > 1 for row in rows]
    if part.grid.region.framed:
        return len(filled) >= CONFIRMING_ROWS and any(filled)
    # With neither rules nor a header, two lines that line up are too often chance.
    return sum(filled[header_rows:]) >= CONFIRMING_ROWS + (not header_rows)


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


def _nothing_between(last: Part, before: Leaf, first: Part, leaf: Leaf) -> bool:
    """Whether only running text and footnotes part the two."""
    end, start = last.grid.region.rows[-1], first.grid.region.rows[0]
    above = [r for r in leaf.rows if r.y1 < start.y0 and not _is_cut_off(r, start, first)]
    if any(CONTINUED.search(row.text) for row in above):
        return True
    if any(CAPTION.match(row.text) for row in above):
        return False
    below = [row for row in before.rows if row.y0 > end.y1 and row.em > FOOTNOTE_SIZE * end.em]
    return all(_is_running(row, leaf, before) for row in above) and all(
        _is_running(row, before, leaf) for row in below
    )


def _is_cut_off(row: Row, start: Row, part: Part) -> bool:
    """Whether a line just above a part is the end of a cell that the page break cut."""
    return (
        start.y0 - row.y1 < CONTINUATION_GAP * row.em
        and any(
            column.x0 - row.em <= row.x0 and row.x1 <= column.x1 + row.em
            for column in part.grid.columns[1:]
        )
        and not row.bold
        and not CAPTION.match(row.text)
    )


def _is_running(row: Row, leaf: Leaf, other: Leaf) -> bool:
    """Whether a row is a page's header, footer or number, or a speck on a scan."""
    if not MARGIN < row.middle / leaf.height < 1 - MARGIN or PAGE_NUMBER.fullmatch(row.text):
        return True
    return not any(map(str.isalnum, row.text)) or any(
        abs(twin.middle - row.middle) < row.em
        and fuzz.ratio(_letters(row), _letters(twin)) >= SAME_HEADER
        for twin in other.rows
    )


def _letters(row: Row) -> str:
    return "".join(filter(str.isalpha, row.text))


def _text(rows: Sequence[list[Cell | None]]) -> str:
    return " ".join(cell.text for row in rows for cell in row if cell).casefold()


def _repeated_rows(table: Table, part: Table) -> int:
    """How many rows at the top of a part repeat the table's header."""
    if not table.header_rows:
        return int(_text(table.rows[:1]) == _text(part.rows[:1]))
    header = _text(table.rows[: table.header_rows])
    for count in (table.header_rows, part.header_rows):
        top = _text(part.rows[:count])
        if fuzz.ratio(header, top) >= SAME_HEADER and _digits(header) == _digits(top):
            return count
    return 0


def _digits(text: str) -> list[str]:
    return re.findall(r"\d{2,}", text)


def _extend(table: Table, part: Table) -> list[int]:
    """Append a part's rows, and return the words of the header that it repeats."""
    count = _repeated_rows(table, part)
    repeated = words_in_cells(part.rows[:count])
    table.header_rows = table.header_rows or count
    table.pages += part.pages
    table.rows = [*table.rows, *part.rows[count:]]
    table.orphans += part.orphans + [Orphan(part.pages[0], word, REPEATED) for word in repeated]
    return repeated
