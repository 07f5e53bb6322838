"""Merged cells, which a grid shows by leaving out a rule."""

from itertools import pairwise

from documents.reading.tables.placing import (
    Line,
    Placed,
    Slot,
    add_to_slot,
    columns_within,
    rules_between,
)
from documents.reading.tables.shapes import Grid

TALLEST_CELL = 6  # Rows. A longer column with no rule in it is unruled, not one merged cell.


def ruled_rows(groups: list[list[Line]], grid: Grid) -> list[list[Slot]]:
    """Rows of a grid. The text of a merged cell goes to the cell's first row and column."""
    rows: list[list[Slot]] = []
    tops = [0] * len(grid.columns)  # For each column, the row in which its current cell began.
    ruled = [_ruled_off(upper[-1], lower[0], grid) for upper, lower in pairwise(groups)]
    unruled = {
        column
        for column in range(len(tops))
        if len(groups) > TALLEST_CELL and not any(column in off for off in ruled)
    }
    for index, group in enumerate(groups):
        rows.append([])
        for column in range(len(tops)):
            if index and (column in unruled or not ruled[index - 1] or column in ruled[index - 1]):
                tops[column] = index
        for line in group:
            for item in line.placed:
                first, last = ruled_span(item, line, group, grid)
                if item.phrase.is_figure and any(
                    slot.first == first and slot.phrases[-1].is_figure for slot in rows[tops[first]]
                ):
                    tops[first] = index
                add_to_slot(rows[tops[first]], item.phrase, first, last)
    return [row for row in rows if row]


def _ruled_off(upper: Line, lower: Line, grid: Grid) -> set[int]:
    """The columns in which a rule parts two lines."""
    rules = rules_between(upper, lower, grid)
    middles = [column.middle for column in grid.columns]
    return {i for _, start, end in rules for i, x in enumerate(middles) if start <= x <= end}


def ruled_span(item: Placed, line: Line, group: list[Line], grid: Grid) -> tuple[int, int]:
    """The columns between the rules on each side of a phrase, if it has that cell to itself."""
    if item.first == item.last and item.phrase.is_amount:
        return item.first, item.last
    ruling, middle = grid.region.ruling, item.phrase.middle
    left, right = grid.columns[0].x0, grid.columns[-1].x1
    x0 = max([left] + [rule.at for rule in ruling.down_between(left, middle, line.row.middle)])
    x1 = min([right] + [rule.at for rule in ruling.down_between(middle, right, line.row.middle)])
    within = columns_within(grid.columns, x0, x1)
    if len(within) < 2 or any(
        sum(x0 < other.phrase.middle < x1 for other in each.placed) > 1 for each in group
    ):
        return item.first, item.last
    return within[0], within[-1]
