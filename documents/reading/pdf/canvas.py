"""Draws a page, or a part of it, in grey for OCR and for comparing."""

import contextlib
import math
from collections.abc import Iterable, Iterator

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.reading.model import Box
from documents.reading.ocr.spots import MARGIN, SPOT_PIXELS
from documents.reading.pdf import calls
from documents.reading.pdf.frame import Frame, Rect

MAX_PIXELS = 40_000_000  # A larger drawing is made at a lower resolution.
MAX_SCALE = 40.0
NARROW_LETTER = 7.5  # Points.


class Canvas:
    def __init__(self, page: pdfium.PdfPage, frame: Frame) -> None:
        self._page, self._frame = page, frame

    def whole(self, scale: float) -> np.ndarray:
        return self.part(Rect(0, 0, self._frame.width, self._frame.height), scale)

    def part(self, rect: Rect, scale: float, *, in_color: bool = False) -> np.ndarray:
        """`scale` is in pixels to the point."""
        scale = min(scale, math.sqrt(MAX_PIXELS / max(1.0, rect.width * rect.height)))
        width, height = max(1, round(rect.width * scale)), max(1, round(rect.height * scale))
        kind = raw.FPDFBitmap_BGRx if in_color else raw.FPDFBitmap_Gray
        with contextlib.closing(pdfium.PdfBitmap.new_native(width, height, kind)) as bitmap:
            raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xFFFFFFFF)
            place = (-rect.x0, -rect.y0, self._frame.width, self._frame.height)
            pixels = (round(length * scale) for length in place)
            raw.FPDF_RenderPageBitmap(bitmap, self._page, *pixels, 0, raw.FPDF_ANNOT)
            image = bitmap.to_numpy().copy()
        return image if in_color else image.reshape(height, width)

    def spot(self, box: Box, turn: int) -> np.ndarray:
        """A word or a few, as `read_spots` wants them. `turn` is in clockwise quarters."""
        rect = self._frame.rect(box)
        height = max(1.0, rect.width if turn % 2 else rect.height)
        along, across = MARGIN * height, MARGIN * height / 2
        x, y = (across, along) if turn % 2 else (along, across)
        around = Rect(rect.x0 - x, rect.y0 - y, rect.x1 + x, rect.y1 + y)
        # On a scan the turn is unknown, and a tall box may hold a word on its side.
        side = rect.width if not turn and rect.height / 1.5 > rect.width > NARROW_LETTER else height
        image = self.part(around, min(SPOT_PIXELS / side, MAX_SCALE))
        return np.ascontiguousarray(np.rot90(image, -turn))

    @contextlib.contextmanager
    def leaving_out(self, objects: Iterable[int]) -> Iterator[None]:
        handles = [handle for handle in objects if handle]
        for handle in handles:
            calls.set_active(handle, False)
        try:
            yield
        finally:
            for handle in handles:
                calls.set_active(handle, True)
