"""Makes a scan black on white: no shadows, shading, specks or dark cells."""

import cv2
import numpy as np

from documents.reading.ocr.engine import Area
from documents.reading.ocr.marks import LETTER_PIXELS, MIN_LETTER, ink_of, marks_of

FAINT = 90  # Where the darkest ink is lighter than this, contrast is raised.
PALEST_INK = 180.0  # Raising it further would turn the grain of a blank page into ink.
DESK = 0.33  # Of the paper's brightness. A wide area darker than this is not part of the sheet.
# And one darker than these may be a cell with light letters. A dark cell is taken first, or it
# would be lost in the paler shading around it.
PANELS = (0.68, 0.78)
DARK_LETTERS = 50  # Grey levels by which writing is darker than the shading of its cell.
SPECK, MIN_SPECKS = 2, 500  # Pixels across, and how many make a page speckled.


def whiten(image: np.ndarray, widest_stroke: float) -> tuple[np.ndarray, bool]:
    """Divide out shadows, shading and grey paper. Also says whether the ink was faint."""
    step = max(1, int(widest_stroke / 8))
    coarse = cv2.blur(image, (3, 3))[::step, ::step]
    paper = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, _square(9))
    paper[cv2.erode(paper, _square(3)) <= DESK * np.percentile(paper, 95)] = 1
    even = cv2.divide(
        cv2.max(image, np.ones_like(image)), cv2.resize(paper, image.shape[::-1]), scale=255
    )
    inked = even[::2, ::2][even[::2, ::2] < 215]
    darkest = float(np.percentile(inked, 10)) if inked.size > 100 else 0.0
    if darkest < FAINT:
        return even, False
    darkest = min(darkest, PALEST_INK)
    levels = np.clip((np.arange(256) - darkest) * 255 / (250 - darkest), 0, 255)
    return cv2.LUT(even, levels.astype(np.uint8)), True


def as_positive(image: np.ndarray) -> np.ndarray:
    """A page that is dark all over, with light writing, is turned into its negative."""
    nearly_all, lightest = np.percentile(image[::3, ::3], (88, 99.8))
    return 255 - image if nearly_all < lightest / 2 else image


def is_speckled(image: np.ndarray) -> bool:
    """More specks than letters. On a coarse scan the stops are specks, so it is left alone."""
    marks = marks_of(ink_of(image))
    sides = (marks[:, 2:] - marks[:, :2]).max(axis=1, initial=0)
    letters = sides[sides >= MIN_LETTER]
    specks = np.count_nonzero(sides <= SPECK)
    return bool(specks > max(MIN_SPECKS, len(letters)) and (letters > 6 * SPECK).any())


def despeckle(image: np.ndarray) -> np.ndarray:
    return cv2.medianBlur(image, 3)


def invert_dark_panels(image: np.ndarray) -> np.ndarray:
    """White letters on a dark cell or banner become dark on light, inside a thin rule."""
    paper = np.percentile(image[::8, ::8], 90)
    for share in PANELS:
        _invert_panels(image, (image < share * paper).view(np.uint8))
    return image


def _invert_panels(image: np.ndarray, dark: np.ndarray) -> None:
    solid = cv2.morphologyEx(dark, cv2.MORPH_OPEN, _square(7))
    if not solid.any():
        return
    panels = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, _square(2 * LETTER_PIXELS + 1))
    outlines, _ = cv2.findContours(panels, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    for outline in outlines:
        x, y, width, height = cv2.boundingRect(outline)
        if height < 1.5 * LETTER_PIXELS or width < 3 * LETTER_PIXELS:
            continue
        area = Area(x, y, x + width, y + height).grown(3, 3)
        piece = image[area.slices]
        inside = np.zeros_like(piece)
        cv2.fillPoly(inside, [outline], 1, offset=(-area.x0, -area.y0))
        filled, darkened = (mask[area.slices][inside > 0].mean() for mask in (panels, dark))
        if filled > 0.95 and darkened > 0.65 and _has_light_letters(_unruled(piece, inside)):
            _invert(piece, inside)


def _unruled(piece: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The grey levels of a panel, less its borders, which would pass for dark letters."""
    within = inside > 0
    darker = (piece < np.median(piece[within]) - DARK_LETTERS / 2).view(np.uint8)
    for shape in ((3 * LETTER_PIXELS // 2 | 1, 1), (1, 3 * LETTER_PIXELS)):
        rules = cv2.morphologyEx(darker, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        within &= cv2.dilate(rules, _square(3)) == 0
    return piece[within if within.any() else inside > 0]


def _has_light_letters(levels: np.ndarray) -> bool:
    """A shadow is dark too, but what is written in it is darker still."""
    low, ground, high = np.percentile(levels, (1, 50, 99))
    darker, lighter = (levels < ground - DARK_LETTERS).mean(), (levels > ground + 30).mean()
    return bool(high - ground > max(ground - low, 30) and darker < lighter / 3)


def _invert(piece: np.ndarray, inside: np.ndarray) -> None:
    within, rim = cv2.erode(inside, _square(3)), cv2.dilate(inside, _square(7))
    ground = np.where(within, piece, np.median(piece[inside > 0])).astype(np.uint8)
    light = cv2.morphologyEx(ground, cv2.MORPH_TOPHAT, _square(LETTER_PIXELS))
    ink = np.clip(light * (255 / max(float(np.percentile(light, 99.5)), 64)), 0, 255)
    piece[rim > 0] = 255 - ink[rim > 0]
    piece[rim > cv2.dilate(inside, _square(3))] = 0


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)
