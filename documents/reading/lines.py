"""Words into printed lines, and lines into the order in which a person reads them.

The order in which words arrive is kept where it is plausible, since it knows about columns and
table cells. It is overruled where it is not: a footer drawn first, a correction drawn last.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from documents.reading.model import Box, Page, Word

# In line heights.
SAME_LINE = 0.5  # How far the middles of two words on one line may differ.
OVERLAP = 0.5  # How far a word may start before the end of the one it follows.
ADJOINING = 1.2  # Pieces of a line that lie this close are one, whenever they were drawn.
MAX_ORDERED_LINES = 3_000  # Ordering compares every pair. A page with more lines is a map.


@dataclass(slots=True)
class _Line:
    words: list[tuple[float, Word]]  # Each with its left edge.
    left: float
    right: float
    middle: float
    height: float
    sideways: bool


def arrange(page: Page, words: Sequence[Word], turns: Sequence[int] | None = None) -> list[Word]:
    """Number the lines and sort the words. `turns` gives each word's own turn, in degrees."""
    lines = _follow(page, words, turns or [page.turn] * len(words))
    if len(lines) <= MAX_ORDERED_LINES:
        lines = _in_reading_order(_join_pieces(lines))
    return [
        Word(word.text, word.box, number, *word[3:])
        for number, line in enumerate(lines)
        for _, word in line.words
    ]


def _follow(page: Page, words: Sequence[Word], turns: Sequence[int]) -> list[_Line]:
    width, height = (page.height, page.width) if page.turn % 180 else (page.width, page.height)
    lines: list[_Line] = []
    last_turn, last_end, last_middle, last_height = None, 0.0, 0.0, 0.0
    for word, turn in zip(words, turns, strict=True):
        x0, y0, x1, y1 = page.upright(word.box) if page.turn or page.skew else word.box
        rect = Box(x0 * width, y0 * height, x1 * width, y1 * height)
        start, top, end, bottom = _along(rect, (turn - page.turn) % 360)
        middle, tall = (top + bottom) / 2, bottom - top
        reach = max(tall, last_height)
        follows = (
            abs(middle - last_middle) < SAME_LINE * reach and start > last_end - OVERLAP * reach
        )
        if lines and word.picture:  # Labels that happen to lie level are not one line.
            follows &= lines[-1].words[-1][1].picture and start < last_end + ADJOINING * reach
        if turn == last_turn and follows:
            line = lines[-1]
            line.words.append((rect.x0, word))
            line.right = max(line.right, rect.x1)
        else:
            centre = (rect.y0 + rect.y1) / 2
            lines.append(
                _Line([(rect.x0, word)], rect.x0, rect.x1, centre, tall, turn != page.turn)
            )
        last_turn, last_end, last_middle, last_height = turn, end, middle, tall
    return lines


def _along(rect: Box, turn: int) -> Box:
    """A rectangle as its own text sees it, reading from left to right."""
    for _ in range(turn // 90):
        rect = Box(-rect.y1, rect.x0, -rect.y0, rect.x1)
    return rect


def _join_pieces(lines: list[_Line]) -> list[_Line]:
    if len(lines) < 2:
        return lines
    left, right, middle, height = _columns(lines)
    low = np.minimum.outer(height, height)
    level = np.array([not (line.sideways or line.words[0][1].picture) for line in lines])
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
            line.words = sorted(line.words + piece.words, key=lambda entry: entry[0])
            line.left, line.right = min(line.left, piece.left), max(line.right, piece.right)
    return [line for number, line in enumerate(lines) if home[number] == number]


def _root(home: list[int], number: int) -> int:
    while home[number] != number:
        number = home[number]
    return number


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
