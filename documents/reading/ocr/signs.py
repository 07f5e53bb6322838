"""Small signs that OCR drops or confuses, and that their shape settles: stops, dashes, bullets."""

import re
from itertools import pairwise

import numpy as np

from documents.reading.ocr.engine import SURE, Area, Found
from documents.reading.ocr.marks import LETTER_PIXELS, marks_of, within
from documents.reading.raised import as_raised

# In heights of a figure or a capital.
EN_DASH, EM_DASH = 0.62, 1.1  # The least lengths. A hyphen has about 0.4.
STOP = (0.08, 0.3)  # The width of a full stop or a comma.
COMMA_TAIL = 0.14  # A comma hangs at least this far below the line.
RAISED = 0.3  # A footnote's mark stands at least this far above the line.
RAISED_SIZE = 0.35  # And is at least this high, as a comma is not.
# In heights of the usual letter.
BULLET = (0.3, 1.0)
LONE_DASH = (0.25, 1.9)
SOLID = 0.7  # The share of its box that a disc fills, and a small o does not.

CARON_SHARE = 0.05  # Of a page's words. Czech and Slovak have three times as many.

_CARONS = frozenset("čěňřšžČŘŠŽ")
_TALL_CARON = re.compile("([dltLďľťĽ])['’]")
_ENDS_IN_FIGURES = re.compile(r"(\d[\d.,]*\d)([.,;:]?)")
_FIGURE = re.compile(r"\d(?:[.,]?\d)+")
_DASH = re.compile(r"(?<![-–—])(?:-—|—-|[-–—])(?![-–—])")


def bullets_among(ink: np.ndarray, marks: np.ndarray) -> list[Found]:
    """Solid dots that stand clear, level with the middle of the letters that follow."""
    x0, y0, x1, y1 = marks.T
    widths, heights = x1 - x0, y1 - y0
    low, high = np.multiply(BULLET, LETTER_PIXELS)
    found = []
    for edges in marks[(heights >= low) & (heights <= high) & (abs(widths - heights) <= 2)]:
        area = Area(*edges.tolist())
        if ink[area.slices].mean() < SOLID:
            continue
        level = (y0 < area.y1) & (y1 > area.y0)
        before = level & (x0 < area.x0) & (x1 > area.x0 - 0.8 * LETTER_PIXELS)
        after = level & (x0 > area.x0) & (x0 < area.x1 + 4 * LETTER_PIXELS)
        if (
            not before.any()
            and (heights[after] > area.height).any()
            and x0[after].min() > area.x1 + LETTER_PIXELS / 4
            and np.median(y1[after]) > area.y1
        ):
            found.append(Found("•", area, SURE))
    return found


def lone_dashes(words: list[Found], ink: np.ndarray, marks: np.ndarray) -> list[Found]:
    """Dashes that stand for an empty cell: clear of all other ink, in a row that has words."""
    spelled = np.array([word.area for word in words if word.text[0].isalnum()]).reshape(-1, 4)
    taken = np.array([word.area.grown(2, 2) for word in words]).reshape(-1, 4)
    widths, heights = (marks[:, 2:] - marks[:, :2]).T
    low, high = np.multiply(LONE_DASH, LETTER_PIXELS)
    flat = (widths >= np.maximum(low, 1.5 * heights)) & (widths <= high)
    found = []
    for edges in marks[flat & (heights > 1) & (heights < LETTER_PIXELS / 3)].tolist():
        area = Area(*edges)
        x, y = (area.x0 + area.x1) / 2, (area.y0 + area.y1) / 2
        depth = (y - spelled[:, 1]) / np.maximum(1, spelled[:, 3] - spelled[:, 1])
        read = (taken[:, 0] < x) & (x < taken[:, 2]) & (taken[:, 1] < y) & (y < taken[:, 3])
        alone = within(marks, area.grown(1.5 * LETTER_PIXELS, LETTER_PIXELS / 2)).sum() == 1
        if alone and not read.any() and ((depth > 0.25) & (depth < 0.85)).any():
            found.append(Found(_dash(area.width / LETTER_PIXELS), area, SURE))
    return found


def with_carons(words: list[Found]) -> list[Found]:
    """On ď, ľ and ť a caron is printed as an apostrophe, and so read, unless the language is known.

    Other carons show that the page is in such a language.
    """
    if sum(not _CARONS.isdisjoint(word.text) for word in words) < CARON_SHARE * len(words) + 1:
        return words
    return [word._replace(text=_TALL_CARON.sub(_as_caron, word.text)) for word in words]


def _as_caron(match: re.Match[str]) -> str:
    return match[1].translate(str.maketrans("dltL", "ďľťĽ"))


def with_signs_measured(word: Found, ink: np.ndarray, *, typewritten: bool) -> Found:
    """A typewriter's hyphen is as long as a dash, so there the engine's choice stands."""
    if not any(map(str.isdigit, word.text)):
        return word
    piece = ink[word.area.slices]
    text = _with_stops(_with_mark(word.text, piece), piece)
    return word._replace(text=text if typewritten else _with_dash(text, piece))


def _with_mark(text: str, piece: np.ndarray) -> str:
    """Small raised figures at the end of a number are a footnote's mark, and not its digits."""
    if not (match := _ENDS_IN_FIGURES.fullmatch(text)):
        return text
    marks = marks_of(np.ascontiguousarray(piece))
    marks = marks[marks[:, 3] - marks[:, 1] > RAISED_SIZE * len(piece)]
    if len(marks) < 2:
        return text
    _, top, _, foot = marks[np.argsort(marks[:, 0])].T
    on_line = foot > foot[0] - RAISED * (foot[0] - top[0])
    count = int(on_line.sum())
    digits = [digit.end() for digit in re.finditer(r"\d", match[1])]
    if not on_line[:count].all() or count >= min(len(marks), len(digits)):
        return text
    cut = digits[count - 1]
    return match[1][:cut] + as_raised(match[1][cut:]) + match[2]


def _with_stops(text: str, piece: np.ndarray) -> str:
    """Put back a decimal point that was dropped, and make a comma of a stop that has a tail."""
    if not _FIGURE.fullmatch(text):
        return text
    marks = marks_of(np.ascontiguousarray(piece))
    marks = marks[np.argsort(marks[:, 0])]
    tall = marks[:, 3] - marks[:, 1] > 0.6 * len(piece)
    figures, small, parts = marks[tall], marks[~tall], re.findall(r"(\d)([.,]?)", text)
    if len(figures) != len(parts):
        return text
    height, foot = np.median(figures[:, 3] - figures[:, 1]), np.median(figures[:, 3])
    low, high = np.multiply(STOP, height)
    small = small[(small[:, 2] - small[:, 0] >= max(2, low)) & (small[:, 2] - small[:, 0] <= high)]
    written = ""
    for (digit, sign), (left, right) in zip(parts, pairwise(figures), strict=False):
        between = small[(small[:, 0] >= left[2] - 1) & (small[:, 2] <= right[0] + 1)]
        tails = (between[:, 3] - foot) / height
        if len(tails) == 1 and tails[0] > -STOP[0]:
            sign = "," if tails[0] >= COMMA_TAIL else sign or "."
        written += digit + sign
    return written + parts[-1][0]


def _with_dash(text: str, piece: np.ndarray) -> str:
    """The dash of a range or a minus. A word with several is a date or a code, and keeps them."""
    dashes = list(_DASH.finditer(text))
    if len(dashes) != 1 or not piece.any():
        return text
    tops, feet = piece.argmax(axis=0), len(piece) - piece[::-1].argmax(axis=0)
    inked = piece.any(axis=0)
    thin = inked & (feet - tops <= 0.25 * len(piece))
    thin &= (tops > 0.3 * len(piece)) & (feet < 0.8 * len(piece))
    runs = np.flatnonzero(np.diff(thin, prepend=False, append=False)).reshape(-1, 2)
    start, end = dashes[0].span()
    expected = (start + end) / 2 / len(text) * piece.shape[1]
    near = runs[abs(runs.mean(axis=1) - expected) < len(piece)]
    if not len(near):
        return text
    height = np.percentile((feet - tops)[inked], 80 if "(" in text else 98)
    return text[:start] + _dash(np.ptp(near, axis=1).max() / height) + text[end:]


def _dash(length: float) -> str:
    return "—" if length >= EM_DASH else "–" if length >= EN_DASH else "-"
