"""Characters into words."""

import unicodedata
from typing import NamedTuple

import numpy as np

from documents.reading.model import Word
from documents.reading.pdf.frame import Frame, Rect
from documents.reading.pdf.glyphs import Glyphs

# In type sizes. PDFium has marked the ordinary spaces already; these catch what it joins.
WORD_GAP = 0.45
BACKWARDS = 0.9  # The letters of a ligature share one box, so a small step back is no break.
OFF_LINE = 0.55  # Raised and lowered figures stay in their word, as in CO₂e.
TOUCHING = 0.06  # PDFium puts a break before a raised or lowered figure, even one that touches.
OVERPRINT = 0.2  # A copy this near is the same word, printed again to look bold.

_BOXES = frozenset("☐☑☒□❏❐❑❒")


class Placed(NamedTuple):
    """A word, and which rows of `Glyphs` spell it."""

    word: Word
    turn: int
    rows: np.ndarray


def form_words(glyphs: Glyphs, rows: np.ndarray, frame: Frame) -> list[Placed]:
    """The words that the chosen characters spell, in the order of the file."""
    if not len(rows):
        return []
    texts = [glyphs.texts[row] for row in rows.tolist()]
    starts = np.flatnonzero(_breaks(glyphs, rows, texts))
    ends = np.append(starts[1:], len(rows))
    rects = glyphs.rects[rows]
    lows, highs = (
        np.minimum.reduceat(rects[:, :2], starts),
        np.maximum.reduceat(rects[:, 2:], starts),
    )
    # The middle letter gives the style: a word may begin with a bracket or end with a footnote.
    styles = glyphs.style[rows[(starts + ends - 1) // 2]]
    placed = []
    for start, end, low, high, number in zip(
        starts.tolist(), ends.tolist(), lows.tolist(), highs.tolist(), styles.tolist(), strict=True
    ):
        text, style = "".join(texts[start:end]), glyphs.styles[number]
        if not text.isascii():
            text = unicodedata.normalize("NFC", text)
        if text:
            box = frame.box(Rect(*low, *high))
            word = Word(text, box, 0, style.size, style.bold, style.italic, style.color)
            placed.append(Placed(word, style.turn, rows[start:end]))
    return placed


def without_overprint(words: list[Placed], frame: Frame) -> list[Placed]:
    kept: list[Placed] = []
    seen: dict[str, list[int]] = {}
    for placed in words:
        word = placed.word
        near_x, near_y = OVERPRINT * word.size / frame.width, OVERPRINT * word.size / frame.height
        namesakes = seen.setdefault(word.text, [])
        for index in namesakes:
            first = kept[index].word
            if (
                abs(first.box.y0 - word.box.y0) < near_y
                and abs(first.box.x0 - word.box.x0) < near_x
            ):
                kept[index] = kept[index]._replace(word=first._replace(bold=True))
                break
        else:
            namesakes.append(len(kept))
            kept.append(placed)
    return kept


def _breaks(glyphs: Glyphs, rows: np.ndarray, texts: list[str]) -> np.ndarray:
    """For each character, whether it starts a word."""
    x0, y0, x1, y1 = glyphs.rects[rows].T
    turn, sizes = glyphs.turn[rows], glyphs.size[rows]
    start, end = np.choose(turn, [x0, -y1, -x1, y0]), np.choose(turn, [x1, -y0, -x0, y1])
    middle = np.where(turn % 2, x0 + x1, y0 + y1) / 2
    size = np.maximum(np.maximum(sizes[1:], sizes[:-1]), 0.1)
    gap, rise = (start[1:] - end[:-1]) / size, np.abs(np.diff(middle)) / size
    spaced = np.diff(np.cumsum(glyphs.spaced)[rows]) > 0
    lowered = (np.abs(gap) < TOUCHING) & (np.abs(np.diff(sizes)) > size / 10)
    figures = np.array([text.isdigit() for text in texts])
    # A footnote's number after a figure would otherwise become one of its digits.
    footnote = figures[1:] & (sizes[1:] < sizes[:-1] * 0.8) & _after_figure(texts, figures)
    boxes = np.array([text in _BOXES for text in texts])
    breaks = (spaced & ~lowered) | (gap > WORD_GAP) | (np.diff(start) / size < -BACKWARDS)
    breaks |= (rise > OFF_LINE) | (np.diff(turn) != 0) | footnote | boxes[1:] | boxes[:-1]
    return np.append(True, breaks)


def _after_figure(texts: list[str], figures: np.ndarray) -> np.ndarray:
    stops = np.array([text in ".,%" for text in texts])
    return (figures | (stops & np.append(False, figures[:-1])))[:-1]
