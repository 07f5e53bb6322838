"""Opens a PDF, and reads or draws its pages."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Self

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from documents.reading.lines import arrange
from documents.reading.model import Page, ReadOptions, UnreadableFile
from documents.reading.pdf.drawing import Drawing
from documents.reading.pdf.fonts import Fonts
from documents.reading.pdf.frame import Frame
from documents.reading.pdf.glyphs import Glyphs
from documents.reading.pdf.words import form_words, without_overprint


class PdfFile:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        try:
            self._document = pdfium.PdfDocument(path)
        except pdfium.PdfiumError as error:
            raise UnreadableFile("The PDF is damaged.") from error
        self._fonts = Fonts()
        self.page_count = len(self._document)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._document.close()

    def read_page(self, number: int) -> Page:
        with closing(self._document[number - 1]) as source:
            frame = Frame.of(source)
            drawing = Drawing(source, frame)
            text_page = source.get_textpage()
            glyphs = Glyphs(text_page, frame, self._fonts)
            placed = without_overprint(form_words(glyphs, np.arange(len(glyphs)), frame), frame)
        turns = [90 * word.turn for word in placed]
        page = Page(number, width=frame.width, height=frame.height)
        page.turn = Counter(turns).most_common(1)[0][0] if turns else 0
        page.words = arrange(page, [word.word for word in placed], turns)
        page.rules = [frame.box(rule) for rule in drawing.rules]
        page.pictures = [frame.box(picture.rect) for picture in drawing.pictures]
        return page

    def render(self, number: int, scale: float) -> Image.Image:
        with closing(self._document[number - 1]) as source:
            return source.render(scale=scale).to_pil()
