"""From a PDF's own coordinates to the page as shown: cropped, rotated, from its top left."""

from ctypes import c_double
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.reading.model import Box, new_box

_GRID = 1_000_000  # PDFium converts only whole device pixels, so the device is a fine one.
_DECIMALS = 5  # A hundredth of a point, and short in JSON.


class Rect(NamedTuple):
    """A rectangle in points."""

    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    def shared_with(self, other: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


class Matrix(NamedTuple):
    a: float
    b: float
    c: float
    d: float
    e: float
    f: float

    def then(self, outer: "Matrix") -> "Matrix":
        a, b, c, d, e, f = self
        return Matrix(
            a * outer.a + b * outer.c,
            a * outer.b + b * outer.d,
            c * outer.a + d * outer.c,
            c * outer.b + d * outer.d,
            *outer.point(e, f),
        )

    def point(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, e, f = self
        return a * x + c * y + e, b * x + d * y + f

    def rect(self, x0: float, y0: float, x1: float, y1: float) -> Rect:
        a, b, c, d, e, f = self
        xs = (a * x0 + c * y0, a * x1 + c * y0, a * x0 + c * y1, a * x1 + c * y1)
        ys = (b * x0 + d * y0, b * x1 + d * y0, b * x0 + d * y1, b * x1 + d * y1)
        return Rect(min(xs) + e, min(ys) + f, max(xs) + e, max(ys) + f)


class Frame(NamedTuple):
    width: float
    height: float
    matrix: Matrix

    @classmethod
    def of(cls, page: pdfium.PdfPage) -> "Frame":
        width, height = page.get_size()
        (x, y), right, below = (_in_pdf(page, *at) for at in ((0, 0), (_GRID, 0), (0, _GRID)))
        # A page turns by quarters and is not scaled, so the inverse is the transpose.
        a, c = (right[0] - x) / width, (right[1] - y) / width
        b, d = (below[0] - x) / height, (below[1] - y) / height
        a, b, c, d = round(a), round(b), round(c), round(d)
        return cls(width, height, Matrix(a, b, c, d, -(a * x + c * y), -(b * x + d * y)))

    def box(self, rect: Rect) -> Box:
        """The part of a rectangle that lies on the page."""
        return self.boxes(np.array(rect))[0]

    def boxes(self, rects: np.ndarray) -> list[Box]:
        edges = (rects.reshape(-1, 4) / ((self.width, self.height) * 2)).clip(0, 1)
        return list(map(new_box, edges.round(_DECIMALS).tolist()))

    def rect(self, box: Box) -> Rect:
        width, height = self.width, self.height
        return Rect(box.x0 * width, box.y0 * height, box.x1 * width, box.y1 * height)


def _in_pdf(page: pdfium.PdfPage, x: int, y: int) -> tuple[float, float]:
    found = c_double(), c_double()
    raw.FPDF_DeviceToPage(page, 0, 0, _GRID, _GRID, 0, x, y, *found)
    return found[0].value, found[1].value
