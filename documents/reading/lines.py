"""Words into printed lines, and lines into the order in which a person reads them.

The order in which words arrive is kept where it is plausible, since it knows about columns and
table cells. It is overruled where it is not: a footer drawn first, a correction drawn last,
columns that are drawn or scanned straight across.
"""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise
from statistics import median

import numpy as np

from documents.reading.columns import Piece, columns_among
from documents.reading.model import Box, Page, Word, new_word

# In line heights.
SAME_LINE = 0.5  # How far the middles of two words on one line may differ.
OVERLAP = 0.5  # How far a word may start before the end of the one it follows.
ADJOINING = 1.2  # Pieces of a line that lie this close are one, whenever they were drawn.
OUTSIZE = 4.0  # A word so many times as high as its neighbour is a watermark or a stamp.
GUTTER = 0.8  # A gap this wide, and twice the line's usual space, may lie between two columns.
MAX_ORDERED_LINES = 3_000  # Ordering compares every pair. A page with more lines is a map.


@dataclass(slots=True)
class _Line:
    words: list[tuple[float, int]]  # The left edge and the index of each.
    left: float
    right: float
    middle: float
    height: float
    apart: bool  # On its side or in a picture, and so never a piece of another line.


def arrange(page: Page, words: Sequence[Word], turns: Sequence[int] | None = None) -> list[Word]:
    """Number the lines and sort the words. `turns` gives each word's own turn, in degrees."""
    if not words:
        return []
    edges = _in_points(page, [word.box for word in words])
    lines = _follow(page, words, edges, np.array(turns or [page.turn] * len(words)))
    if len(lines) <= MAX_ORDERED_LINES:
        lines = _in_reading_order(_by_columns(page, _join_pieces(lines), words, edges))
    return [
        new_word((word.text, word.box, number, *word[3:]))
        for number, line in enumerate(lines)
        for word in [words[index] for _, index in line.words]
    ]


def _in_points(page: Page, boxes: Iterable[Box]) -> np.ndarray:
    """A row of edges for each box, on the page stood upright."""
    size = (page.height, page.width) if page.turn % 180 else (page.width, page.height)
    boxes = map(page.upright, boxes) if page.turn or page.skew else boxes
    return np.fromiter(chain.from_iterable(boxes), float).reshape(-1, 4) * (size * 2)


def _follow(page: Page, words: Sequence[Word], edges: np.ndarray, turns: np.ndarray) -> list[_Line]:
    """A line goes on for as long as each word follows the one before it."""
    x0, y0, x1, y1 = edges.T
    # As each word's own text sees it, reading from left to right.
    quarters = (turns - page.turn) % 360 // 90
    start, end = np.choose(quarters, [x0, -y1, -x1, y0]), np.choose(quarters, [x1, -y0, -x0, y1])
    middle = np.where(quarters % 2, x0 + x1, y0 + y1) / 2
    height = np.where(quarters % 2, x1 - x0, y1 - y0)
    reach, gap = np.maximum(height[1:], height[:-1]), start[1:] - end[:-1]
    follows = (np.abs(np.diff(middle)) < SAME_LINE * reach) & (gap > -OVERLAP * reach)
    follows &= reach < OUTSIZE * np.minimum(height[1:], height[:-1])
    # Labels in a picture that happen to lie level are not one line.
    label = np.array([word.picture for word in words])
    follows &= ~label[1:] | (label[:-1] & (gap < ADJOINING * reach))
    firsts = np.flatnonzero(np.append(True, ~follows | (np.diff(quarters) != 0)))
    rights, entries = np.maximum.reduceat(x1, firsts), list(zip(x0.tolist(), count()))
    apart = (quarters != 0) | label
    return [
        _Line(entries[n:stop], x0[n], right, (y0[n] + y1[n]) / 2, height[n], apart[n])
        for (n, stop), right in zip(pairwise([*firsts.tolist(), len(words)]), rights, strict=True)
    ]


def _join_pieces(lines: list[_Line]) -> list[_Line]:
    if len(lines) < 2:
        return lines
    left, right, middle, height = _columns(lines)
    low = np.minimum.outer(height, height)
    level = np.array([not line.apart for line in lines])
    gap = np.maximum.outer(left, left) - np.minimum.outer(right, right)
    joined = (np.abs(np.subtract.outer(middle, middle)) < SAME_LINE * low / 2) & (
        gap < ADJOINING * low
    )
    joined &= np.maximum.outer(height, height) < 2 * low
    # Columns with a narrow gutter also adjoin, but there both lines run on into the next one.
    runs_on = np.append((np.diff(middle) > 0) & (np.diff(middle) < 2 * height[1:]), False)
    runs_on &= np.append(np.abs(np.diff(left)) < height[1:], False)
    runs_on |= np.append(False, runs_on[:-1])
    joined &= ~(np.outer(runs_on, runs_on) & (gap > low / 2)) & np.outer(level, level)
    home = list(range(len(lines)))
    for later, earlier in np.argwhere(np.tril(joined, -1)).tolist():
        first, second = sorted((_root(home, earlier), _root(home, later)))
        if first != second:
            home[second] = first
            line, piece = lines[first], lines[second]
            line.words = sorted(line.words + piece.words)
            line.left, line.right = min(line.left, piece.left), max(line.right, piece.right)
    return [line for number, line in enumerate(lines) if home[number] == number]


def _root(home: list[int], number: int) -> int:
    while home[number] != number:
        number = home[number]
    return number


def _by_columns(
    page: Page, lines: list[_Line], words: Sequence[Word], edges: np.ndarray
) -> list[_Line]:
    """Columns that arrive a line from each in turn are parted, and put one after the other."""
    rights = edges[:, 2].tolist()
    parts = [(n, part) for n, line in enumerate(lines) for part in _cut_at_gaps(line, rights)]
    pieces = [
        Piece(
            number,
            Box(
                part.left, part.middle - part.height / 2, part.right, part.middle + part.height / 2
            ),
            " ".join([words[index].text for _, index in part.words]),
        )
        for number, (_, part) in enumerate(parts)
        if not part.apart
    ]
    placed: dict[int, list[_Line]] = {}  # What stands in place of each of these parts.
    for columns in columns_among(pieces, [Box(*rule) for rule in _in_points(page, page.rules)]):
        sides = sorted((each.number, side) for side, some in enumerate(columns) for each in some)
        changes = sum(one != other for (_, one), (_, other) in pairwise(sides))
        if changes > max(len(columns), min(map(len, columns))):
            placed |= {number: [] for number, _ in sides}
            placed[sides[0][0]] = [parts[each.number][1] for some in columns for each in some]
    if not placed:
        return lines
    cut = {parts[number][0] for number in placed}
    ordered = []
    for number, (whole, part) in enumerate(parts):
        if whole in cut:
            ordered += placed.get(number, [part])
        elif part.words[0] == lines[whole].words[0]:
            ordered.append(lines[whole])
    return _join_pieces(ordered)


def _cut_at_gaps(line: _Line, rights: list[float]) -> list[_Line]:
    gaps = [left - rights[index] for (_, index), (left, _) in pairwise(line.words)]
    if line.apart or max(gaps, default=0) < GUTTER * line.height:
        return [line]
    least = max(GUTTER * line.height, 2 * median(gaps) if len(gaps) > 2 else 0)
    cuts = [0, *(number for number, gap in enumerate(gaps, 1) if gap >= least), len(line.words)]
    return [
        replace(line, words=some, left=some[0][0], right=rights[some[-1][1]])
        for some in (line.words[start:stop] for start, stop in pairwise(cuts))
    ]


def _in_reading_order(lines: list[_Line]) -> list[_Line]:
    """As they came, except that reading moves up the page only to start a column on the right."""
    if len(lines) < 2:
        return lines
    left, right, middle, height = _columns(lines)
    downwards = np.argsort(middle)
    steps = np.diff(middle[downwards]) > SAME_LINE / 2 * height[downwards][1:]
    row = np.empty(len(lines), np.intp)
    row[downwards] = np.append(0, np.cumsum(steps))
    before = np.less.outer(row, row) & np.less.outer(left, right)
    before |= np.equal.outer(row, row) & np.less.outer(left, left)
    waiting = before.sum(axis=0)
    ready = np.flatnonzero(waiting == 0).tolist()
    ordered = []
    while ready:
        number = heapq.heappop(ready)
        ordered.append(lines[number])
        waiting -= before[number]
        for freed in np.flatnonzero(before[number] & (waiting == 0)).tolist():
            heapq.heappush(ready, freed)
    return ordered


def _columns(lines: list[_Line]) -> np.ndarray:
    return np.array([(line.left, line.right, line.middle, line.height) for line in lines]).T
