"""Which characters a person cannot see, and why.

The file itself tells of text that is tiny, off the page or not drawn. For the rest it only gives
grounds for doubt. Then the page is drawn with and without that text, to see whether it shows.
"""

from enum import IntEnum

import numpy as np

from documents.reading.model import STRUCK
from documents.reading.pdf.canvas import Canvas
from documents.reading.pdf.drawing import Drawing
from documents.reading.pdf.frame import Frame, Rect
from documents.reading.pdf.glyphs import Glyphs

TINY = 2.0  # Points, on a page up to A4. The smallest real print, on a shrunken sheet, has 3.
NARROW = 0.04  # Letters squeezed to this share of their height are a line.
PALE = 215  # Grey level from which text may be lost on white paper.
ALIKE = 45  # Text this near in grey to a shape under it may be lost in it.
SHOWS = 14  # Grey levels by which text must change the page to be seen.
SHOWN_SHARE = 0.015  # Of a character's box. A full stop changes a little more.
COMPARING_SCALE = 1.5
ANYWHERE = Rect(-np.inf, -np.inf, np.inf, np.inf)
MAX_PAINTS = 2_000  # With more shapes than this, all the text is doubted, and drawn once.


class Sight(IntEnum):
    SEEN = 0
    NOT_DRAWN = 1
    OFF_PAGE = 2
    TINY = 3
    COVERED = 4
    BLENDS_IN = 5
    CUT_OFF = 6
    STRUCK = 7  # It shows, and is withdrawn: see `strikes`.


REASONS = {
    Sight.NOT_DRAWN: "set not to be drawn",
    Sight.OFF_PAGE: "off the page",
    Sight.TINY: "too small to read",
    Sight.COVERED: "covered by a shape or picture",
    Sight.BLENDS_IN: "the colour of its background",
    Sight.CUT_OFF: "clipped away or on a hidden layer",
    Sight.STRUCK: STRUCK,
}


def sight_of(glyphs: Glyphs, drawing: Drawing, frame: Frame, canvas: Canvas) -> np.ndarray:
    """A `Sight` for each character."""
    sight = np.zeros(len(glyphs), np.int8)
    if not len(glyphs):
        return sight
    x, y = (glyphs.rects[:, :2] + glyphs.rects[:, 2:]).T / 2
    sight[_is_tiny(glyphs, frame)] = Sight.TINY
    sight[(x < 0) | (x > frame.width) | (y < 0) | (y > frame.height)] = Sight.OFF_PAGE
    sight[glyphs.of_style([style.alpha == 0 for style in glyphs.styles])] = Sight.NOT_DRAWN

    doubt = np.where(sight == Sight.SEEN, _doubts(glyphs, drawing, x, y), Sight.SEEN)
    # One kind at a time, or text that shows would vouch for text hidden at the same place.
    for kind in (Sight.COVERED, Sight.BLENDS_IN, Sight.CUT_OFF):
        rows = np.flatnonzero(doubt == kind)
        if len(rows):
            sight[rows[~_shows(glyphs, rows, canvas, frame)]] = kind
    return sight


def _is_tiny(glyphs: Glyphs, frame: Frame) -> np.ndarray:
    # A drawing made for a small sheet is meant to be enlarged.
    limit = TINY * min(1.0, max(frame.width, frame.height) / 792)
    return glyphs.of_style(
        [style.size < limit or style.stretch < NARROW for style in glyphs.styles]
    )


def _doubts(glyphs: Glyphs, drawing: Drawing, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    doubt = np.zeros(len(glyphs), np.int8)
    if drawing.windows:
        handles, run = np.unique(glyphs.objects, return_inverse=True)
        windows = [drawing.windows.get(handle, ANYWHERE) for handle in handles.tolist()]
        left, top, right, bottom = np.array(windows)[run].T
        doubt[(x <= left) | (x >= right) | (y <= top) | (y >= bottom)] = Sight.CUT_OFF
    grey = glyphs.of_style([grey_of(style.color) for style in glyphs.styles])
    alpha = glyphs.of_style([style.alpha / 255 for style in glyphs.styles])
    doubt[255 - (255 - grey) * alpha > PALE] = Sight.BLENDS_IN
    if not drawing.paints:
        return doubt
    if len(drawing.paints) > MAX_PAINTS:
        return np.where(doubt, doubt, Sight.COVERED)
    order = np.array([drawing.text_order.get(handle, 0) for handle in glyphs.objects])
    covered = np.zeros(len(glyphs), bool)
    for paint in drawing.paints:
        x0, y0, x1, y1 = paint.rect
        inside = (y > y0) & (y < y1) & (x > x0) & (x < x1)
        if inside.any():
            covered |= inside & (order < paint.order)
            if paint.color is not None:
                inside &= np.abs(grey - grey_of(paint.color)) < ALIKE
            doubt[inside] = Sight.BLENDS_IN
    doubt[covered] = Sight.COVERED
    return doubt


def grey_of(color: int) -> float:
    red, green, blue = color.to_bytes(3)
    return 0.3 * red + 0.59 * green + 0.11 * blue


def _shows(glyphs: Glyphs, rows: np.ndarray, canvas: Canvas, frame: Frame) -> np.ndarray:
    rects = glyphs.rects[rows].clip(0, (frame.width, frame.height) * 2)
    region = Rect(*np.floor(rects[:, :2].min(axis=0)), *np.ceil(rects[:, 2:].max(axis=0) + 1))
    small = glyphs.size[rows].min() < 6
    scale = COMPARING_SCALE * (2 if small else 1)
    with_text = canvas.part(region, scale, in_color=True)
    with canvas.leaving_out({glyphs.objects[row] for row in rows.tolist()}):
        without = canvas.part(region, scale, in_color=True)
    change = np.maximum(with_text, without) - np.minimum(with_text, without)
    changed = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2]) > SHOWS
    totals = np.pad(changed.cumsum(axis=0, dtype=np.int32).cumsum(axis=1), ((1, 0), (1, 0)))
    height, width = changed.shape
    edges = (rects - region[:2] * 2) * (width / region.width)
    x0, y0, x1, y1 = edges.round().astype(int).clip(0, (width, height) * 2).T
    count = totals[y1, x1] - totals[y0, x1] - totals[y1, x0] + totals[y0, x0]
    shown = count > SHOWN_SHARE * (x1 - x0) * (y1 - y0)
    return _by_neighbours(shown, glyphs, rows)


def _by_neighbours(shown: np.ndarray, glyphs: Glyphs, rows: np.ndarray) -> np.ndarray:
    """A stop or an accent is too slight to judge, so it goes with the letter before it."""
    for place, row in enumerate(rows.tolist()):
        if not shown[place] and not glyphs.texts[row].isalnum():
            follows_doubted = place > 0 and rows[place - 1] == row - 1
            precedes_shown = (
                place + 1 < len(rows) and rows[place + 1] == row + 1 and shown[place + 1]
            )
            shown[place] = (follows_doubted and shown[place - 1]) or precedes_shown
    return shown
