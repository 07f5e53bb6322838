"""Where running text stands in columns, however short they are.

Pieces of text that stand side by side may be columns, a form or a table. They are columns only
where sentences run on from line to line on both sides of the gutter.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from documents.reading.model import Box

SENTENCE_END = re.compile(r"[.!?:…][\"'”’)\]]*$")

# In line heights.
ALIGNED = 0.5  # The left edges of one column's lines differ by less.
NEXT_LINE = 1.2  # White between two lines of a paragraph, even when double spaced.
APART = 3.0  # So much white across the page ends its columns.

PROSE_WORDS = 3  # In the usual line of a column.
FULL = 0.6  # Of the column's width: a shorter line was ended on purpose.
RUN_ON = 0.25  # The share of a column's lines that go on in the middle of a sentence.


class Piece(NamedTuple):
    """A printed line, or a part of it between wide gaps. Its box is upright, in points."""

    number: int
    box: Box
    text: str

    @property
    def height(self) -> float:
        return self.box.y1 - self.box.y0


Columns = list[list[Piece]]  # From left to right, each from the top down.


def columns_among(pieces: Sequence[Piece], rules: Sequence[Box] = ()) -> list[Columns]:
    """Each stretch of a page that is set in columns. No stretch runs across one of the `rules`."""
    for gutter in _gutters(pieces):
        for left, right in _stretches(pieces, rules, gutter):
            if _is_prose(left) and _is_prose(right):
                inner = columns_among(right, rules)
                whole = inner and sum(map(len, inner[0])) == len(right)
                taken = {piece.number for piece in left + right}
                others = [piece for piece in pieces if piece.number not in taken]
                return [[left, *(inner[0] if whole else [right])], *columns_among(others, rules)]
    return []


def _gutters(pieces: Sequence[Piece]) -> list[float]:
    """Just left of where several lines of words begin, with room for a column before them."""
    worded = [piece for piece in pieces if piece.text.count(" ") >= PROSE_WORDS - 1]
    room = min((piece.box.x1 for piece in worded), default=0.0)
    starts = [piece for piece in worded if piece.box.x0 > room]
    if len(starts) < 2:
        return []
    step = max(1.0, ALIGNED * median(piece.height for piece in starts))
    counts = Counter(piece.box.x0 // step for piece in starts)
    shared = [edge for edge in sorted(counts) if counts[edge] + counts[edge + 1] > 1]
    return [
        min(piece.box.x0 for piece in starts if piece.box.x0 // step == edge) - step / 2
        for edge in shared
    ]


def _stretches(
    pieces: Sequence[Piece], rules: Sequence[Box], gutter: float
) -> Iterator[tuple[list[Piece], list[Piece]]]:
    """What stands on each side of a gutter, for as long as nothing crosses it."""
    bars = [Piece(-1, rule, "") for rule in rules if rule.x0 < gutter < rule.x1]
    downwards = sorted([*pieces, *bars], key=lambda piece: piece.box.y0 + piece.box.y1)
    for crosses, clear in groupby(downwards, lambda piece: piece.box.x0 < gutter < piece.box.x1):
        for stretch in () if crosses else _close_together(list(clear)):
            right = [piece for piece in stretch if piece.box.x0 >= gutter]
            left = [piece for piece in stretch if piece.box.x0 < gutter]
            if len(right) > 1 and len(left) > 1:
                left = _level_with(right, left)
                if left and left[0].box.y0 < right[-1].box.y1:
                    yield _in_rows(left), _in_rows(right)


def _close_together(pieces: list[Piece]) -> list[list[Piece]]:
    stretches = [pieces[:1]]
    for above, piece in pairwise(pieces):
        if piece.box.y0 - above.box.y1 > APART * max(above.height, piece.height):
            stretches.append([])
        stretches[-1].append(piece)
    return stretches


def _level_with(right: list[Piece], left: list[Piece]) -> list[Piece]:
    """Less a title above both columns, and a heading below them that opens what follows."""
    left = [piece for piece in left if piece.box.y1 > right[0].box.y0]
    while len(left) > 1 and left[-1].box.y0 > right[-1].box.y1:
        if left[-1].box.y0 - left[-2].box.y1 < ALIGNED * left[-1].height:
            break
        left.pop()
    return left


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.y1):
        if rows and piece.box.y1 - rows[-1][0].box.y1 < ALIGNED * piece.height:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.box.x0) for row in rows]


def _in_rows(pieces: list[Piece]) -> list[Piece]:
    return [piece for row in _rows(pieces) for piece in row]


def _is_prose(pieces: list[Piece]) -> bool:
    """Judged by the first piece of each row that is more than a bullet or a number."""
    lines = [next((each for each in row if " " in each.text), row[0]) for row in _rows(pieces)]
    if len(lines) < 2 or median(line.text.count(" ") + 1 for line in lines) < PROSE_WORDS:
        return False
    width = max(line.box.x1 - line.box.x0 for line in lines)
    run_on = sum(
        above.box.x1 - above.box.x0 > FULL * width
        and line.box.y0 - above.box.y1 < NEXT_LINE * line.height
        and _runs_on(above.text, line.text)
        for above, line in pairwise(lines)
    )
    return run_on >= RUN_ON * len(lines)


def _runs_on(above: str, below: str) -> bool:
    if SENTENCE_END.search(above):
        return False
    return below[0].islower() or (below[0].isdigit() and above.split()[-1].islower())
