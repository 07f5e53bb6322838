"""The years that a document speaks for. In a table, a year counts only if it has entries."""

import re
from collections import defaultdict
from collections.abc import Iterator

from checklists.spec.kinds import DocumentKind, Kind
from documents.reading.model import Form, Page, Reading, Table
from reviews.pipeline.text.patterns import any_case
from reviews.pipeline.values.dates import find_dates
from reviews.pipeline.values.mentions import Conventions

_YEAR = r"(?<![\d,:])(?<!\b0\.)((?:19[5-9]|20[0-4])\d)(?!\d|[.,]\d{1,3}\b(?!\.))"
_RANGE = re.compile(rf"{_YEAR}(?: ?(?:[-–—]|to) ?{_YEAR})?")
# A base map's copyright is older than what was drawn on it.
_COPYRIGHT = re.compile(r"\b(?:copyright|database rights?)\b\D{0,30}\d{4}", re.IGNORECASE)
_CELL = re.compile(r"([A-Z]+)(\d+)")
_WHEN = any_case(r"\s*(?:(?:harvest|crop(?:ping)?) )?(?:year|season|date)")
_NO_ENTRY = any_case(r"\W*(?:n/?a|tb[acd]|unknown|no (?:data|records?)|not (?:known|recorded))?\W*")
ENTRIES_IN_A_ROW = 3  # A year, a field, and what was done there.
ROWS_UNDER_A_YEAR = 2  # The first can be a second line of headings.
ROWS_LOOKED_AT = 50

Row = dict[int, str]  # The filled cells, by column.


def years_covered(reading: Reading, kind: Kind) -> list[int]:
    if kind is DocumentKind.RECORDS and reading.pages[0].form is not Form.SHEET:
        tables = [_filled(table) for table in reading.tables]
        # Where the years head the tables and stand in none of them, the text must do.
        if any(_named(text) for rows in tables for row in rows for text in row.values()):
            return sorted({year for rows in tables for year in _with_entries("", rows)})
    years: set[int] = set()
    for page in reading.pages:
        rows = _rows(page) if page.form is Form.SHEET else []
        years.update(_with_entries(page.label, rows) if rows else _named(page.text))
    return sorted(years)


def _named(text: str) -> set[int]:
    found = _RANGE.findall(_COPYRIGHT.sub("", text))
    ranges = (range(int(first), int(last or first) + 1) for first, last in found)
    return {year for each in ranges for year in each}


def _filled(table: Table) -> list[Row]:
    return [
        {column: cell.text for column, cell in enumerate(row) if cell and cell.text}
        for row in table.rows
    ]


def _rows(page: Page) -> list[Row]:
    rows: dict[int, Row] = defaultdict(lambda: defaultdict(str))
    for word in page.words:
        if cell := _CELL.fullmatch(word.cell):
            rows[int(cell[2])][int(cell[1], 36)] += f" {word.text}"
    return [rows[number] for number in sorted(rows)]


def _with_entries(label: str, rows: list[Row]) -> Iterator[int]:
    rows = [{c: text for c, text in row.items() if not _NO_ENTRY.fullmatch(text)} for row in rows]
    full = [len(row) >= ENTRIES_IN_A_ROW for row in rows]
    when: int | None = None  # The column that dates each row, once a header has named one.
    if sum(full) >= ROWS_UNDER_A_YEAR:
        yield from _named(label)
    for index, row in enumerate(rows):
        dated = {column: years for column, text in row.items() if (years := _named(text))}
        if full[index] and not dated and (named := _column_of_dates(row)) is not None:
            when = named
        elif when is not None and full[index] and (years := _in_cell(row.get(when, ""))):
            yield from years
        elif len(dated) > 1:
            yield from _over_filled_columns(dated, rows[index + 1 : index + ROWS_LOOKED_AT])
        elif len(row) == 1:  # The title of a block of rows. A range there is only a promise.
            heads_rows = (
                full[index + 1 : index + 1 + ROWS_UNDER_A_YEAR] == [True] * ROWS_UNDER_A_YEAR
            )
            yield from (min(years) for years in dated.values() if heads_rows and len(years) == 1)
        elif full[index]:
            yield from (year for years in dated.values() for year in years)


def _column_of_dates(header: Row) -> int | None:
    return next((column for column, text in header.items() if _WHEN.fullmatch(text)), None)


def _in_cell(text: str) -> set[int]:
    """Under such a heading, 2021.0 and 15/08/21 name a year too."""
    days = (day for day in find_dates(text, Conventions()) if not day.refusal)
    return _named(text.removesuffix(".0")) or {int(str(day.value)[:4]) for day in days}


def _over_filled_columns(dated: dict[int, set[int]], below: list[Row]) -> Iterator[int]:
    """A year heads the columns from its own up to the next year's."""
    starts = sorted(dated)
    for start, end in zip(starts, [*starts[1:], float("inf")], strict=True):
        filled = sum(any(start <= column < end for column in row) for row in below)
        if below and filled >= min(ROWS_UNDER_A_YEAR, len(below)):
            yield from dated[start]
