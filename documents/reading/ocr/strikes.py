"""Struck text on a scan. Left alone, its line would be erased as a rule and its words read."""

from itertools import groupby

import cv2
import numpy as np

from documents.reading.model import STRUCK, Box, HiddenText, Page, Word
from documents.reading.ocr.engine import Area, Engine, Found
from documents.reading.ocr.marks import LETTER_PIXELS, marks_of
from documents.reading.ocr.snippets import cut

ILLEGIBLE = "(illegible)"
INK = 170  # Grey level.
# In pixels of the prepared image.
SHORTEST = 2 * LETTER_PIXELS | 1  # Two figures and a sign.
THICKEST = LETTER_PIXELS // 3
CLEAR = 2  # From the edge of a line to where letters are looked for.
ABOVE, BELOW = LETTER_PIXELS, 3 * LETTER_PIXELS // 4  # How far they reach.
SHORT_WORD = 4 * LETTER_PIXELS
# Above and below a line together. A river or a field's edge, which only wavers, has fewer.
FEWEST_STROKES, FEWEST_IN_A_SHORT_WORD = 6, 5
# Shares of a line's length.
CROSSED = (0.14, 0.7)  # Strokes of letters lie just above it, and just below.
BARE = 0.05  # It shows between letters, as the bars of letters that touch do not.
WRITTEN = 0.5  # Letters stand along it.
RUNS_ON = 0.3  # Of the ink that it crosses. More than this goes on beyond the height of letters.


def take_struck(image: np.ndarray, engine: Engine) -> list[Found]:
    """Erase the passages that a line runs through, and say what they were."""
    dark = (image < INK).view(np.uint8)
    long = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((1, SHORTEST), np.uint8))
    lines = [Area(*edges) for edges in marks_of(long).tolist()]
    places = [
        Area(line.x0, line.y0 - ABOVE, line.x1, line.y1 + BELOW)
        for line in lines
        if _is_strike(line, dark, long)
    ]
    if not places:
        return []
    mended = image.copy()
    mended[long > 0] = 255
    mended = cv2.morphologyEx(mended, cv2.MORPH_OPEN, np.ones((THICKEST, 1), np.uint8))
    read = engine.read_lines([cut(mended, place, LETTER_PIXELS).image for place in places])
    for place in places:
        image[place.slices] = 255
    return [
        Found(" ".join(word.text for word in line) or ILLEGIBLE, place, 0.0)
        for place, line in zip(places, read, strict=True)
    ]


def _is_strike(line: Area, dark: np.ndarray, long: np.ndarray) -> bool:
    own = long[line.slices]
    if own.sum() > THICKEST * line.width or line.height > LETTER_PIXELS:
        return False
    if line.y0 < 2 * ABOVE or line.y1 + 2 * ABOVE > len(dark):
        return False
    columns = np.arange(line.x0, line.x1)
    top, foot = line.y0 + own.argmax(axis=0), line.y1 - 1 - own[::-1].argmax(axis=0)
    above = dark[top - np.arange(CLEAR, ABOVE + CLEAR)[:, None], columns]
    below = dark[foot + np.arange(CLEAR, ABOVE + CLEAR)[:, None], columns]
    written = above[: ABOVE // 3].any(axis=0) | below[: ABOVE // 3].any(axis=0)
    fewest = FEWEST_STROKES if line.width > SHORT_WORD else FEWEST_IN_A_SHORT_WORD
    return bool(
        all(CROSSED[0] < side[0].mean() < CROSSED[1] for side in (above, below))
        and WRITTEN < written.mean() < 1 - BARE
        and below.all(axis=0).sum() < RUNS_ON * below[0].sum()
        and _strokes(above) + _strokes(below) >= fewest
    )


def _strokes(side: np.ndarray) -> int:
    """The most that stand side by side, clear of the line's ragged edge."""
    rows = side[CLEAR : ABOVE // 3].astype(int)
    return int((np.diff(rows, prepend=0) > 0).sum(axis=1).max())


def set_aside(page: Page, struck: list[Box]) -> None:
    """Take the words that OCR read at struck places off a page, and report those that are new."""
    if not struck:
        return
    known = [hidden.box for hidden in page.hidden if hidden.struck and hidden.box]
    kept: list[Word] = []
    for is_struck, run in groupby(page.words, lambda word: _lies_in(word.box, struck)):
        if not is_struck:
            kept += run
        elif words := [word for word in run if not _lies_in(word.box, known)]:
            text = " ".join(word.text for word in words)
            page.hidden.append(HiddenText(text, STRUCK, Box.around(word.box for word in words)))
    page.words = kept


def _lies_in(box: Box, places: list[Box]) -> bool:
    x, y = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
    return any(place.x0 < x < place.x1 and place.y0 < y < place.y1 for place in places)
