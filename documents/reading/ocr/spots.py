"""Reads the print in small boxes whose place is known, to check what a text layer claims."""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from documents.reading.ocr.engine import SURE, Area, Engine, Found, mean_confidence
from documents.reading.ocr.snippets import cut

SPOT_PIXELS = 44  # Draw a line this high.
MARGIN = 0.12  # Of that side, all round: italics overhang, and the next word is 0.25 away.
SIZES = (1.0, 0.7)  # Each spot is read twice, since a slip at one size is seldom made at both.
DISPUTED = 0.5
BLANK = 20  # Grey levels between the darkest and the lightest pixel.
TALL = 1.3 * SPOT_PIXELS  # An image higher than this may hold a word on its side.
_LETTERS = 0.66  # The height of figures, as a share of their box.


def read_spots(
    spots: Sequence[np.ndarray | None], engine: Engine
) -> list[tuple[str, float] | None]:
    """The text and confidence of each image, which holds one line."""
    images = {
        number: _dark_on_light(spot)
        for number, spot in enumerate(spots)
        if spot is not None and spot.size and np.ptp(spot) > BLANK
    }
    lines = engine.read_lines([_line(image, size) for size in SIZES for image in images.values()])
    best = dict(zip(images, map(_agreed, lines, lines[len(images) :]), strict=True))
    turned = [
        (number, cv2.rotate(image, turn))
        for number, image in images.items()
        if mean_confidence(best[number]) < SURE and len(image) > max(TALL, 1.5 * image.shape[1])
        for turn in (cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_90_COUNTERCLOCKWISE)
    ]
    lines = engine.read_lines([_line(image) for _, image in turned])
    for (number, _), line in zip(turned, lines, strict=True):
        # Some figures read as others when turned, so only a clear gain counts.
        if mean_confidence(line) > max(SURE, mean_confidence(best[number]) + 0.2):
            best[number] = line
    return [_joined(best.get(number, [])) for number in range(len(spots))]


def _dark_on_light(image: np.ndarray) -> np.ndarray:
    ground = float(np.median(image))
    image = 255 - image if int(image.max()) - ground > ground - int(image.min()) else image.copy()
    # A cell's border or an underline runs from edge to edge, which no letter does.
    dark = image < (float(np.median(image)) + int(image.min())) / 2
    paper = np.percentile(image, 75)
    image[dark.mean(axis=1) > 0.93] = paper
    image[:, dark.mean(axis=0) > 0.93] = paper
    return image


def _line(image: np.ndarray, size: float = 1.0) -> np.ndarray:
    height, width = image.shape
    letter_height = _LETTERS * height / (1 + 2 * MARGIN)
    return cut(image, Area(0, 0, width, height), letter_height / size).image


def _agreed(one: list[Found], other: list[Found]) -> list[Found]:
    """The surer of two readings. It is only a guess if they differ in a figure."""
    figures = {re.sub(r"\D", "", "".join(word.text for word in line)) for line in (one, other)}
    surer = max(one, other, key=mean_confidence)
    if len(figures) == 1:
        return surer
    return [word._replace(confidence=min(word.confidence, DISPUTED)) for word in surer]


def _joined(line: list[Found]) -> tuple[str, float] | None:
    if not line:
        return None
    return " ".join(word.text for word in line), round(min(word.confidence for word in line), 2)
