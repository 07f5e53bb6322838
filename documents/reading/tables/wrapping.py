"""Printed lines joined into the rows of a table."""

from dataclasses import dataclass
from itertools import pairwise

from documents.reading.tables.placing import Line, Placed, columns_within
from documents.reading.tables.rows import CONTINUATION_GAP
from documents.reading.tables.ruling import MEETING, Rule
from documents.reading.tables.shapes import Column, Grid, Kind, Phrase
from documents.reading.tables.wording import runs_on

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
        whole = ruled and _count_records(band) < (3 if len(bands) > 3 else 2)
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


def _count_records(band: list[Line]) -> int:
    """Lines with a label and an amount of their own, in the column where most lines have one."""
    amounts = [
        item.first
        for line in band
        for item in line.placed[1:]
        if item.phrase.is_amount and item.first > line.placed[0].first
    ]
    return max(map(amounts.count, set(amounts)), default=0)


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
    gap = line.row.y0 - group[-1].row.y1
    above = {item.first: item for earlier in group for item in earlier.placed}
    shared = [(above[item.first], item) for item in line.placed if item.first in above]
    if gap >= CONTINUATION_GAP * line.row.em:
        return False
    if any(item.phrase.is_figure and upper.phrase.is_figure for upper, item in shared):
        return False
    if gap < -0.1 * line.row.em and not {i.first for i in group[-1].placed} & {
        i.first for i in line.placed
    }:
        return True  # Cells of one row, centred on different numbers of lines.
    if any(item.last > item.first for item in line.placed) and not any(
        u.last > u.first for u, _ in shared
    ):
        return False
    if line.placed[0].first > 0:
        if not shared:
            return gap < line.row.em / 2
        label_only = len(above) == 1
        return not label_only and not any(item.phrase.is_amount for item in line.placed)
    if not shared or shared[0][1].first > 0:
        return False
    upper, lower = shared[0]
    if upper.phrase.bold != lower.phrase.bold or gap > line.row.em:
        return False
    if len(shared) > 1:
        return all(
            runs_on(u.phrase.text, item.phrase.text)
            and u.phrase.text[0].isupper()
            or (runs_on(u.phrase.text, item.phrase.text) and len(group) > 1)
            for u, item in shared
        )
    if upper.phrase.text.endswith(":"):
        return False
    return runs_on(upper.phrase.text, lower.phrase.text) or _was_full(upper, lower, line, grid)


def _was_full(upper: Placed, lower: Placed, line: Line, grid: Grid) -> bool:
    """Whether a label wrapped because its next word had no room."""
    word = lower.phrase.tokens[0]
    return (
        len(upper.phrase.tokens) > 2
        and upper.phrase.x1 + word.x1 - word.x0 > grid.columns[0].x1
        and lower.phrase.x0 >= upper.phrase.x0 - 1
        and line.row.kind is Kind.CONTINUATION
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
    for index, group in enumerate(groups):
        rows.append([])
        rules = _rules_between(groups[index - 1][-1], group[0], grid) if index else []
        merged = [not any(rule.covers(sum(c) / 2) for rule in rules) for c in grid.columns]
        for column, is_merged in enumerate(merged):
            if not is_merged or all(merged):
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
        if slot.first < slot.last or grid.region.framed:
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
        if within and rule.covers(phrase.middle) and 0 not in within:
            if not any(rule.covers(other.phrase.middle) for other in others):
                return within[0], within[-1]
    first, last = item.first, item.last
    if first == last and phrase.overlap(*columns[first]) < (phrase.x1 - phrase.x0) / 2:
        # In the gutter between two columns, with a heading below on each side.
        beside = first + (1 if phrase.middle > sum(columns[first]) / 2 else -1)
        under = [o for o in below[0].placed if abs(o.phrase.middle - phrase.middle) < line.row.em]
        if 0 < beside < len(columns) and first > 0 and not under:
            if not any(other.first <= beside <= other.last for other in others):
                return min(first, beside), max(first, beside)
    return first, last
