"""Stage 2: find the rows that make up each table, and its header."""

from collections.abc import Iterator

from documents.reading.tables.headers import count_header_rows
from documents.reading.tables.ledger import Ledger
from documents.reading.tables.ruling import FULL_WIDTH, Ruling
from documents.reading.tables.shapes import (
    DATA_KINDS,
    HEADER_KINDS,
    Kind,
    Panel,
    Region,
    Row,
    words_of,
)
from documents.reading.tables.wording import CAPTION, NOTE

LOOK_AHEAD = 15  # Rows of section headers and wrapped text after which a table can still go on.
BOILERPLATE_RUN = 3  # Rows of prose that end a table.
WIDEST_GAP = 4.0  # Ems of white that end a table.
CLOSE_GAP = 1.0  # Ems of white within which a lone line above or below a table is part of it.
APART = 1.5  # Ems of white above a row from which it may begin another table.


def find_regions(panels: list[Panel], page: int) -> tuple[list[Region], Ledger]:
    ledger = Ledger("regions", page, [word for panel in panels for word in words_of(panel.rows)])
    regions = []
    for panel in panels:
        runs = [_without_captions(panel)] if panel.framed else list(_runs(panel))
        used = {row for run in runs for row in run}
        for row in panel.rows:
            if row not in used:
                ledger.set_aside(words_of([row]), f"{row.kind} row outside any table")
        regions += [Region(run, panel.ruling, panel.framed) for run in runs if run]
    for region in regions:
        region.header = count_header_rows(region)
        for index, row in enumerate(region.head):
            row.kind = Kind.SUBHEADER if index else Kind.HEADER
    regions.sort(key=lambda region: (region.rows[0].y0, region.x0))
    ledger.close(word for region in regions for word in words_of(region.rows))
    return regions, ledger


def _without_captions(panel: Panel) -> list[Row]:
    """The rows of a grid, less a title or notes that are drawn inside its frame."""
    rows = panel.rows
    x0, x1 = min(row.x0 for row in rows), max(row.x1 for row in rows)
    divided = [i for i, row in enumerate(rows) if panel.ruling.down_between(x0, x1, row.middle)]
    if not divided:
        return []
    start, stop = divided[0], divided[-1] + 1
    if not any(CAPTION.match(row.text) for row in rows[:start]):
        start = 0
    if not any(NOTE.match(row.text) or row.text[0] in "*†" for row in rows[stop:]):
        stop = len(rows)
    if stop - start > 2 and _is_title(rows[start], rows[start + 1 : stop]):
        start += 1
    return rows[start:stop]


def _is_title(row: Row, below: list[Row]) -> bool:
    """Whether a grid's first row states a figure of its own, above the real header."""
    return (
        row.has_amounts
        and below[0].kind in HEADER_KINDS
        and len(row.phrases) < max(len(other.phrases) for other in below) / 2
        and not row.phrases[0].is_figure
        and not row.phrases[-2].is_figure
    )


def _runs(panel: Panel) -> Iterator[list[Row]]:
    """Tables without a grid. Each grows from a divided row, down and then up."""
    rows = panel.rows
    floor = index = 0
    while index < len(rows):
        if not _is_divided(rows[index]):
            index += 1
            continue
        stop = _last_divided(rows, index) + 1
        core = rows[index:stop]
        start = index
        while start > floor and _heads(rows[start - 1], rows[start], core, panel.ruling):
            start -= 1
        while stop < len(rows) and _trails(rows[stop], rows[stop - 1], core, panel.ruling):
            stop += 1
        if len(core) > 1 or core[0].kind in HEADER_KINDS or core[0].kind in DATA_KINDS:
            yield rows[start:stop]
            floor = stop
        index = stop


def _is_divided(row: Row) -> bool:
    return row.likelihood > 0 and row.kind is not Kind.BOILERPLATE


def _last_divided(rows: list[Row], first: int) -> int:
    last, prose = first, 0
    data = [rows[first]] if rows[first].kind in DATA_KINDS else []
    for index in range(first + 1, len(rows)):
        row = rows[index]
        if index - last > LOOK_AHEAD or row.y0 - rows[index - 1].y1 > WIDEST_GAP * row.em:
            break
        if CAPTION.match(row.text) or NOTE.match(row.text):
            break
        if not _is_divided(row):
            prose += _is_prose(row, data[-1] if data else rows[last])
            if prose >= (BOILERPLATE_RUN if len(data) > 1 else 1):
                break
            continue
        if _starts_anew(row, rows[index - 1], data, after_prose=prose > 0):
            break
        if not data and row.y0 - rows[last].y1 > 2 * WIDEST_GAP * row.em:
            break
        last, prose = index, 0
        if row.kind in DATA_KINDS:
            data.append(row)
    return last


def _is_prose(row: Row, model: Row) -> bool:
    """Whether a line starts in the first column and runs on under the second."""
    second = model.phrases[1]
    return row.x0 < model.phrases[0].x1 and row.x1 > second.x0 + row.em and not _is_label(row)


def _is_label(row: Row) -> bool:
    return row.kind is Kind.SECTION_HEADER and row.bold


def _starts_anew(row: Row, above: Row, data: list[Row], *, after_prose: bool) -> bool:
    """Whether a divided row is a new header, or has other columns than the data so far."""
    if not data:
        return False
    model = max(data[-3:], key=lambda other: len(other.phrases))
    clashes = max(_straddles(row, model), _straddles(model, row))
    apart = row.y0 - above.y1 > APART * row.em or above.kind is Kind.SECTION_HEADER
    if after_prose:
        return clashes > 0 or row.kind not in DATA_KINDS or row.has_amounts != model.has_amounts
    if not apart or (len(data) < 2 and not clashes):
        return False
    if row.kind in HEADER_KINDS and not model.bold:
        return True
    return clashes > 0 and (row.kind not in DATA_KINDS or not model.has_amounts)


def _straddles(row: Row, other: Row) -> int:
    """How many phrases of a row lie over two or more of the other's."""
    return sum(
        sum(phrase.overlap(under.x0, under.x1) > 0 for under in other.phrases) > 1
        for phrase in row.phrases
    )


def _ruled_off(upper: Row, lower: Row, core: list[Row], ruling: Ruling) -> bool:
    x0, x1 = min(row.x0 for row in core), max(row.x1 for row in core)
    return any(
        min(rule.end, x1) - max(rule.start, x0) >= FULL_WIDTH * (x1 - x0)
        for rule in ruling.across_between(upper.middle, lower.middle)
    )


def _heads(row: Row, below: Row, core: list[Row], ruling: Ruling) -> bool:
    """Whether a lone line above a table is a heading over some of its columns."""
    if CAPTION.match(row.text) or _ruled_off(row, below, core, ruling):
        return False
    model = max(core, key=lambda other: len(other.phrases))
    if below.y0 - row.y1 > CLOSE_GAP * row.em or row.x1 > max(r.x1 for r in core) + 2 * row.em:
        return False
    return row.x0 > model.phrases[0].x1 or (
        row.x1 < model.phrases[1].x0 and below.y0 - row.y1 < CLOSE_GAP * row.em / 10
    )


def _trails(row: Row, above: Row, core: list[Row], ruling: Ruling) -> bool:
    """Whether a lone line below a table is the wrapped end of its last row."""
    return (
        row.kind is Kind.CONTINUATION
        and row.y0 - above.y1 < CLOSE_GAP * row.em / 2
        and not _straddles(row, core[-1])
        and not _ruled_off(above, row, core, ruling)
    )
