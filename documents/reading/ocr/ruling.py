"""Ruling lines, rows of dots and tick boxes on a scan. They are found by shape, not by OCR."""

from typing import NamedTuple

import cv2
import numpy as np

from documents.reading.ocr.engine import Area, Found
from documents.reading.ocr.marks import LETTER_PIXELS, letters_among, marks_of, runs_of

RULE_LEVEL = 200  # Hairlines scan lighter than letters.
# In pixels of the prepared image.
ACROSS = 5 * LETTER_PIXELS  # Longer than the serifs of any letters that touch.
DOWN = 2 * LETTER_PIXELS  # As high as a table's row. Only a title's letters are higher.
WAVER = LETTER_PIXELS * 3 // 2 | 1  # Longer than a stroke of the usual letter.
THICKEST = LETTER_PIXELS // 2
DOT, LEADER_DOTS = LETTER_PIXELS // 3, 6
UNDERLINED = 0.45  # The share of an underline that has letters standing on it.
SIDE = 0.9  # The share of each side of a tick box that is inked; a D or an O has less.
TICK = 0.08  # The share of its inside that a tick or cross covers, at least.


class Ruling(NamedTuple):
    rules: list[Area]
    underlined: np.ndarray  # The image with its underlines, which hold the tails of g, p and y.
    walls: np.ndarray  # 1 on the rules that run down, which no word crosses.


def take_rules(image: np.ndarray) -> Ruling:
    """Erase the ruling lines, and say where they were."""
    dark = (image < RULE_LEVEL).view(np.uint8)
    across, floors = _lines(dark, ACROSS)
    sideways, walls = _lines(cv2.transpose(dark), DOWN)
    walls, down = cv2.transpose(walls), []
    for y0, x0, y1, x1 in sideways:
        area = Area(x0, y0, x1, y1)
        if area.height > ACROSS or floors[area.grown(3, 4).slices].any():
            down.append(area)
        else:
            walls[area.slices] = 0
    underlines = [area for area in across if _is_underline(area, dark, walls)]
    erased = cv2.dilate(floors | walls, np.ones((3, 3), np.uint8)) > 0
    originals = [image[area.grown(1, 1).slices].copy() for area in underlines]
    image[erased] = 255
    underlined = image.copy()
    for area, original in zip(underlines, originals, strict=True):
        underlined[area.grown(1, 1).slices] = original
    rules = [_centre_line(area) for area in across + down if area not in underlines]
    return Ruling(rules, underlined, walls)


def _is_underline(area: Area, dark: np.ndarray, walls: np.ndarray) -> bool:
    above = dark[max(0, area.y0 - LETTER_PIXELS // 2) : area.y0, area.x0 : area.x1]
    return above.any(axis=0).mean() > UNDERLINED and not walls[area.grown(4, 2).slices].any()


def leaders_among(marks: np.ndarray) -> list[Area]:
    """Rows of dots, as in a table of contents, which OCR reads as nonsense."""
    small = marks[(marks[:, 2:] - marks[:, :2]).max(axis=1, initial=0) <= DOT]
    spread = small + np.array([-1, -1, 1, 1]) * (LETTER_PIXELS // 5)
    rows = [
        run.area for run in runs_of(spread.clip(0), least=LEADER_DOTS) if _is_regular(run.marks)
    ]
    inner = [area.grown(2 - LETTER_PIXELS // 5, 2 - LETTER_PIXELS // 5) for area in rows]
    return [area for area in inner if area.height < LETTER_PIXELS]


def _lines(dark: np.ndarray, length: int) -> tuple[list[Area], np.ndarray]:
    long = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((1, length | 1), np.uint8))
    # Where a line wavers, its edge is made of shorter strokes that lie against the long ones.
    short = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((1, WAVER), np.uint8))
    against = cv2.dilate(long, np.ones((3, length | 1), np.uint8))
    long = cv2.bitwise_or(long, cv2.bitwise_and(short, against))
    lines = []
    for edges in marks_of(long).tolist():
        area = Area(*edges)
        if long[area.slices].sum() > THICKEST * area.width:
            long[area.slices] = 0
        else:
            lines.append(area)
    return lines, long


def _centre_line(area: Area) -> Area:
    """A rule that still slants a little has a thick outline."""
    x, y = (area.x0 + area.x1) // 2, (area.y0 + area.y1) // 2
    if area.width > area.height:
        return area._replace(y0=y - 1, y1=y + 1)
    return area._replace(x0=x - 1, x1=x + 1)


def _is_regular(dots: np.ndarray) -> bool:
    across, down = np.diff(dots[:, :2], axis=0).T
    return bool(((np.abs(across - np.median(across)) <= 1.5) & (np.abs(down) <= 1)).mean() > 0.8)


def tick_boxes_among(ink: np.ndarray, marks: np.ndarray) -> list[Found]:
    """Tick boxes, which OCR takes for letters, as ☐ and ☒."""
    sized = letters_among(marks, tallest=2.6 * LETTER_PIXELS, lowest=0.8 * LETTER_PIXELS)
    widths, heights = sized[:, 2] - sized[:, 0], sized[:, 3] - sized[:, 1]
    found = []
    for edges in sized[np.abs(widths - heights) <= 0.12 * heights].tolist():
        area = Area(*edges)
        box, rim = ink[area.slices], max(2, area.height // 8)
        sides = box[:rim].T, box[-rim:].T, box[:, :rim], box[:, -rim:]
        inside = box[rim + 2 : -rim - 2, rim + 2 : -rim - 2].mean()
        beside = ink[area.grown(area.height / 6, 0).slices].sum() - box.sum()
        if min(side.any(axis=1).mean() for side in sides) >= SIDE and inside < 0.8 and beside < rim:
            found.append(Found("☒" if inside > TICK else "☐", area, 0.9))
    return found
