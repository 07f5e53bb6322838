"""Which columns each phrase belongs to."""

from dataclasses import dataclass
from itertools import groupby, pairwise
from math import isclose

from documents.reading.tables.ruling import Rule
from documents.reading.tables.shapes import Column, Grid, Phrase, Row, Token

OVERLAP_TOLERANCE = 0.006  # Page widths. Less overlap with a second column is no overlap.
NEAREST_COLUMN = 0.10  # Page widths within which a phrase in no column joins the nearest.
SAME_PITCH = 0.1  # Letters and spaces this alike in width are typewritten.
NARROW_GUTTER = 0.38  # Ems. A gap this wide at a column's edge is more than a space.


@dataclass(slots=True)
class Placed:
    """A phrase with the first and last column that it covers."""

    phrase: Phrase
    first: int
    last: int


@dataclass(slots=True)
class Line:
    """A row with its phrases placed."""

    row: Row
    placed: list[Placed]


def place(row: Row, grid: Grid, page_width: float) -> tuple[Line, list[Phrase]]:
    """A row's phrases in their columns, and those that are near no column."""
    tolerance = OVERLAP_TOLERANCE * page_width
    placed, strays = [], []
    for phrase in row.phrases:
        x0, x1 = phrase.x0, phrase.x1
        # `Phrase.overlap` written out, since this runs for each cell times each column.
        overlaps = [(x1 if x1 < b else b) - (x0 if x0 > a else a) for a, b in grid.columns]
        best = overlaps.index(max(overlaps))
        covered = [index for index, overlap in enumerate(overlaps) if overlap > tolerance]
        if overlaps[best] < -NEAREST_COLUMN * page_width:
            strays.append(phrase)
        elif len(covered) < 2:
            placed.append(Placed(phrase, best, best))
        else:
            placed += _word_by_word(phrase, row, grid) or [Placed(phrase, covered[0], covered[-1])]
    for item in placed:
        if item.first == item.last:
            continue
        # A heading that is wider than its column does not take the column of its neighbour.
        others = [other for other in placed if other is not item and other.first == other.last]
        if any(other.first == item.first for other in others):
            item.first += 1
        if item.first < item.last and any(other.first == item.last for other in others):
            item.last -= 1
    return Line(row, placed), strays


def _word_by_word(phrase: Phrase, row: Row, grid: Grid) -> list[Placed] | None:
    """A block that spans columns, read again: cells set close together, or None for one cell."""

    def column_of(token: Token) -> int:
        overlaps = [min(token.x1, x1) - max(token.x0, x0) for x0, x1 in grid.columns]
        return overlaps.index(max(overlaps))

    parts = [
        Placed(Phrase(list(tokens)), column, column)
        for column, tokens in groupby(phrase.tokens, column_of)
    ]
    in_body = len(row.phrases) > 1 and row not in grid.region.head
    apart = [
        _wider_than_a_space(left.phrase.tokens[-1], right.phrase.tokens[0])
        or (in_body and (left.phrase.is_figure or right.phrase.is_figure))
        for left, right in pairwise(parts)
    ]
    return parts if apart and all(apart) else None


def _wider_than_a_space(left: Token, right: Token) -> bool:
    pitch, other = ((token.x1 - token.x0) / len(token.text) for token in (left, right))
    gap = right.x0 - left.x1
    typewritten = isclose(pitch, other, rel_tol=SAME_PITCH) and isclose(
        pitch, gap, rel_tol=SAME_PITCH
    )
    return gap > NARROW_GUTTER * left.em and not typewritten


def columns_within(columns: list[Column], x0: float, x1: float) -> list[int]:
    return [index for index, column in enumerate(columns) if x0 < column.middle < x1]


@dataclass(slots=True)
class Slot:
    """The phrases of one cell, in reading order."""

    phrases: list[Phrase]
    first: int
    last: int


def add_to_slot(slots: list[Slot], phrase: Phrase, first: int, last: int) -> None:
    for slot in slots:
        if slot.first == first:
            slot.phrases.append(phrase)
            slot.last = max(slot.last, last)
            return
    slots.append(Slot([phrase], first, last))


def rules_between(upper: Line, lower: Line, grid: Grid) -> list[Rule]:
    return grid.region.ruling.across_between(upper.row.middle, lower.row.middle)
