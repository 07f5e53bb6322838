"""Printed lines joined into the rows of a table."""

from collections import Counter
from itertools import pairwise

from documents.reading.tables.headings import stack_headings
from documents.reading.tables.merged import ruled_rows
from documents.reading.tables.placing import Line, Placed, Slot, add_to_slot, rules_between
from documents.reading.tables.rows import CONTINUATION_GAP
from documents.reading.tables.ruling import MEETING, Rule
from documents.reading.tables.shapes import Column, Grid, Kind, Phrase
from documents.reading.tables.wording import runs_on

FEW_BANDS = 3  # Up to this many bands, rules may part groups of rows and not the rows.
WRAP_GAP = 0.8  # Ems of white. Lines of one cell stand closer.
INTERLEAVED = -0.1  # Ems of white. Lines that overlap so are in different cells of one row.
ROWS_ARE_RULED = 0.5  # With a rule for this share of the likely rows, rules alone part the rows.


def join_lines(head: list[Line], body: list[Line], grid: Grid) -> tuple[list[list[Slot]], int]:
    """The table's rows, and how many of them are its header."""
    header = (
        ruled_rows(_bands(head, grid), grid)
        if _has_ruled_header(head, grid)
        else stack_headings(head, grid)
    )
    bands = _bands(body, grid)
    likely = sum(len(_unwrap(band, grid)) for band in bands)
    ruled = len(bands) >= max(FEW_BANDS, ROWS_ARE_RULED * likely) or (
        grid.region.framed and not _is_open_body(bands, grid)
    )
    groups = []
    for band in bands:
        whole = ruled and not _holds_several_rows(band, grid, few_rules=len(bands) <= FEW_BANDS)
        groups += [band] if whole else _unwrap(band, grid)
    rows = ruled_rows(groups, grid) if grid.region.framed else [_slots(g) for g in groups]
    return header + rows, len(header)


def _is_open_body(bands: list[list[Line]], grid: Grid) -> bool:
    """Whether a grid rules off only its header: its body is one band of rows with many cells."""
    return len(bands) == 1 and grid.region.header > 0 and len(_unwrap(bands[0], grid)) > FEW_BANDS


def _has_ruled_header(head: list[Line], grid: Grid) -> bool:
    """Whether each heading has a ruled cell to itself."""
    ruling = grid.region.ruling
    return grid.region.framed and all(
        ruling.down_between(left.phrase.middle, right.phrase.middle, line.row.middle)
        or left.first == right.first
        for line in head
        for left, right in pairwise(line.placed)
    )


def _crosses(rule: Rule, column: Column) -> bool:
    return rule.start <= column.x0 + MEETING and rule.end >= column.x1 - MEETING


def _bands(lines: list[Line], grid: Grid) -> list[list[Line]]:
    """Lines with no rule between them. An underline stops short of its column's edges."""
    bands = [[line] for line in lines[:1]]
    for upper, lower in pairwise(lines):
        rules = rules_between(upper, lower, grid)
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
            add_to_slot(slots, item.phrase, item.first, item.last)
    return slots
