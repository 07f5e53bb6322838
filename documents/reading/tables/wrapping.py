"""Printed lines joined into the rows of a table."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from documents.reading.tables.placing import Line, Placed, columns_within
from documents.reading.tables.rows import CONTINUATION_GAP
from documents.reading.tables.ruling import MEETING, Rule
from documents.reading.tables.shapes import Column, Grid, Kind, Phrase
from documents.reading.tables.wording import runs_on

TALLEST_CELL = 6  # Rows. A longer column with no rule in it is unruled, not one merged cell.
WRAP_GAP = 0.8  # Ems of white. Lines of one cell stand closer.
INTERLEAVED = -0.1  # Ems of white. Lines that overlap so are in different cells of one row.
ROWS_ARE_RULED = 0.5  # With a rule for this share of the likely rows, rules alone part the rows.


@dataclass(slots=True)
class Slot:
    """The phrases of one cell, in reading order."""

    phrases: list[Phrase]
    first: int
    last: int


def join_lines(head: list[Line], body: list[Line], grid: Grid) -> tuple[list[list[Slot]], int]:
    """The table's rows, and how many of them are its header."""
    header = (
        _ruled_rows(_bands(head, grid), grid)
        if _has_ruled_header(head, grid)
        else _stack(head, grid)
    )
    bands = _bands(body, grid)
    likely = sum(len(_unwrap(band, grid)) for band in bands)
    ruled = len(bands) >= max(3, ROWS_ARE_RULED * likely) or (
        grid.region.framed and not _is_open_body(bands, grid)
    )
    groups = []
    for band in bands:
        whole = ruled and not _holds_several_rows(band, grid, few_rules=len(bands) <= 3)
        groups += [band] if whole else _unwrap(band, grid)
    rows = _ruled_rows(groups, grid) if grid.region.framed else [_slots(g) for g in groups]
    return header + rows, len(header)


def _is_open_body(bands: list[list[Line]], grid: Grid) -> bool:
    """Whether a grid rules off only its header: its body is one band of rows with many cells."""
    return len(bands) == 1 and grid.region.header > 0 and len(_unwrap(bands[0], grid)) > 3


def _has_ruled_header(head: list[Line], grid: Grid) -> bool:
    """Whether each heading has a ruled cell to itself."""
    ruling = grid.region.ruling
    return grid.region.framed and all(
        ruling.down_between(left.phrase.middle, right.phrase.middle, line.row.middle)
        or left.first == right.first
        for line in head
        for left, right in pairwise(line.placed)
    )


def _rules_between(upper: Line, lower: Line, grid: Grid) -> list[Rule]:
    return grid.region.ruling.across_between(upper.row.middle, lower.row.middle)


def _crosses(rule: Rule, column: Column) -> bool:
    return rule.start <= column.x0 + MEETING and rule.end >= column.x1 - MEETING


def _bands(lines: list[Line], grid: Grid) -> list[list[Line]]:
    """Lines with no rule between them. An underline stops short of its column's edges."""
    bands = [[line] for line in lines[:1]]
    for upper, lower in pairwise(lines):
        rules = _rules_between(upper, lower, grid)
        crossed = sum(any(_crosses(rule, column) for rule in rules) for column in grid.columns)
        if crossed >= (1 if grid.region.framed else 2):
            bands.append([lower])
        else:
            bands[-1].append(lower)
    return bands


def _holds_several_rows(band: list[Line], grid: Grid, *, few_rules: bool) -> bool:
    """Whether several lines between two rules each have a label and amounts of their own."""
    labelled = [line for line in band if line.placed[0].first == 0]
    if not grid.region.framed and len({line.placed[0].phrase.bold for line in labelled}) > 1:
        return True
    amounts = Counter(
        item.first
        for line in band
        for item in line.placed
        if item.phrase.is_amount and item.first > line.placed[0].first
    )
    stacked = [count for count in amounts.values() if count > 1]
    return sum(stacked) >= (2 if few_rules else 3)


def _unwrap(lines: list[Line], grid: Grid) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, grid):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _continues(group: list[Line], line: Line, grid: Grid) -> bool:
    """Whether a line belongs to the row above it, with no rule to tell."""
    gap = (line.row.y0 - group[-1].row.y1) / line.row.em
    above = {item.first: item for earlier in group for item in earlier.placed}
    pairs = [(above[item.first], item) for item in line.placed if item.first in above]
    if gap >= CONTINUATION_GAP or any(a.phrase.is_figure and b.phrase.is_figure for a, b in pairs):
        return False
    if gap < INTERLEAVED and not any(upper in group[-1].placed for upper, _ in pairs):
        return True  # Cells of one row, centred on different numbers of lines.
    if any(item.last > item.first for item in line.placed) and not any(
        upper.last > upper.first for upper, _ in pairs
    ):
        return False
    if line.placed[0].first == 0:
        return 0 in above and gap <= WRAP_GAP and _label_wraps(pairs, line, grid)
    if not pairs:
        return gap < WRAP_GAP
    return len(above) > 1 and not any(item.phrase.is_amount for item in line.placed)


def _label_wraps(pairs: list[tuple[Placed, Placed]], line: Line, grid: Grid) -> bool:
    """Whether a line with text in the first column still continues the cells above it."""
    upper, lower = pairs[0][0].phrase, pairs[0][1].phrase
    if upper.bold != lower.bold or upper.text.endswith(":") or lower.is_figure:
        return False
    if len(pairs) == 1:
        return runs_on(upper.text, lower.text) or (
            line.row.kind is Kind.CONTINUATION and _was_full(upper, lower, grid.columns[0])
        )
    return not line.row.has_amounts and any(
        runs_on(a.phrase.text, b.phrase.text)
        and _was_full(a.phrase, b.phrase, grid.columns[a.first])
        for a, b in pairs
    )


def _was_full(upper: Phrase, lower: Phrase, column: Column) -> bool:
    """Whether a line ended because the next word had no room."""
    word = lower.tokens[0]
    return (
        len(upper.tokens) > 2
        and upper.x1 + word.x1 - word.x0 + word.em / 4 > column.x1
        and lower.x0 >= upper.x0 - 1
    )


def _slots(lines: list[Line]) -> list[Slot]:
    slots: list[Slot] = []
    for line in lines:
        for item in line.placed:
            _add(slots, item.phrase, item.first, item.last)
    return slots


def _add(slots: list[Slot], phrase: Phrase, first: int, last: int) -> Slot:
    for slot in slots:
        if slot.first == first:
            slot.phrases.append(phrase)
            slot.last = max(slot.last, last)
            return slot
    slots.append(Slot([phrase], first, last))
    return slots[-1]


def _ruled_rows(groups: list[list[Line]], grid: Grid) -> list[list[Slot]]:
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
                first, last = _ruled_span(item, line, group, grid)
                if item.phrase.is_figure and any(
                    slot.first == first and slot.phrases[-1].is_figure for slot in rows[tops[first]]
                ):
                    tops[first] = index
                _add(rows[tops[first]], item.phrase, first, last)
    return [row for row in rows if row]


def _ruled_off(upper: Line, lower: Line, grid: Grid) -> set[int]:
    """The columns in which a rule parts two lines."""
    rules = _rules_between(upper, lower, grid)
    return {
        i for i, column in enumerate(grid.columns) if any(r.covers(column.middle) for r in rules)
    }


def _ruled_span(item: Placed, line: Line, group: list[Line], grid: Grid) -> tuple[int, int]:
    """The columns between the rules on each side of a phrase, if it has that cell to itself."""
    ruling, middle = grid.region.ruling, item.phrase.middle
    left, right = grid.columns[0].x0, grid.columns[-1].x1
    x0 = max([left] + [rule.at for rule in ruling.down_between(left, middle, line.row.middle)])
    x1 = min([right] + [rule.at for rule in ruling.down_between(middle, right, line.row.middle)])
    within = columns_within(grid.columns, x0, x1)
    if len(within) < 2 or any(
        sum(x0 < other.phrase.middle < x1 for other in each.placed) > 1 for each in group
    ):
        return item.first, item.last
    if item.phrase.is_amount and item.first == item.last:
        return item.first, item.last
    return within[0], within[-1]


def _stack(lines: list[Line], grid: Grid) -> list[list[Slot]]:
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
    if any(rule.covers(item.phrase.middle) for rule in _rules_between(above, line, grid)):
        return False
    under = [
        other for other in line.placed if other.first <= slot.last and slot.first <= other.last
    ]
    return len(under) == 1 and (
        span == (slot.first, slot.last)
        or abs(item.phrase.middle - slot.phrases[-1].middle) < line.row.em
    )


def _heading_span(item: Placed, line: Line, below: list[Line], grid: Grid) -> tuple[int, int]:
    """The columns under a heading: those of the rule beneath it, or those it is centred over."""
    if not below:
        return item.first, item.last
    phrase, columns = item.phrase, grid.columns
    others = [other for other in line.placed if other is not item]
    if grid.region.framed:
        return _ruled_span(item, line, [line], grid)
    for rule in _rules_between(line, below[0], grid):
        within = columns_within(columns, rule.start, rule.end)
        if rule.covers(phrase.middle) and item.first > 0:
            rivals = [other.phrase for other in others if rule.covers(other.phrase.middle)]
            own = [
                index
                for index in within
                if index
                and all(
                    abs(columns[index].middle - phrase.middle)
                    < abs(columns[index].middle - rival.middle)
                    for rival in rivals
                )
            ]
            if own:
                return own[0], own[-1]
    first, last = item.first, item.last
    if first == last and phrase.overlap(*columns[first]) < (phrase.x1 - phrase.x0) / 2:
        # In the gutter between two columns, with a heading below on each side.
        beside = first + (1 if phrase.middle > columns[first].middle else -1)
        under = [o for o in below[0].placed if abs(o.phrase.middle - phrase.middle) < line.row.em]
        if 0 < beside < len(columns) and first > 0 and not under:
            if not any(other.first <= beside <= other.last for other in others):
                return min(first, beside), max(first, beside)
    return first, last
