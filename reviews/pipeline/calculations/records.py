"""What is taken from a file for calculations, and the working that comes of it.

These are stored as JSON, so a new field needs a default.
"""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from documents.reading.model import Box
from reviews.pipeline.evidence import Citation, Record

MOST_CELLS_CITED = 60  # Of one column. Its range of cells names the rest.


class CitedFigure(Record):
    value: float
    citation: Citation


class Column(Record):
    """The cells of one column, for each row of data. Lists, since a table can be long."""

    heading: Citation
    guessed: bool = False  # Its heading is only close to the name that the rule gives it.
    texts: list[str]
    numbers: list[float | None]  # In the field's unit.
    words: list[list[int]]
    left: float
    right: float
    letter: str = ""  # On a sheet.
    total: CitedFigure | None = None  # As the table itself gives it.


class RowPlace(NamedTuple):
    page: int
    number: int  # On the sheet, or else among the table's rows.
    top: float
    bottom: float


class DataTable(Record):
    """Those columns of a table that the checklist's rules name, without totals and filler."""

    heading: Citation
    columns: dict[str, Column]
    rows: list[RowPlace]
    rows_left_out: int = 0

    def cite_row(self, row: int, names: Iterable[str]) -> Citation:
        filled = [self.columns[name] for name in names if self.columns[name].words[row]]
        cells = [(column, row) for column in sorted(filled, key=lambda column: column.left)]
        return self._cite(cells) if cells else self.heading

    def cite_column(self, name: str) -> Citation:
        column = self.columns[name]
        filled = [row for row, words in enumerate(column.words) if words]
        page = self.rows[filled[0]].page
        shown = [row for row in filled[:MOST_CELLS_CITED] if self.rows[row].page == page]
        cited = self._cite([(column, row) for row in shown])
        cells = self._range([(column, filled[0]), (column, filled[-1])])
        return cited.model_copy(update={"boxes": [Box.around(cited.boxes)], "cells": cells})

    def _cite(self, cells: list[tuple[Column, int]]) -> Citation:
        rows = self.rows
        place = {
            "page": rows[cells[0][1]].page,
            "cells": self._range(cells),
            "words": [word for column, row in cells for word in column.words[row]],
            "boxes": [Box(c.left, rows[row].top, c.right, rows[row].bottom) for c, row in cells],
            "quote": " ".join(column.texts[row] for column, row in cells),
            "headers": list(dict.fromkeys(column.heading.quote for column, _ in cells)),
        }
        return self.heading.model_copy(update=place)

    def _range(self, cells: list[tuple[Column, int]]) -> str:
        ends = (cells[0], cells[-1])
        names = (f"{column.letter}{self.rows[row].number}" for column, row in ends if column.letter)
        return ":".join(dict.fromkeys(names))


class YearSpan(NamedTuple):
    """Words of a table that stand in the row, or under the heading, of one year."""

    page: int
    words: list[int]
    year: int


class PeriodClues(Record):
    """What in a file tells which monitoring period it is of."""

    stated_end: date | None = None  # Of the period that it says it reports on.
    stated_as: str = ""  # "2024", or both dates.
    dates: list[date] = []
    figures: list[str] = []  # Ids and long numbers, which files of one period share.
    year_spans: list[YearSpan] = []


class Measurements(Record):
    """Taken from a file by Assay itself, whichever engine reads its words."""

    tables: list[DataTable] = []
    clues: PeriodClues = PeriodClues()


class Period(Record):
    """The monitoring period that a file is of."""

    label: str
    year: int | None = None
    back: int  # 0 for the period that is claimed, 1 for the one before, and so on.
    reason: str


class ApprovedPeriod(Record):
    """The project's last approved issuance, as it was sealed."""

    review_id: str
    label: str
    year: int | None = None
    values: dict[str, float | str]  # By field.
    reports: list[str]  # Their SHA-256.


class Input(Record):
    name: str
    shown: str  # With its unit.
    place: str
    citations: list[Citation] = []  # None for a figure from an earlier review.
    corrected: bool = False
    of_table: bool = False


class RowFault(Record):
    row: str  # Its key, or else its number.
    problem: str
    citations: list[Citation]


class Calculation(Record):
    """One check by arithmetic, with all that is needed to redo it by hand."""

    formula: str
    holds: bool | None  # None where it could not be done.
    subject: str = ""  # The table or the period that it is of.
    inputs: list[Input] = []
    stated: str = ""
    result: str = ""
    difference: str = ""
    note: str = ""
    rows_checked: int = 0
    rows_left_out: int = 0  # Totals and filler.
    fault_count: int = 0
    faults: list[RowFault] = []  # The first of them.

    @property
    def citations(self) -> list[Citation]:
        parts: list[Input | RowFault] = [*self.inputs, *self.faults]
        return [citation for part in parts for citation in part.citations]
