"""Characters into words."""

import math
import unicodedata
from typing import NamedTuple

import numpy as np

from documents.reading.model import Word, new_word
from documents.reading.pdf.frame import Frame
from documents.reading.pdf.glyphs import Glyphs
from documents.reading.pdf.scripts import Scripts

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


def form_words(
    glyphs: Glyphs,
    rows: np.ndarray,
    frame: Frame,
    scripts: Scripts | None = None,
    struck: np.ndarray | None = None,
) -> list[Placed]:
    """The words that the chosen characters spell, in the order of the file.

    Those that are `struck` are left out, and their word closes up: 2, a struck 0 and 5 are 25.
    """
    if not len(rows):
        return []
    texts, breaks = list(glyphs.texts), _breaks(glyphs, rows)
    if scripts and scripts.starts:
        for row, text in scripts.texts.items():
            texts[row] = text
        breaks[np.searchsorted(rows, list(scripts.starts))] = list(scripts.starts.values())
        breaks[0] = True
    if struck is not None and struck.any():
        kept = ~struck[rows]
        rows, breaks = rows[kept], np.diff(np.cumsum(breaks)[kept], prepend=0) > 0
        if not len(rows):
            return []
    texts = texts if len(rows) == len(glyphs) else [texts[row] for row in rows.tolist()]
    starts = np.flatnonzero(breaks)
    ends = np.append(starts[1:], len(rows))
    rects = glyphs.rects[rows]
    lows = np.minimum.reduceat(rects[:, :2], starts)
    boxes = frame.boxes(np.hstack([lows, np.maximum.reduceat(rects[:, 2:], starts)]))
    # A word may begin with a bracket, so its middle letter gives the style, unless that is smaller.
    middles = (starts + ends - 1) // 2
    sizes = glyphs.size[rows]
    styles = glyphs.style[rows[np.where(sizes[middles] < sizes[starts], starts, middles)]].tolist()
    looks = [
        Word("", boxes[0], 0, style.size, style.bold, style.italic, style.color)[2:]
        for style in glyphs.styles
    ]
    placed = []
    for start, end, box, number in zip(starts.tolist(), ends.tolist(), boxes, styles, strict=True):
        text = "".join(texts[start:end])
        if not text.isascii():
            text = unicodedata.normalize("NFC", text)
        if text:
            word = new_word((text, box, *looks[number]))
            placed.append(Placed(word, glyphs.styles[number].turn, rows[start:end]))
    return placed


def without_overprint(words: list[Placed], frame: Frame) -> list[Placed]:
    """Of copies of a word at one place, the first is kept, as bold."""
    if len(words) < 2:
        return words
    texts, boxes, _, sizes, *_ = zip(*(placed.word for placed in words), strict=True)
    name = np.fromiter(map(hash, texts), np.int64)
    x = np.fromiter((box[0] for box in boxes), float) * frame.width
    y = np.fromiter((box[1] for box in boxes), float) * frame.height
    # Copies end up together in this order, at worst with a namesake between them.
    order, near = np.lexsort((x + math.pi * y, name)), OVERPRINT * np.array(sizes)
    firsts, copies = set(), set()
    for step in (1, 2):
        one, other = order[:-step], order[step:]
        apart = np.maximum(np.abs(x[one] - x[other]), np.abs(y[one] - y[other]))
        same = (name[one] == name[other]) & (apart < near[one])
        firsts.update(np.minimum(one, other)[same].tolist())
        copies.update(np.maximum(one, other)[same].tolist())
    if not copies:
        return words
    return [
        placed._replace(word=placed.word._replace(bold=True)) if number in firsts else placed
        for number, placed in enumerate(words)
        if number not in copies
    ]


def _breaks(glyphs: Glyphs, rows: np.ndarray) -> np.ndarray:
    """For each character, whether it starts a word."""
    x0, y0, x1, y1 = glyphs.rects[rows].T
    turn, sizes = glyphs.turn[rows], glyphs.size[rows]
    start, end = np.choose(turn, [x0, -y1, -x1, y0]), np.choose(turn, [x1, -y0, -x0, y1])
    middle = np.where(turn % 2, x0 + x1, y0 + y1) / 2
    size = np.maximum(np.maximum(sizes[1:], sizes[:-1]), 0.1)
    gap, rise = (start[1:] - end[:-1]) / size, np.abs(np.diff(middle)) / size
    spaced = np.diff(np.cumsum(glyphs.spaced)[rows]) > 0
    lowered = (np.abs(gap) < TOUCHING) & (np.abs(np.diff(sizes)) > size / 10)
    figures = glyphs.of_text(str.isdigit)[rows]
    stops = glyphs.of_text(".,%".__contains__)[rows]
    ends_number = figures | (stops & np.append(False, figures[:-1]))
    # A footnote's number after a figure would otherwise become one of its digits.
    footnote = figures[1:] & (sizes[1:] < sizes[:-1] * 0.8) & ends_number[:-1]
    boxes = glyphs.of_text(_BOXES.__contains__)[rows]
    # In an equation each figure is set by itself, and PDFium puts a space where none shows.
    spaced &= ~((np.abs(gap) < TOUCHING / 3) & ends_number[:-1] & (figures | stops)[1:])
    breaks = (spaced & ~lowered) | (gap > WORD_GAP) | (np.diff(start) / size < -BACKWARDS)
    breaks |= (rise > OFF_LINE) | (np.diff(turn) != 0) | footnote | boxes[1:] | boxes[:-1]
    # Boxes say little about text that runs at a slant, such as a watermark.
    angle = glyphs.of_style([style.angle for style in glyphs.styles])[rows]
    slanted = (angle[1:] != 0) & (np.diff(angle) == 0) & (np.hypot(gap, rise) < 1.5)
    return np.append(True, np.where(slanted, spaced, breaks))
