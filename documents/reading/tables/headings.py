"""A header of several lines joined into headings, where no grid holds them."""

from documents.reading.tables.merged import ruled_span
from documents.reading.tables.placing import Line, Placed, Slot, columns_within, rules_between
from documents.reading.tables.shapes import Grid


def stack_headings(lines: list[Line], grid: Grid) -> list[list[Slot]]:
    """Join a header of several lines: a heading wraps down its columns until they divide."""
    slots: list[tuple[Slot, Line]] = []
    for index, line in enumerate(lines):
        for item in line.placed:
            first, last = _heading_span(item, line, lines[index + 1 :], grid)
            over = [
                n for n, (slot, _) in enumerate(slots) if slot.first <= last and first <= slot.last
            ]
            if over and _wraps(*slots[over[-1]], item, (first, last), line, grid):
                slot = slots[over[-1]][0]
                slot.phrases.append(item.phrase)
                slot.first, slot.last = min(slot.first, first), max(slot.last, last)
                slots[over[-1]] = (slot, line)
            else:
                slots.append((Slot([item.phrase], first, last), line))
    rows: list[list[Slot]] = []  # From the bottom up, so that each column's own heading is last.
    heights = [0] * len(grid.columns)
    for slot, _ in reversed(slots):
        columns = range(slot.first, slot.last + 1)
        height = max(heights[column] for column in columns)
        if height == len(rows):
            rows.append([])
        rows[height].append(slot)
        for column in columns:
            heights[column] = height + 1
    return rows[::-1]


def _wraps(
    slot: Slot, above: Line, item: Placed, span: tuple[int, int], line: Line, grid: Grid
) -> bool:
    if above is line:
        return True
    if any(rule.covers(item.phrase.middle) for rule in rules_between(above, line, grid)):
        return False
    under = [
        other for other in line.placed if other.first <= slot.last and slot.first <= other.last
    ]
    return len(under) == 1 and (
        span == (slot.first, slot.last)
        or abs(item.phrase.middle - slot.phrases[-1].middle) < line.row.em
    )


def _heading_span(item: Placed, line: Line, below: list[Line], grid: Grid) -> tuple[int, int]:
    if not below:
        return item.first, item.last
    if grid.region.framed:
        return ruled_span(item, line, [line], grid)
    columns = _underlined(item, line, below[0], grid) or _centred(item, line, below[0], grid)
    return (columns[0], columns[-1]) if columns else (item.first, item.last)


def _underlined(item: Placed, line: Line, below: Line, grid: Grid) -> list[int]:
    """The columns of the rule under a heading. Headings on one rule share them by nearness."""
    for rule in rules_between(line, below, grid):
        if item.first == 0 or not rule.covers(item.phrase.middle):
            continue
        headings = [other for other in line.placed if rule.covers(other.phrase.middle)]
        return [
            index
            for index in columns_within(grid.columns, rule.start, rule.end)
            if index and _nearest(headings, grid.columns[index].middle) is item
        ]
    return []


def _nearest(headings: list[Placed], x: float) -> Placed:
    return min(headings, key=lambda heading: abs(heading.phrase.middle - x))


def _centred(item: Placed, line: Line, below: Line, grid: Grid) -> list[int]:
    """The two columns on either side of a heading that stands mostly in their gutter."""
    phrase, column = item.phrase, grid.columns[item.first]
    if item.first != item.last or phrase.overlap(*column) >= (phrase.x1 - phrase.x0) / 2:
        return []
    if abs(_nearest(below.placed, phrase.middle).phrase.middle - phrase.middle) < line.row.em:
        return []  # It is the first line of the heading below it.
    beside = item.first + (1 if phrase.middle > column.middle else -1)
    pair = sorted([item.first, beside])
    taken = any(other.first <= beside <= other.last for other in line.placed)
    return [] if taken or pair[0] < 1 or pair[1] >= len(grid.columns) else pair
