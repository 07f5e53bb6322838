"""From a sheet's filled cells to a page of words, with its titles and tables."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby

from documents.reading import codec, limits
from documents.reading.detect import Format
from documents.reading.formats.headers import Label, count_header_rows, is_labels
from documents.reading.formats.runs import Run, as_shown, plainly_written
from documents.reading.model import (
    Annotation,
    AnnotationKind,
    Block,
    Box,
    Cell,
    Form,
    HiddenText,
    Method,
    Page,
    Reading,
    Role,
    Table,
    UnreadableFile,
    Word,
)

# In points.
_ROW_HEIGHT, _TYPE_SIZE, _LETTER_WIDTH, _PADDING, _WIDEST_COLUMN = 16.0, 11.0, 5.5, 3.0, 400.0
_LONGEST_TITLE = 100  # Characters.
_ROWS_THAT_TELL = 1_000  # Whether a table has a header.

MOST_COLUMNS, MOST_ROWS = 16_384, 1_048_576  # As in Excel.

NO_STORED_VALUE = "a formula with no stored value"
HIDDEN_ROW, HIDDEN_COLUMN = "a hidden row", "a hidden column"
SHOWS_NOTHING = "formatted to show nothing"


@dataclass(slots=True)
class SheetCell:
    row: int  # From 1, like the column.
    column: int
    text: str
    bold: bool = False
    italic: bool = False
    span: int = 1  # Columns that it is merged across.
    set_aside: str = ""  # Why it is not evidence, if it is not.
    stored: str = ""  # Its text unrounded, where its format rounds it.

    @property
    def name(self) -> str:
        letters, column = "", self.column
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row}"


@dataclass(slots=True)
class Sheet:
    name: str
    cells: list[SheetCell] = field(default_factory=list)
    visible: bool = True
    comments: list[tuple[int, int, Annotation]] = field(default_factory=list)  # Row and column.

    def add(
        self, row: int, column: int, runs: Iterable[Run], *, stored: str = "", span: int = 1
    ) -> None:
        """A cell of styled text. What is struck out or unseen in it is set aside."""
        shown, hidden = as_shown(runs)
        if looks := [style for text, style in shown if text.strip()]:
            bold, italic = all(look.bold for look in looks), all(look.italic for look in looks)
            text = "".join(run.text for run in shown)
            self.cells.append(SheetCell(row, column, text, bold, italic, span, stored=stored))
        self.cells += [SheetCell(row, column, h.text, set_aside=h.reason) for h in hidden]

    def comment(self, row: int, column: int, text: str, author: str = "") -> None:
        if text := " ".join(text.split()):
            self.comments.append(
                (row, column, Annotation(AnnotationKind.NOTE, text, author=author))
            )

    def hide(self, rows: Container[int], columns: Container[int]) -> None:
        for cell in self.cells:
            if cell.row in rows:
                cell.set_aside = HIDDEN_ROW
            elif all(cell.column + step in columns for step in range(cell.span)):
                cell.set_aside = HIDDEN_COLUMN


Row = list[SheetCell]


def reading_of(kind: Format, sheets: Sequence[Sheet]) -> Reading:
    limits.refuse_above(limits.MAX_PAGES, len(sheets), "sheets")
    limits.refuse_above(limits.MAX_CELLS, sum(len(sheet.cells) for sheet in sheets), "filled cells")
    reading = Reading(kind.value, [])
    for sheet in sheets:
        if sheet.visible:
            _SheetPage(sheet, reading).add()
        else:
            reading.notes.append(f'The sheet "{sheet.name}" is hidden, and is not evidence.')
    if not reading.pages:
        raise UnreadableFile("The workbook has no visible sheet.")
    return reading


class _SheetPage:
    def __init__(self, sheet: Sheet, reading: Reading) -> None:
        self._reading = reading
        self._comments = sheet.comments
        self._commented: dict[tuple[int, int], list[int]] = {c[:2]: [] for c in sheet.comments}
        self._cells = sorted(
            (cell for cell in sheet.cells if cell.text.strip()), key=lambda c: (c.row, c.column)
        )
        shown = [cell for cell in self._cells if not cell.set_aside]
        self._rows = [list(row) for _, row in groupby(shown, lambda cell: cell.row)]
        self._edges = _column_edges(shown)
        self._words = codec.word_writer()
        self._blocks: list[Block] = []
        self._page = Page(
            len(reading.pages) + 1,
            blocks=self._blocks,
            form=Form.SHEET,
            label=sheet.name,
            width=max(self._edges[-1], _WIDEST_COLUMN),
            height=_ROW_HEIGHT * (shown[-1].row if shown else 1),
        )

    def add(self) -> None:
        self._reading.pages.append(self._page)
        for rows in _regions(self._rows):
            if len(rows[0]) == 1:
                self._add_line(rows[0][0])
            else:
                self._add_table(rows)
        self._page.words = self._words.finish()
        self._report_set_aside()
        for row, column, comment in self._comments:
            comment.words = self._commented[row, column]
            self._page.annotations.append(comment)

    def _add_line(self, cell: SheetCell) -> None:
        is_title = cell.bold and len(cell.text) <= _LONGEST_TITLE and not _states_something(cell)
        role = Role.HEADING if is_title else Role.ANSWER
        self._blocks.append(Block(role, self._place(cell).words))

    def _add_table(self, rows: list[Row]) -> None:
        columns = sorted({cell.column for row in rows for cell in row})
        limits.refuse_above(limits.MAX_TABLE_SLOTS, len(columns) * len(rows), "table cells")
        slots = {column: slot for slot, column in enumerate(columns)}
        expected = self._reading.format == Format.CSV
        header_rows = count_header_rows(
            [_labels(row) for row in rows[:_ROWS_THAT_TELL]], expected=expected
        )
        table_rows = codec.row_writer(len(columns))
        for row in rows:
            block = Block(Role.TABLE_ROW, [], None, len(self._reading.tables), len(table_rows))
            placed: list[Cell | None] = [None] * len(columns)
            for cell in row:
                made = placed[slots[cell.column]] = self._place(cell)
                made.span = sum(cell.column + step in slots for step in range(cell.span))
                block.words += made.words
            table_rows.extend([placed])
            self._blocks.append(block)
        self._reading.tables.append(Table([self._page.number], table_rows.finish(), header_rows))

    def _place(self, cell: SheetCell) -> Cell:
        """Add a cell's words to the page, squeezed where they are wider than their column."""
        page, texts, name = self._page, plainly_written(cell.text).split(), cell.name
        text = " ".join(texts)
        left, right = self._edges[cell.column - 1], self._edges[cell.column - 1 + cell.span]
        letter = min(_LETTER_WIDTH, (right - left - 2 * _PADDING) / len(text)) / page.width
        top = (cell.row - 1) * _ROW_HEIGHT
        y0, y1 = (top + _PADDING) / page.height, (top + _PADDING + _TYPE_SIZE) / page.height
        first, x = len(self._words), (left + _PADDING) / page.width
        placed: list[Word] = []
        full = cell.stored.split()
        for word, stored in zip(texts, full if len(full) == len(texts) else texts, strict=True):
            box = Box(x, y0, x + len(word) * letter, y1)
            placed.append(
                Word(
                    word,
                    box,
                    cell.row,
                    _TYPE_SIZE,
                    cell.bold,
                    cell.italic,
                    cell=name,
                    stored="" if stored == word else stored,
                )
            )
            x = box.x1 + letter
        box = Box(left / page.width, y0, right / page.width, y1)
        words = list(range(first, len(self._words.extend(placed))))
        if (cell.row, cell.column) in self._commented:
            self._commented[cell.row, cell.column] = words
        return Cell(text, page.number, box, words)

    def _report_set_aside(self) -> None:
        page = self._page
        by_reason: defaultdict[str, Row] = defaultdict(list)
        for cell in self._cells:
            if cell.set_aside:
                by_reason[cell.set_aside].append(cell)
        for reason, cells in by_reason.items():
            for _, row in groupby(cells, lambda cell: cell.row):
                page.hidden.append(
                    HiddenText("; ".join(f"{c.name}: {c.text.strip()}" for c in row), reason)
                )
        if formulas := by_reason.get(NO_STORED_VALUE):
            note = (
                f'The sheet "{page.label}" has formulas with no stored value ({len(formulas)}, '
                f"from {formulas[0].name}). Open the workbook and save it to store them."
            )
            self._reading.notes.append(note)
            page.reasons.append(note)
            if not page.words:
                page.method = Method.FAILED


def _column_edges(cells: list[SheetCell]) -> list[float]:
    last = max((cell.column + cell.span - 1 for cell in cells), default=0)
    widths = [4 * _PADDING] * last
    for cell in cells:
        wanted = min(len(cell.text) * _LETTER_WIDTH / cell.span + 2 * _PADDING, _WIDEST_COLUMN)
        widths[cell.column - 1] = max(widths[cell.column - 1], wanted)
    return [0.0, *accumulate(widths)]


def _regions(rows: list[Row]) -> Iterator[list[Row]]:
    """Each table, and each lone cell outside one: a title, a note, a paragraph."""
    table: list[Row] = []
    for row in rows:
        if table and _ends(table, row):
            yield table
            table = []
        if table or len(row) > 1:
            table.append(row)
        else:
            yield [row]
    if table:
        yield table


def _ends(table: list[Row], row: Row) -> bool:
    if row[0].row == table[-1][0].row + 1:
        # Labels and their answers often stand directly above a wider table.
        return len(row) > 3 and is_labels(_labels(row)) and _is_preamble(table)
    # After a gap, a table goes on unless a title or another header comes.
    if len(row) == 1 or _is_preamble(table):
        return [cell.column for cell in row] != [cell.column for cell in table[-1]]
    looks_new = row[0].bold or not is_labels(_labels(table[-1])) or len(row) != len(table[-1])
    return looks_new and is_labels(_labels(row)) and len(table) > 1


def _is_preamble(rows: list[Row]) -> bool:
    """Labels, each with its answer beside it. Group titles above a header stand apart."""
    return all(len(row) <= 2 and row[-1].column - row[0].column <= 1 for row in rows)


def _states_something(cell: SheetCell) -> bool:
    """Such as "Area: 82 ha". A heading is never evidence, so this must not become one."""
    return bool(cell.text.partition(":")[2].strip()) or cell.text.endswith(".")


def _labels(row: Row) -> list[Label]:
    return [Label(cell.text.strip(), cell.bold) for cell in row]
