"""Stage 3: find each region's columns, from its rules and from the white between its cells."""

from collections.abc import Sequence
from itertools import pairwise

from documents.reading.tables.ledger import Ledger
from documents.reading.tables.lookalikes import why_not_a_table
from documents.reading.tables.shapes import Column, Grid, Kind, Phrase, Region, words_of

REFINED_LIKELIHOOD = 0.3  # An unknown row with this score is data if it fits the columns.
GUTTER_CROSSINGS = 0.2  # The share of a column's cells that may run over into the next.
LONE_CELL_ROWS = 8  # In a table this long, one phrase with no heading makes no column.
NARROWEST_EMPTY = 14.0  # Points. A narrower empty strip between rules is a cell's padding.


def find_columns(
    regions: list[Region], page: int, previous: Sequence[Column] = ()
) -> tuple[list[Grid], Ledger]:
    """`previous` holds the columns of a table that the first region may continue."""
    ledger = Ledger("columns", page, [word for region in regions for word in words_of(region.rows)])
    grids = []
    for region in regions:
        columns = _ruled_columns(region) if region.framed else _open_columns(region)
        if region is regions[0] and not region.framed:
            columns = _adjusted(previous, columns)
        grid = Grid(region, columns)
        _refine_rows(grid)
        if reason := why_not_a_table(grid):
            ledger.set_aside(words_of(region.rows), reason)
        else:
            grids.append(grid)
    ledger.close(word for grid in grids for word in words_of(grid.region.rows))
    return grids, ledger


def _open_columns(region: Region) -> list[Column]:
    rows = [row for row in region.body if len(row.phrases) > 1] or region.rows
    columns = _stacks([phrase for row in rows for phrase in row.phrases])
    columns = _merge_alternating(columns, [row.phrases for row in region.rows])
    if len(rows) >= LONE_CELL_ROWS:
        columns = [column for column in columns if _support(column, region) > 1]
    # A column with nothing in it shows only by its heading.
    for row in region.head:
        if len(row.phrases) > len(columns):
            columns += [
                Column(phrase.x0, phrase.x1)
                for phrase in row.phrases
                if all(phrase.overlap(*column) < 0 for column in columns)
            ][: len(row.phrases) - len(columns)]
    return sorted(columns)


def _support(column: Column, region: Region) -> int:
    return sum(column.x0 <= p.middle <= column.x1 for row in region.rows for p in row.phrases)


def _stacks(phrases: list[Phrase]) -> list[Column]:
    """Stretches where phrases stand over one another, parted where few or none do."""
    edges = sorted([(p.x0, 1) for p in phrases] + [(p.x1, -1) for p in phrases])
    columns: list[Column] = []
    depth = peak = 0
    start: float | None = None
    trough = 0
    for x, step in edges:
        depth += step
        if start is None:
            trough = min(trough, depth)
            if step > 0 and trough <= GUTTER_CROSSINGS * depth:
                start, peak = x, depth
            elif depth == 0 and columns and peak:
                # What ran over ended short of the next column, so it widens its own.
                columns[-1] = Column(columns[-1].x0, x)
        else:
            peak = max(peak, depth)
            if depth <= GUTTER_CROSSINGS * peak and step < 0:
                columns.append(Column(start, x))
                start, trough = None, depth
    return columns


def _merge_alternating(columns: list[Column], rows: list[list[Phrase]]) -> list[Column]:
    """Join neighbours that no row fills both of: one column, aligned in two ways."""
    merged = columns[:1]
    for column in columns[1:]:
        left = merged[-1]
        if any(_fills_both(phrases, left, column) for phrases in rows):
            merged.append(column)
        else:
            merged[-1] = Column(left.x0, column.x1)
    return merged


def _fills_both(phrases: list[Phrase], left: Column, right: Column) -> bool:
    in_left = next((phrase for phrase in phrases if phrase.overlap(*left) > 0), None)
    return in_left is not None and any(
        phrase is not in_left and phrase.overlap(*right) > 0 for phrase in phrases
    )


def _ruled_columns(region: Region) -> list[Column]:
    box = region.ruling.box
    top, bottom = region.rows[0].y0, region.rows[-1].y1
    lengths = {box.x0: bottom - top, box.x1: bottom - top}
    for rule in region.ruling.down:
        if any(rule.covers(row.middle) for row in region.rows):
            lengths[rule.at] = lengths.get(rule.at, 0) + rule.end - rule.start
    middles = [phrase.middle for row in region.rows for phrase in row.phrases]
    edges: list[float] = []
    for x in sorted(lengths):
        padding = (
            edges
            and x - edges[-1] < NARROWEST_EMPTY
            and not any(edges[-1] < middle < x for middle in middles)
        )
        if not padding:
            edges.append(x)
        elif lengths[x] > lengths[edges[-1]]:
            edges[-1] = x
    return [part for pair in pairwise(edges) for part in _subdivide(Column(*pair), region)]


def _subdivide(column: Column, region: Region) -> list[Column]:
    """Rules may part groups of columns only. Figures side by side show the columns within."""
    rows = [[p for p in row.phrases if column.x0 < p.middle < column.x1] for row in region.body]
    rows = [phrases for phrases in rows if phrases]
    divided = [phrases for phrases in rows if any(phrase.is_figure for phrase in phrases[1:])]
    if len(divided) < max(3, len(rows) / 2):
        return [column]
    stacks = _merge_alternating(_stacks([p for phrases in divided for p in phrases]), rows)
    cuts = [(left.x1 + right.x0) / 2 for left, right in pairwise(stacks)]
    headings = [
        [phrase for phrase in row.phrases if column.x0 < phrase.middle < column.x1]
        for row in region.head
    ]
    if headings and all(len(phrases) < 2 for phrases in headings):
        return [column]  # One heading: a figure and its margin or share are one cell.
    return [Column(*pair) for pair in pairwise([column.x0, *cuts, column.x1])]


def _adjusted(previous: Sequence[Column], found: list[Column]) -> list[Column]:
    """Keep the columns of the page before that this page leaves empty, if the others fit them."""
    if len(found) >= len(previous):
        return found
    columns = list(previous)
    taken = set()
    for column in found:
        under = [i for i, old in enumerate(previous) if old.x0 < column.x1 and column.x0 < old.x1]
        if len(under) != 1 or under[0] in taken:
            return found
        taken.add(under[0])
        columns[under[0]] = column
    return columns


def _refine_rows(grid: Grid) -> None:
    for row in grid.region.body:
        if row.kind is not Kind.UNKNOWN or row.likelihood < REFINED_LIKELIHOOD:
            continue
        if all(sum(p.overlap(*c) > 0 for c in grid.columns) == 1 for p in row.phrases):
            row.kind = Kind.DATA
