"""The text layer of one page: the words that show, and those that do not."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

import numpy as np
import pypdfium2 as pdfium

from documents.reading.model import (
    LINE_ACROSS,
    Annotation,
    AnnotationKind,
    Box,
    HiddenText,
    Page,
    Word,
)
from documents.reading.pdf.canvas import Canvas
from documents.reading.pdf.drawing import Drawing
from documents.reading.pdf.fonts import TICKED, UNTICKED, Fonts
from documents.reading.pdf.forms import Field
from documents.reading.pdf.frame import Frame
from documents.reading.pdf.glyphs import Glyphs
from documents.reading.pdf.markup import Markup, markup_of
from documents.reading.pdf.scripts import scripts_in
from documents.reading.pdf.strikes import strikes_in
from documents.reading.pdf.subscripts import with_subscripts
from documents.reading.pdf.visibility import REASONS, Sight, sight_of
from documents.reading.pdf.watermarks import watermark_in
from documents.reading.pdf.words import Placed, form_words, without_overprint


class TextLayer:
    def __init__(
        self, page: pdfium.PdfPage, fonts: Fonts, fields: list[Field], markup: Markup | None = None
    ) -> None:
        markup = markup or markup_of(page)
        self.frame = Frame.of(page)
        self.canvas = Canvas(page, self.frame)
        self.drawing = Drawing(page, self.frame, markup.own_objects)
        self.glyphs = Glyphs(page.get_textpage(), self.frame, fonts)
        self._fields = fields
        self._sight = sight_of(self.glyphs, self.drawing, self.frame, self.canvas)
        self._markup = markup
        seen = self._sight == Sight.SEEN
        self._watermark = seen & watermark_in(self.glyphs)
        self._stamped = [
            self._stamp_text(each) & seen & ~self._watermark for each in markup.annotations
        ]
        written = seen & ~np.any([self._watermark, *self._stamped], axis=0)
        self._written = np.flatnonzero(written)
        self._strikes = strikes_in(self.glyphs, written, self.drawing, self.canvas, markup.struck)
        self._sight[self._strikes.struck] = Sight.STRUCK
        self.words = self.spell()

    def spell(self) -> list[Placed]:
        glyphs, rows = self.glyphs, self._written
        scripts = scripts_in(glyphs, rows, self.drawing.strokes)
        words = form_words(glyphs, rows, self.frame, scripts, self._strikes.struck)
        return with_subscripts(without_overprint(words, self.frame), self.frame)

    def annotations(self) -> list[Annotation]:
        """The words that each one touches are found once the page is laid out."""
        found = [
            replace(each, text=self._text_of(shown) or each.text)
            for each, shown in zip(self._markup.annotations, self._stamped, strict=True)
        ]
        if watermark := self._text_of(self._watermark):
            found.append(Annotation(AnnotationKind.STAMP, watermark))
        lines = map(self.frame.box, self._strikes.doubted)
        return found + [Annotation(AnnotationKind.NOTE, LINE_ACROSS, [], box) for box in lines]

    @property
    def struck_places(self) -> list[Box]:
        """Also those on a scan, whose words are not in the text layer."""
        words = form_words(self.glyphs, np.flatnonzero(self._strikes.struck), self.frame)
        return [*map(self.frame.box, self._markup.struck), *(placed.word.box for placed in words)]

    @property
    def watermark_objects(self) -> set[int]:
        return {self.glyphs.objects[row] for row in np.flatnonzero(self._watermark).tolist()}

    def _stamp_text(self, annotation: Annotation) -> np.ndarray:
        if annotation.kind is not AnnotationKind.STAMP or not annotation.box:
            return np.zeros(len(self.glyphs), bool)
        order = np.array([self.drawing.text_order.get(each, 0) for each in self.glyphs.objects])
        inside = self.glyphs.inside(self.frame.rect(annotation.box))
        return inside & (order > self.drawing.last_own_order)

    def _text_of(self, chosen: np.ndarray) -> str:
        """A watermark may be tiled, so each word is given once."""
        words = form_words(self.glyphs, np.flatnonzero(chosen), self.frame)
        return " ".join(dict.fromkeys(placed.word.text for placed in words))

    @property
    def turn(self) -> int:
        turns = Counter(placed.turn for placed in self.words)
        return 90 * turns.most_common(1)[0][0] if turns else 0

    @property
    def unseen_characters(self) -> int:
        return int(np.count_nonzero(self._sight) - np.count_nonzero(self._strikes.struck))

    def hidden(self) -> list[HiddenText]:
        """One entry for each stretch of text that is hidden in one way."""
        entries = []
        rows = np.flatnonzero(self._sight)
        if not len(rows):
            return []
        shown = {(placed.word.text, _cell(placed.word.box)) for placed in self.words}
        # Struck passages are told apart by the text that stands between them.
        passage = np.cumsum(self._sight == Sight.SEEN) * self._strikes.struck
        for (sight, _), stretch in groupby(
            rows.tolist(), key=lambda row: (Sight(self._sight[row]), passage[row])
        ):
            words = [p.word for p in form_words(self.glyphs, np.array(list(stretch)), self.frame)]
            # A shadow or halo repeats a word that shows, and so hides nothing.
            words = [word for word in words if (word.text, _cell(word.box)) not in shown]
            text = " ".join(word.text for word in words)
            if any(map(str.isalnum, text)):
                box = Box.around(word.box for word in words)
                entries.append(
                    HiddenText(text, REASONS[sight], None if sight is Sight.OFF_PAGE else box)
                )
        return entries

    def with_fields(self) -> list[Placed]:
        """The words, with tick boxes added and each filled field moved to where it is read."""
        words, upright = self.words, Page(0, turn=self.turn).upright
        for field in self._fields:
            box = self.frame.box(field.rect)
            inside = [placed for placed in words if _holds(box, placed.word.box)]
            if field.ticked is not None:
                inside = [placed for placed in inside if len(placed.word.text) <= 2]
            moved = {id(placed) for placed in inside}
            words = [placed for placed in words if id(placed) not in moved]
            if field.ticked is not None and box.x1 > box.x0 and box.y1 > box.y0:
                mark = Word(
                    TICKED if field.ticked else UNTICKED, box, size=round(field.rect.height, 1)
                )
                inside = [Placed(mark, self.turn // 90, np.empty(0, np.intp))]
            place = _place_for(upright(box), [upright(placed.word.box) for placed in words])
            words[place:place] = inside
        return words


def _cell(box: Box) -> tuple[int, int]:
    return round(box.x0 * 50), round(box.y0 * 50)


def _holds(outer: Box, inner: Box) -> bool:
    x, y = (inner.x0 + inner.x1) / 2, (inner.y0 + inner.y1) / 2
    return outer.x0 < x < outer.x1 and outer.y0 < y < outer.y1


def _place_for(box: Box, others: list[Box]) -> int:
    """After the nearest word on its left, else before the nearest on its right, else last."""
    beside = [
        (other.x0, number)
        for number, other in enumerate(others)
        if box.y0 < (other.y0 + other.y1) / 2 < box.y1
    ]
    if left := [entry for entry in beside if entry[0] < box.x0]:
        return max(left)[1] + 1
    return min(beside)[1] if beside else len(others)
