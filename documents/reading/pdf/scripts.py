"""Characters that are set above or below the line: marks, powers, ordinals and fractions.

They are spelled as such, so that 14 with a note 2 never reads 142. `raised` says which is which.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from documents.reading.pdf.drawing import Stroke
from documents.reading.pdf.glyphs import ASCENT, DESCENT, Glyphs
from documents.reading.raised import as_fraction, as_raised

# In sizes of the type on the line.
RAISED = (0.15, 0.75)
SMALLER = 0.92  # What is raised is also smaller than this, or else touches and is well raised.
TOUCHING, WELL_RAISED = 0.12, 0.25
SPACE = 0.6  # A mark may follow its word after a space.
SUPERIOR_RISE, SUPERIOR_SIZE = 0.35, 0.6
LEVEL = 0.05
BAR_OVERHANG = 0.6  # A fraction's bar is little longer than its figures.
BAR_AXIS = (0.1, 0.5)  # It stands this high above the line of the text beside it.
BAR_REACH = 1.3  # Its figures lie within this distance above and below it.

LONGEST = 12  # Characters. More are a line of small print.
_SLASHES = ("/", "⁄", "∕")


class Scripts(NamedTuple):
    texts: dict[int, str]  # How these rows of `Glyphs` are spelled.
    starts: dict[int, bool]  # Whether these rows start a word.


def scripts_in(glyphs: Glyphs, rows: np.ndarray, strokes: list[Stroke]) -> Scripts:
    """The figures of a stacked fraction are also moved onto the line, in `glyphs`."""
    scripts = Scripts({}, {})
    if len(rows) > 1:
        line = _Line(glyphs, rows, scripts)
        line.spell_stacked(strokes)
        line.spell_raised()
    return scripts


class _Line:
    """The chosen characters in the order of the file. A place is an index among them."""

    def __init__(self, glyphs: Glyphs, rows: np.ndarray, scripts: Scripts) -> None:
        self._glyphs, self._rows, self._scripts = glyphs, rows, scripts
        self._start, self._end, self._baseline = (each[rows] for each in glyphs.along_lines)
        self._size = np.maximum(glyphs.size[rows], 0.1)
        self._gap = np.append(np.inf, self._start[1:] - self._end[:-1])  # Before each.
        superior = glyphs.are_superior(rows)
        self._baseline[superior] -= SUPERIOR_RISE * self._size[superior]
        self._size[superior] *= SUPERIOR_SIZE

    def spell_raised(self) -> None:
        size, gap = self._size, self._gap[1:]
        rise = -np.diff(self._baseline)
        level = self._glyphs.of_style([not style.angle for style in self._glyphs.styles])
        level = level[self._rows[1:]] & (np.diff(self._glyphs.turn[self._rows]) == 0)
        ups = level & _is_raised(rise / size[:-1], gap / size[:-1], size[1:] / size[:-1])
        for first in (np.flatnonzero(ups) + 1).tolist():
            self._spell_from(first)
        # A footnote's own number must not become the first digit of its text.
        downs = level & _is_raised(-rise / size[1:], gap / size[1:], size[:-1] / size[1:])
        for after in (np.flatnonzero(downs & (size[:-1] < size[1:])) + 1).tolist():
            row = int(self._rows[after])
            if self._text([after - 1, after]).isdigit() and row not in self._scripts.texts:
                self._scripts.starts[row] = True

    def _spell_from(self, first: int) -> None:
        host, run = first - 1, self._run(first)
        text, after = self._text(run), run.stop
        if len(run) > LONGEST or not self._scripts.texts.keys().isdisjoint(self._rows[run]):
            return
        touches = self._gap[first] < TOUCHING * self._size[host]
        if self._glyphs.lowered[self._rows[host]] and (
            abs(self._baseline[first] - self._baseline[self._before_run(host)])
            < LEVEL * self._size[first]
        ):
            return  # The line only goes on, after something lowered.
        if self._size[first] > SMALLER * self._size[host] and not self._is_mark(run):
            return
        if text.isdecimal() and (denominator := self._denominator(after, host)):
            fraction = as_fraction(text, self._text(denominator))
            self._spell(range(first, denominator.stop), fraction, joined=self._follows_figure(host))
        elif self._adjoins(after) and not touches and self._text([after]).isalnum():
            self._spell(run, as_raised(text), joined=False)  # As in ¹³C.
        elif touches or as_raised(text) != text or self._follows_figure(host):
            self._spell(run, as_raised(text), joined=True)

    def _is_mark(self, run: range) -> bool:
        """In type of the line's own size, only a short number is taken to be raised."""
        return len(run) <= 2 and self._text(run).isdecimal()

    def _denominator(self, slash: int, host: int) -> range | None:
        if not (self._adjoins(slash + 1) and self._text([slash]) in _SLASHES):
            return None
        stop = slash + 1
        while self._adjoins(stop) and self._text([stop]).isdecimal():
            if self._size[stop] > SMALLER * self._size[host] and self._text([slash]) == "/":
                break
            stop += 1
        return range(slash + 1, stop) or None

    def spell_stacked(self, strokes: list[Stroke]) -> None:
        """Two whole numbers with a bar between them, level with the text that they interrupt."""
        bars = np.array([stroke.rect for stroke in strokes]).reshape(-1, 4)
        for upper, lower in self._stacks() if len(bars) else ():
            size, both = self._size[upper[0]], [*upper, *lower]
            start, end = self._start[both].min(), self._end[both].max()
            x0, y, x1, _ = bars.T
            fits = (np.abs(x0 - start) + np.abs(x1 - end) < 2 * BAR_OVERHANG * size) & (
                (y > self._baseline[upper[0]] - DESCENT * size) & (y < self._baseline[lower[0]])
            )
            if not fits.any():
                continue
            for beside in (upper.start - 1, lower.stop % len(self._rows)):
                axis = (self._baseline[beside] - y[fits][0]) / self._size[beside]
                away = max(start - self._end[beside], self._start[beside] - end)
                if BAR_AXIS[0] < axis < BAR_AXIS[1] and 0 <= away + size / 4 < 1.5 * size:
                    self._set_on_line(both, beside)
                    fraction = as_fraction(self._text(upper), self._text(lower))
                    joined = beside < upper.start and self._follows_figure(beside)
                    self._spell(range(upper.start, lower.stop), fraction, joined=joined)
                    if self._adjoins(lower.stop, BAR_OVERHANG) and self._text([lower.stop]) == "%":
                        self._scripts.starts[int(self._rows[lower.stop])] = False
                    break

    def _stacks(self) -> Iterator[tuple[range, range]]:
        size, drop = self._size[1:], np.diff(self._baseline)
        figure = self._glyphs.of_text(str.isdecimal)[self._rows]
        under = (drop > size / 2) & (drop < 2 * BAR_REACH * size) & (self._gap[1:] < 0)
        under &= figure[1:] & figure[:-1] & (self._gap[1:] > -4 * size)
        for first in (
            np.flatnonzero(under & (self._glyphs.turn[self._rows[1:]] == 0)) + 1
        ).tolist():
            upper, lower = range(self._before_run(first - 1) + 1, first), self._run(first)
            if upper and (self._text(upper) + self._text(lower)).isdecimal():
                yield upper, lower

    def _set_on_line(self, places: list[int], beside: int) -> None:
        baseline, size = self._baseline[beside], self._size[beside]
        self._baseline[places] = baseline
        rects = self._glyphs.rects
        rects[self._rows[places], 1] = baseline - ASCENT * size
        rects[self._rows[places], 3] = baseline + DESCENT * size

    def _run(self, first: int) -> range:
        stop = first + 1
        while self._goes_on(stop) and stop - first <= LONGEST:
            stop += 1
        return range(first, stop)

    def _before_run(self, last: int) -> int:
        while last and self._goes_on(last):
            last -= 1
        return last - 1

    def _goes_on(self, place: int) -> bool:
        """Whether a character stands next to the one before it, at its level."""
        return self._adjoins(place, SPACE) and bool(
            abs(self._baseline[place] - self._baseline[place - 1]) < LEVEL * self._size[place]
        )

    def _adjoins(self, place: int, within: float = TOUCHING) -> bool:
        if place >= len(self._rows):
            return False
        return bool(-SPACE < self._gap[place] / self._size[place] < within)

    def _follows_figure(self, host: int) -> bool:
        return self._text([host]).isdecimal()

    def _text(self, places: range | list[int]) -> str:
        return "".join(self._glyphs.texts[row] for row in self._rows[places])

    def _spell(self, places: range, text: str, *, joined: bool) -> None:
        first, *others = self._rows[places].tolist()
        self._scripts.texts.update({first: text} | dict.fromkeys(others, ""))
        self._scripts.starts.update({first: not joined} | dict.fromkeys(others, False))
        if self._adjoins(places.stop):
            self._scripts.starts[int(self._rows[places.stop])] = False


def _is_raised(rise: np.ndarray, gap: np.ndarray, scale: np.ndarray) -> np.ndarray:
    small = (scale < SMALLER) & (scale > 0.4) & (gap > -SPACE / 2) & (gap < SPACE)
    alike = (np.abs(scale - 1) <= 1 - SMALLER) & (np.abs(gap) < TOUCHING) & (rise > WELL_RAISED)
    return (rise > RAISED[0]) & (rise < RAISED[1]) & (small | alike)
