"""Reads single lines cut out of a larger image, many in one call to the engine."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from documents.reading.ocr.engine import Area, Engine, Found
from documents.reading.ocr.marks import Run

LETTER_HEIGHT = 26  # Pixels. Both engines read a lone line best at about this size.
BORDER = 8  # Pixels of paper around the line.
MAX_WIDTH = 8_000


class Snippet(NamedTuple):
    image: np.ndarray
    area: Area  # Where it was cut from.
    scale: float


def cut(image: np.ndarray, area: Area, letter_height: float) -> Snippet:
    piece = image[area.slices]
    scale = min(LETTER_HEIGHT / letter_height, MAX_WIDTH / piece.shape[1])
    size = [max(1, round(side * scale)) for side in piece.shape[::-1]]
    piece = cv2.resize(piece, size, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)
    # Its own paper becomes white, so that a shaded cell shows no edge against the border.
    darkest, paper = float(piece.min()), float(np.percentile(piece, 70))
    stretched = np.clip((piece - darkest) * (255 / max(paper - darkest, 32.0)), 0, 255)
    if paper - darkest < 32:
        stretched[:] = 255
    return Snippet(np.pad(stretched.astype(np.uint8), BORDER, constant_values=255), area, scale)


def cut_run(image: np.ndarray, run: Run) -> Snippet:
    """With room for the stops, commas and accents that are too small to count as letters."""
    height = run.letter_height
    return cut(image, run.area.grown(0.7 * height, 0.3 * height), height)


def read_snippets(engine: Engine, snippets: Sequence[Snippet]) -> list[list[Found]]:
    """The words of each snippet, placed in the image that it came from."""
    lines = engine.read_lines([snippet.image for snippet in snippets])
    return [
        [word._replace(area=_placed(word.area, snippet)) for word in line]
        for snippet, line in zip(snippets, lines, strict=True)
    ]


def _placed(area: Area, snippet: Snippet) -> Area:
    source = snippet.area
    edges = (np.array(area) - BORDER) / snippet.scale + source[:2] * 2
    return Area(*np.clip(edges.round(), source[:2] * 2, source[2:] * 2).astype(int).tolist())
