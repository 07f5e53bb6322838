"""Tells a table's headings and rows of data from its titles, totals and filler."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from checklists.languages import fold, words_of
from documents.reading.model import Cell, Table

Row = list[Cell | None]

MOST_HEADER_ROWS = 5
ROWS_SAMPLED = 200  # Enough to tell what a column holds.
SUM_ROUNDING = 0.002  # A printed total of rounded rows differs from their sum by less.

_FIGURE = re.compile(r"([-−+(]?) ?[£$€]?(\d[\d.,'’\u00a0\u202f ]*|\.\d+)([eE][-+]?\d+)? ?%?\)?")
_TRAILING_MINUS = re.compile(r"\A([\d.,]+)[-−]\Z")  # As accounting systems write it.
_GROUPED = {
    False: re.compile(r"(?:\d*|\d{1,3}(?:,\d{2,3})*,\d{3}|\d{1,3}(?: \d{3})+)(?:\.\d+)?"),
    True: re.compile(r"(?:\d+|\d{1,3}(?:[. ]\d{3})+)(?:,\d+)?"),
}
_SPACES = str.maketrans("'’\u00a0\u202f", "    ")


def number_in(text: str, *, decimal_comma: bool) -> float | None:
    """The figure that a cell holds, if it holds that alone. "<0.1" is no figure."""
    if not (found := _FIGURE.fullmatch(_TRAILING_MINUS.sub(r"-\1", text))):
        return None
    digits = found[2].translate(_SPACES).strip()
    if not _GROUPED[decimal_comma].fullmatch(digits):
        return None
    grouping, mark = (".", ",") if decimal_comma else (",", ".")
    value = float(
        digits.replace(grouping, "").replace(" ", "").replace(mark, ".") + (found[3] or "")
    )
    if not math.isfinite(value):
        return None
    return value if found[1] in ("", "+") else -value


@dataclass(frozen=True)
class TableRows:
    headings: list[list[Cell]]  # For each column, from the top down.
    data: list[Row]
    totals: list[Row]
    left_out: int
    decimal_comma: bool

    def number(self, cell: Cell | None) -> float | None:
        return number_in(cell.text, decimal_comma=self.decimal_comma) if cell else None


def rows_of(table: Table) -> TableRows:
    rows = list(table.rows)
    comma = _uses_decimal_comma(rows[:ROWS_SAMPLED])
    header, first = _header(rows, table.header_rows, comma)
    headings = [
        [cell for row in header if (cell := row[at]) and cell.text.strip("-–—")]
        for at in range(len(rows[0]))
    ]
    data, totals = _data_and_totals(rows[first:], [_texts(row) for row in header], comma)
    return TableRows(headings, data, totals, len(rows) - first - len(data), comma)


def _texts(row: Row) -> tuple[str, ...]:
    return tuple(cell.text if cell else "" for cell in row)


def _filled(row: Row) -> list[Cell]:
    return [cell for cell in row if cell and cell.text]


def _uses_decimal_comma(rows: Sequence[Row]) -> bool:
    """Whichever way reads more of the cells as figures."""
    texts = [cell.text for row in rows for cell in _filled(row)]
    read = [
        sum(number_in(text, decimal_comma=comma) is not None for text in texts)
        for comma in (False, True)
    ]
    return read[True] > read[False]


def _header(rows: list[Row], marked: int, comma: bool) -> tuple[list[Row], int]:
    """The rows of headings and units, without titles, and where the body begins."""

    def figures(row: Row) -> int:
        return sum(number_in(c.text, decimal_comma=comma) is not None for c in _filled(row))

    counts = sorted(count for row in rows[marked:ROWS_SAMPLED] if (count := figures(row)))
    usual = counts[len(counts) * 3 // 4] if counts else 0
    top = range(marked, min(len(rows), marked + MOST_HEADER_ROWS))
    first = next((at for at in top if 2 * figures(rows[at]) > usual), marked) if usual else marked
    if marked:
        # Only units are added to a marked header: a row of words can be data that lacks figures.
        is_units = first > marked and not rows[marked][0] and not figures(rows[marked])
        first = marked + is_units
    above = rows[: max(first, 1)]
    widest = max(len(_filled(row)) for row in above)
    start = next(at for at, row in enumerate(above) if len(_filled(row)) == widest)
    # A row of units can be the widest, so a row above it stays if it heads single columns.
    while start and not figures(above[start - 1]) and len(_filled(above[start - 1])) > 1:
        start -= 1
    return above[start:], len(above)


def _data_and_totals(
    body: list[Row], header: list[tuple[str, ...]], comma: bool
) -> tuple[list[Row], list[Row]]:
    total = re.compile(rf"^\W*{words_of('', 'totals')}\b|\b{words_of('', 'totals')}\W*$")
    full = max((len(_filled(row)) for row in body), default=0)
    sparse = Counter(_texts(row) for row in body if 2 * len(_filled(row)) <= full)
    data: list[Row] = []
    totals: list[Row] = []
    under_totals = False
    for row in body:
        cells, texts = _filled(row), _texts(row)
        if not cells or texts in header:
            continue
        is_total = total.search(fold(cells[0].text)) is not None
        if len(cells) == 1 and full > 2:
            # A line across the table heads what follows. A lone figure is filler.
            if cells[0].span > 1 or is_total:
                under_totals = is_total
            if cells[0].span > 1 or is_total or sparse[texts] > 1 or len(cells[0].text) < 3:
                continue
        if is_total or under_totals:
            totals.append(row)
        elif texts[0] or sparse[texts] < 2:
            data.append(row)
    if len(data) > 2 and _is_unlabelled_total(data[-1], data[:-1], comma):
        totals.append(data.pop())
    return data, totals


def _is_unlabelled_total(last: Row, above: list[Row], comma: bool) -> bool:
    def number(cell: Cell | None) -> float:
        return (cell and number_in(cell.text, decimal_comma=comma)) or 0

    label = next(at for at, text in enumerate(_texts(above[0])) if text)
    return not _texts(last)[label] and any(
        math.isclose(
            number(cell), math.fsum(number(row[at]) for row in above), rel_tol=SUM_ROUNDING
        )
        for at, cell in enumerate(last)
        if number(cell)
    )
