"""Opens a PDF, and reads or draws its pages."""

import contextlib
import os
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from documents.reading.model import Box, Page, ReadOptions, UnreadableFile
from documents.reading.pdf.canvas import Canvas
from documents.reading.pdf.drawing import Drawing
from documents.reading.pdf.fonts import Fonts
from documents.reading.pdf.forms import Field, has_marked_annotations, merge_annotations
from documents.reading.pdf.frame import Frame
from documents.reading.pdf.glyphs import Glyphs
from documents.reading.pdf.layer import TextLayer
from documents.reading.pdf.markup import Markup, markup_of
from documents.reading.pdf.page import PageReader
from documents.reading.pdf.pictures import Region, regions_of
from documents.reading.pdf.watermarks import watermark_in

TAIL_BYTES = 4096  # A whole PDF ends with its end mark, give or take some padding.
LOOK_BACK = 2  # Pages. Left and right ones may have different letterheads.
CUT_SHORT = "The PDF is truncated: its end is missing. Ask for the file to be sent again."


class PdfFile:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path, self._options = path, options
        self._document = _open(path)
        self._fonts = Fonts()
        self._fields: dict[int, list[Field]] = {}
        self._markup: dict[int, Markup] = {}
        self._marks: dict[int, set[Hashable]] = {}
        self.page_count = len(self._document)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._document.close()

    def read_page(self, number: int) -> Page:
        with self._page(number) as source:
            layer = TextLayer(
                source, self._fonts, self._fields.get(number, []), self._markup.get(number)
            )
            reader = PageReader(layer, number, self._path, self._options)
            return reader.read(lambda region: self._is_repeated(region, number))

    def size(self, number: int) -> tuple[float, float]:
        with self._page(number) as source:
            return source.get_size()

    def render(self, number: int, scale: float) -> Image.Image:
        """`scale` is in pixels to the point."""
        with self._page(number) as source:
            return source.render(scale=scale).to_pil()

    def spots(self, number: int, boxes: Sequence[Box]) -> list[np.ndarray]:
        """What is printed in each box, turned upright if the text layer knows how."""
        with self._page(number) as source:
            frame = Frame.of(source)
            canvas, glyphs = (
                Canvas(source, frame),
                Glyphs(source.get_textpage(), frame, self._fonts),
            )
            watermark = {glyphs.objects[row] for row in np.flatnonzero(watermark_in(glyphs))}
            with canvas.leaving_out(watermark):
                return [canvas.spot(box, glyphs.turn_in(frame.rect(box))) for box in boxes]

    @contextlib.contextmanager
    def _page(self, number: int) -> Iterator[pdfium.PdfPage]:
        try:
            source = self._document[number - 1]
            if number not in self._fields and has_marked_annotations(source):
                with contextlib.closing(source):
                    self._markup[number] = markup_of(source)
                    self._fields[number] = merge_annotations(source)
                source = self._document[number - 1]
        except pdfium.PdfiumError as error:
            raise UnreadableFile(f"Page {number} is damaged or missing from the file.") from error
        with contextlib.closing(source):
            yield source

    def _is_repeated(self, region: Region, number: int) -> bool:
        """Like a logo or a letterhead. It is still read once, on the first page that has it."""
        earlier = range(max(1, number - LOOK_BACK), number)
        return any(region.mark in self._marks_on(other) for other in reversed(earlier))

    def _marks_on(self, number: int) -> set[Hashable]:
        if number not in self._marks:
            self._marks[number] = set()
            with contextlib.suppress(UnreadableFile), self._page(number) as source:
                frame = Frame.of(source)
                self._marks[number] = {r.mark for r in regions_of(Drawing(source, frame), frame)}
        return self._marks[number]


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        raise UnreadableFile(_cause(path, error)) from error
    # PDFium mends what it can, and would pass off what is left of a file as the whole.
    if _is_cut_short(path):
        document.close()
        raise UnreadableFile(CUT_SHORT)
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        document.close()
        raise UnreadableFile(
            "The PDF is a dynamic (XFA) form, which only Adobe Reader shows. "
            "Ask for a copy that is printed to PDF."
        )
    if document.get_formtype() != raw.FORMTYPE_NONE:
        document.init_forms()
        raw.FPDF_RemoveFormFieldHighlight(document.formenv)
    return document


def _cause(path: Path, error: pdfium.PdfiumError) -> str:
    if error.err_code == raw.FPDF_ERR_PASSWORD:
        return "The PDF is password-protected. Ask for a copy that opens without a password."
    if error.err_code == raw.FPDF_ERR_SECURITY:
        return "The PDF is locked by a certificate or rights management. Ask for an unlocked copy."
    if _is_cut_short(path):
        return CUT_SHORT
    return "The PDF is damaged or has no pages. Ask for a new copy."


def _is_cut_short(path: Path) -> bool:
    """No end mark, or the start of further objects after the last one."""
    with path.open("rb") as file:
        end, tail = file.seek(0, os.SEEK_END), b""
        while end and len(tail) < TAIL_BYTES:
            start = max(0, end - TAIL_BYTES)
            file.seek(start)
            tail, end = (file.read(end - start) + tail).rstrip(b"\0 \r\n"), start
    mark = max(tail.rfind(b"%%EOF"), tail.rfind(b"startxref"))
    return mark < 0 or b" obj" in tail[mark:]
