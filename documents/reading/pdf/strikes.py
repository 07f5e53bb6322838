"""Which characters are struck through.

A strike runs through the middle of the letters, and begins and ends with them. An underline or a
table's border misses the middle, and a chart's grid line runs far beyond its labels. A line that
is drawn over text and may be either only casts doubt on it.
"""

from typing import NamedTuple

import numpy as np

from documents.reading.pdf.canvas import Canvas
from documents.reading.pdf.drawing import RULE_THICKNESS, Drawing, Stroke
from documents.reading.pdf.frame import Rect
from documents.reading.pdf.glyphs import Glyphs, turned
from documents.reading.pdf.visibility import COMPARING_SCALE, SHOWS

# In type sizes.
MIDDLE = (0.12, 0.55)  # Above the baseline. A single strike is near 0.3.
SLOPE = 0.9  # How far a line that is drawn by hand may rise or fall from end to end.
OVERHANG = 3.0  # By how much a strike may be longer than its letters.
EXACT = 0.2  # A program ends its strike this near to the edge of a letter.
NEIGHBOUR = 0.3  # Letters of one word are no further apart.

COVERED = 0.6  # Or else its letters fill this share of its length.
SHOWN = 0.25  # Of the length of the text. Elsewhere the line is lost in the letters.
SLASHED = 0.3  # Text fills this share of the box of a slanting line that crosses it out.
MAX_SLASHES = 50  # A page with more slanting lines holds a drawing.


class Strikes(NamedTuple):
    struck: np.ndarray  # For each character.
    doubted: list[Rect]


def strikes_in(
    glyphs: Glyphs, seen: np.ndarray, drawing: Drawing, canvas: Canvas, marked: list[Rect]
) -> Strikes:
    """`seen` says which characters show, and `marked` where annotations strike text out."""
    strikes = Strikes(np.zeros(len(glyphs), bool), [])
    if not seen.any():
        return strikes
    for rect in marked:
        strikes.struck[seen & glyphs.inside(rect)] = True
    if drawing.strokes:
        for turn in np.unique(glyphs.turn[seen]).tolist():
            rows = np.flatnonzero(seen & (glyphs.turn == turn))
            _Text(glyphs, rows, drawing, canvas).test(strikes)
    return strikes


class _Text:
    """Characters that all run one way."""

    def __init__(self, glyphs: Glyphs, rows: np.ndarray, drawing: Drawing, canvas: Canvas) -> None:
        self._glyphs, self._rows, self._drawing, self._canvas = glyphs, rows, drawing, canvas
        self._turn = int(glyphs.turn[rows[0]])
        self._start, self._end, self._baseline = (each[rows] for each in glyphs.along_lines)
        self._size = glyphs.size[rows]

    def test(self, strikes: Strikes) -> None:
        strokes = self._drawing.strokes
        start, top, end, foot = turned(np.array([stroke.rect for stroke in strokes]), self._turn)
        level, fall = (top + foot) / 2, foot - top
        lines = np.unique(self._baseline.round(1) + 1j * self._size)
        near = np.zeros(len(strokes), bool)
        for baseline, size in zip(lines.real, lines.imag, strict=True):
            near |= _is_through(level, fall, baseline, size)
        for number in np.flatnonzero(near & (end - start > fall)).tolist():
            through = _is_through(level[number], fall[number], self._baseline, self._size)
            self._test_level(strokes[number], start[number], end[number], through, strikes)
        slashes = np.flatnonzero(np.minimum(fall, end - start) > SLOPE * np.median(self._size))
        if len(slashes) <= MAX_SLASHES:
            strikes.doubted.extend(strokes[n].rect for n in slashes if self._is_slash(strokes[n]))

    def _test_level(
        self, stroke: Stroke, start: float, end: float, through: np.ndarray, strikes: Strikes
    ) -> None:
        centre = (self._start + self._end) / 2
        crossed = np.flatnonzero(through & (centre > start) & (centre < end))
        rows = self._rows[crossed]
        if not any(self._glyphs.texts[row].isalnum() for row in rows):
            return
        if self._glyphs.lowered[rows].all():  # An underline runs through the 2 of CO₂.
            return
        written, size = (self._end - self._start)[crossed].sum(), self._size[crossed].max()
        if end - start - written < OVERHANG * size or written > COVERED * (end - start):
            if self._shows(stroke, rows):
                is_level = min(stroke.rect.width, stroke.rect.height) < RULE_THICKNESS
                strikes.struck[self._rows[self._rounded(crossed, start, end, is_level)]] = True
        elif self._lies_over(stroke, rows):
            strikes.doubted.append(stroke.rect)

    def _rounded(self, crossed: np.ndarray, start: float, end: float, is_level: bool) -> np.ndarray:
        """A line that slopes, or stops within a letter, was drawn by hand. It means whole words."""
        apart = np.abs(self._start[1:] - self._end[:-1]) > NEIGHBOUR * self._size[1:]
        word = np.cumsum(np.append(False, apart) | self._glyphs.spaced[self._rows])
        struck = np.zeros(len(word), bool)
        struck[crossed] = True
        first, last = crossed[self._start[crossed].argmin()], crossed[self._end[crossed].argmax()]
        miss = max(abs(start - self._start[first]), abs(end - self._end[last]))
        if miss > EXACT * self._size[first] or not is_level:
            for own in (word == word[first], word == word[last]):
                struck[own] = struck[own].mean() > 0.5 or not struck[~own].any()
        return np.flatnonzero(struck)

    def _shows(self, stroke: Stroke, rows: np.ndarray) -> bool:
        """A line may be clipped away, or a label set on a patch over it. So it is drawn."""
        rects = self._glyphs.rects[rows]
        place = Rect(*rects[:, :2].min(axis=0), *rects[:, 2:].max(axis=0))
        with_line = self._canvas.part(place, COMPARING_SCALE).astype(int)
        with self._canvas.leaving_out([stroke.handle]):
            changed = np.abs(with_line - self._canvas.part(place, COMPARING_SCALE)) > SHOWS
        return bool(changed.any(axis=self._turn % 2).mean() > SHOWN)

    def _is_slash(self, stroke: Stroke) -> bool:
        inside = self._glyphs.inside(stroke.rect)[self._rows]
        written = ((self._end - self._start) * self._size)[inside].sum()
        filled = written > SLASHED * stroke.rect.width * stroke.rect.height
        return bool(filled) and self._lies_over(stroke, self._rows[inside])

    def _lies_over(self, stroke: Stroke, rows: np.ndarray) -> bool:
        order = self._drawing.text_order
        later = all(order.get(self._glyphs.objects[row], 0) < stroke.order for row in rows)
        return later and self._shows(stroke, rows)


def _is_through(
    level: np.ndarray, fall: np.ndarray, baseline: np.ndarray, size: np.ndarray
) -> np.ndarray:
    height = baseline - level
    return (height > MIDDLE[0] * size) & (height < MIDDLE[1] * size) & (fall < SLOPE * size)
