"""What the two OCR engines have in common."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

SURE = 0.8  # Print that is clean and in a known language is read with more confidence than this.
LEGIBLE = 0.6  # Below this, an engine is guessing.


class Area(NamedTuple):
    """A rectangle in pixels."""

    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def width(self) -> int:
        return self.x1 - self.x0

    @property
    def height(self) -> int:
        return self.y1 - self.y0

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(max(0, self.y0), max(0, self.y1)), slice(max(0, self.x0), max(0, self.x1))

    def grown(self, across: float, down: float) -> "Area":
        x, y = round(across), round(down)
        return Area(max(0, self.x0 - x), max(0, self.y0 - y), self.x1 + x, self.y1 + y)


class Found(NamedTuple):
    text: str
    area: Area
    confidence: float


class Engine(Protocol):
    name: str

    def read_page(self, image: np.ndarray) -> list[Found]:
        """The words of an upright page, in any order."""

    def read_in_its_language(self, image: np.ndarray) -> tuple[list[Found], "Engine"]:
        """The same words, and the engine with which to look again at parts of that page."""

    def read_lines(self, images: Sequence[np.ndarray]) -> list[list[Found]]:
        """The words of each image, from left to right. Each image holds one line."""


def mean_confidence(words: Sequence[Found]) -> float:
    letters = sum(len(word.text) for word in words)
    return sum(word.confidence * len(word.text) for word in words) / letters if letters else 0.0
