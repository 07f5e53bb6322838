"""The gate: for one page, keep its text layer or read it by OCR, and say why."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from documents.reading.lines import arrange
from documents.reading.model import Box, Page, ReadOptions, Word
from documents.reading.ocr.choice import engine_named
from documents.reading.ocr.engine import Engine
from documents.reading.ocr.labels import document_letters, read_labels
from documents.reading.ocr.scan import fill_page, read_scan
from documents.reading.ocr.strikes import set_aside
from documents.reading.pdf import gate
from documents.reading.pdf.layer import TextLayer
from documents.reading.pdf.pictures import Region, regions_of, share_of

# In pixels to the point.
TYPE_SCALE = 3.5  # 250 dpi, for pages that are drawn from fonts and outlines.
SCAN_SCALES = (1.5, 4.2)  # A scan is drawn at its own resolution, within these.
PICTURE_SCALES = (2.5, 5.0)  # Labels are small, so a picture is drawn a little larger than it is.
ENLARGEMENT = 1.5
MAX_PICTURE_PIXELS = 8_000_000

SCAN_SHARE = 0.6  # Of the page. A picture this large may be the page itself.
SCAN_LETTERS = 500  # The labels of a map that fills the page come to less.
COLORFUL, COLORFUL_SHARE = 50, 0.25  # A map or a cover has this much colour; old paper has less.
STAMP_SHARE = 1 / 3  # Beside a scan, so little real text is a stamp, a header or a filled field.


class PageReader:
    def __init__(self, layer: TextLayer, number: int, path: Path, options: ReadOptions) -> None:
        self._layer, self._path, self._options = layer, path, options
        frame = layer.frame
        self._regions = regions_of(layer.drawing, frame)
        self._page = Page(number, width=frame.width, height=frame.height)
        self._page.pictures = [frame.box(region.rect) for region in self._regions]
        self._rules = list(dict.fromkeys(frame.boxes(np.array(layer.drawing.rules))))

    @property
    def _engine(self) -> Engine:
        return engine_named(self._options.ocr_engine)

    def read(self, is_repeated: Callable[[Region], bool]) -> Page:
        self._page.annotations = self._layer.annotations()
        with self._layer.canvas.leaving_out(self._layer.watermark_objects):
            return self._read(is_repeated)

    def _read(self, is_repeated: Callable[[Region], bool]) -> Page:
        page, layer = self._page, self._layer
        if self._has_scanners_layer():
            page.reasons.append("The page is a scan. Its scanner's hidden text was set aside.")
            return self._by_ocr(drawn=False)
        page.hidden = layer.hidden()
        if not layer.words and not any(hidden.struck for hidden in page.hidden):
            if layer.canvas.whole(1.0).min() > 250:
                page.reasons.append("The page is blank.")
                return page
            page.reasons.append("The page has no text layer.")
            return self._by_ocr(drawn=False)
        if self._is_stamped_scan():
            page.reasons.append("The page is a scan, and its text layer holds only a few words.")
            return self._by_ocr(drawn=False)
        if fault := self._font_fault():
            page.reasons.append(fault)
            return self._by_ocr(drawn=True)
        if self._options.ocr_every_page:
            page.reasons.append("OCR of every page was asked for.")
            return self._by_ocr(drawn=True)
        return self._from_text(is_repeated)

    def _has_scanners_layer(self) -> bool:
        layer = self._layer
        share = share_of(self._regions, layer.frame)
        pictured = share >= SCAN_SHARE or (share > 0 and not layer.words)
        return pictured and layer.unseen_characters > len(layer.glyphs) / 2

    def _is_stamped_scan(self) -> bool:
        layer = self._layer
        if share_of(self._regions, layer.frame) < SCAN_SHARE:
            return False
        colors = layer.canvas.part(layer.frame.rect(Box(0, 0, 1, 1)), 0.2, in_color=True)[..., :3]
        if (np.ptp(colors, axis=2) > COLORFUL).mean() > COLORFUL_SHARE:
            return False
        with layer.canvas.leaving_out(layer.drawing.text_order):
            letters = document_letters(layer.canvas.whole(2.5))
        return letters >= SCAN_LETTERS and len(layer.glyphs) < STAMP_SHARE * letters

    def _font_fault(self) -> str | None:
        """Mend the text layer if that can be done. Otherwise, say what is wrong with it."""
        layer = self._layer
        suspects = gate.suspects_among(layer.words, layer.glyphs)
        if suspects and gate.decode_again(layer.glyphs, suspects, self._path, self._page.number):
            layer.words = layer.spell()
            suspects = gate.suspects_among(layer.words, layer.glyphs)
            if not suspects:
                self._page.reasons.append("A font has no character map, so its own was used.")
        if not suspects:
            return None
        fault = gate.fault_in(suspects, len(layer.words), layer.canvas, self._engine)
        if fault and (
            words := gate.mended(layer.words, suspects, layer.glyphs, layer.canvas, self._engine)
        ):
            layer.words = words
            self._page.reasons.append(f"{fault} Its few words were read by OCR.")
            return None
        return fault

    def _by_ocr(self, *, drawn: bool) -> Page:
        """`drawn`: the page is made of fonts and lines, whose styles and places are still true."""
        page, layer = self._page, self._layer
        scanned = not drawn and share_of(self._regions, layer.frame) >= SCAN_SHARE
        own = max(region.scale for region in self._regions) if scanned else TYPE_SCALE
        fill_page(page, layer.canvas.whole(float(np.clip(own, *SCAN_SCALES))), self._engine)
        if scanned:
            page.pictures = []
        set_aside(page, layer.struck_places)
        if drawn and page.words and layer.words:
            page.rules = self._rules or page.rules
            page.words = _restyled(page.words, [placed.word for placed in layer.words])
        return page

    def _from_text(self, is_repeated: Callable[[Region], bool]) -> Page:
        page, layer = self._page, self._layer
        page.turn = layer.turn
        placed = layer.with_fields()
        words, turns = [each.word for each in placed], [90 * each.turn for each in placed]
        fresh = [region for region in self._regions if not is_repeated(region)]
        if len(fresh) < len(self._regions):
            page.reasons.append("A repeated picture, such as a logo, was not read again.")
        pictured = [word for region in fresh for word in self._picture_words(region)]
        if pictured:
            page.reasons.append(f"{len(pictured)} words were read from pictures by OCR.")
        page.rules = self._rules
        page.words = arrange(page, words + pictured, turns + [page.turn] * len(pictured))
        return page

    def _picture_words(self, region: Region) -> list[Word]:
        layer, rect = self._layer, region.rect
        scale = float(np.clip(region.scale * ENLARGEMENT, *PICTURE_SCALES))
        scale = min(scale, (MAX_PICTURE_PIXELS / (rect.width * rect.height)) ** 0.5)
        with layer.canvas.leaving_out(layer.drawing.text_order):
            image = layer.canvas.part(rect, scale)
        outer = layer.frame.box(rect)
        if document_letters(image):
            scan = read_scan(image, self._engine)
            words = scan.words if scan.legible else []
            self._page.hidden += [
                replace(each, box=_nested(each.box, outer)) for each in scan.struck if each.box
            ]
            if not scan.legible:
                self._page.reasons.append("The writing in a picture could not be made out.")
            elif not scan.sheet.turn:
                self._rules += [_nested(rule, outer) for rule in scan.rules]
        else:
            words = read_labels(image, self._engine)
        return [
            word._replace(
                box=_nested(word.box, outer), size=round(word.size / scale, 1), picture=True
            )
            for word in words
        ]


def _nested(box: Box, outer: Box) -> Box:
    width, height = outer.x1 - outer.x0, outer.y1 - outer.y0
    edges = np.multiply(box, (width, height) * 2) + outer[:2] * 2
    return Box(*edges.round(5).tolist())


def _restyled(read: Sequence[Word], drawn: list[Word]) -> list[Word]:
    """Give each word read by OCR the size and style of the word drawn at its place."""
    x0, y0, x1, y1 = np.array([word.box for word in drawn]).T
    styled = []
    for word in read:
        x, y = (word.box.x0 + word.box.x1) / 2, (word.box.y0 + word.box.y1) / 2
        under = np.flatnonzero((x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1))
        if len(under):
            twin = drawn[under[0]]
            word = word._replace(
                size=twin.size, bold=twin.bold, italic=twin.italic, color=twin.color
            )
        styled.append(word)
    return styled
