"""Ink, the separate marks that it forms, and the runs of marks that look like writing."""

from dataclasses import dataclass
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from documents.reading.ocr.engine import Area

LETTER_PIXELS = 21  # The height of the usual letter on a prepared page: 11 points at 250 dpi.
INK_LEVELS = (110, 190)  # Bounds on the threshold, which on a blank page would split the noise.
MIN_LETTER = 5  # Pixels. Nothing lower can be read.
MAX_MARKS = 40_000  # A page of small print has 10,000. The rest are the grain of a photo.
# In letter heights.
REACH = 0.65  # A mark reaches this far to each side: across a space, but not to the next column.
MAX_WIDTH = 12  # Blurred letters run together into one mark a word.


@dataclass(eq=False)
class Run:
    """Marks that stand side by side, like the letters of a phrase."""

    area: Area
    marks: np.ndarray  # Rows of x0, y0, x1, y1, from left to right.

    @cached_property
    def letter_height(self) -> float:
        return float(median((self.marks[:, 3] - self.marks[:, 1]).tolist()))

    @cached_property
    def letters(self) -> int:
        """Counted by width, since letters may touch."""
        widths = self.marks[:, 2] - self.marks[:, 0]
        return int(np.maximum(1, np.round(widths / self.letter_height)).sum())

    @property
    def is_even(self) -> bool:
        """Whether the marks are alike in height and share a baseline, as leaves and roofs don't."""
        heights, usual = self.marks[:, 3] - self.marks[:, 1], self.letter_height
        alike = (heights > 0.6 * usual) & (heights < 1.7 * usual)
        steps = np.abs(np.diff(self.marks[:, 3])) <= max(1, 0.12 * usual)
        return bool(alike.mean() >= 0.75 and (not len(steps) or steps.mean() >= 0.5))


def ink_of(image: np.ndarray) -> np.ndarray:
    """1 where there is ink, on an image whose paper is white."""
    level, _ = cv2.threshold(image[::2, ::2], 0, 1, cv2.THRESH_OTSU)
    return (image < np.clip(level, *INK_LEVELS)).view(np.uint8)


def marks_of(ink: np.ndarray) -> np.ndarray:
    """The rectangle around each connected patch of ink."""
    outlines, family = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = np.flatnonzero(family[0, :, 3] < 0).tolist() if outlines else []
    marks = np.array([cv2.boundingRect(outlines[n]) for n in outer], np.int64).reshape(-1, 4)
    if len(marks) > MAX_MARKS:
        marks = marks[np.argsort(-marks[:, 2] * marks[:, 3])[:MAX_MARKS]]
    marks[:, 2:] += marks[:, :2]
    return marks


def letters_among(marks: np.ndarray, tallest: float, lowest: float = MIN_LETTER) -> np.ndarray:
    widths, heights = marks[:, 2] - marks[:, 0], marks[:, 3] - marks[:, 1]
    return marks[(heights >= lowest) & (heights <= tallest) & (widths <= MAX_WIDTH * heights)]


def runs_of(letters: np.ndarray, walls: np.ndarray | None = None, *, least: int = 1) -> list[Run]:
    """Join each letter to its neighbours on the line, but never through a wall.

    Runs with fewer than `least` marks are left out.
    """
    if not len(letters):
        return []
    letters = letters[np.argsort(letters[:, 0], kind="stable")]
    canvas = np.zeros((letters[:, 3].max(), letters[:, 2].max()), np.uint8)
    for x0, y0, x1, y1 in letters.tolist():
        reach, margin = round((y1 - y0) * REACH), (y1 - y0) * 3 // 10
        canvas[y0 + margin : y1 - margin, max(0, x0 - reach) : x1 + reach] = 1
    if walls is not None:
        canvas[walls[: canvas.shape[0], : canvas.shape[1]] > 0] = 0
    labels = cv2.connectedComponents(canvas, connectivity=4)[1]
    label = labels[(letters[:, 1] + letters[:, 3]) // 2, (letters[:, 0] + letters[:, 2]) // 2]
    letters, label = letters[label > 0], label[label > 0]
    order = np.argsort(label, kind="stable")
    groups = np.split(letters[order], np.flatnonzero(np.diff(label[order])) + 1)
    return [Run(around(group), group) for group in groups if len(group) >= least]


def around(marks: np.ndarray) -> Area:
    return Area(*marks[:, :2].min(axis=0).tolist(), *marks[:, 2:].max(axis=0).tolist())


def within(marks: np.ndarray, area: Area) -> np.ndarray:
    """Which marks have their middle in an area."""
    x, y = marks[:, 0] + marks[:, 2], marks[:, 1] + marks[:, 3]
    return (x >= 2 * area.x0) & (x <= 2 * area.x1) & (y >= 2 * area.y0) & (y <= 2 * area.y1)
