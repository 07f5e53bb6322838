"""A document as the model sees it: marked text and a few page images, in excerpts that fit."""

import base64
import hashlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby
from statistics import fmean

from PIL import Image

from checklists.spec.kinds import DocumentKind, Kind
from documents.reading import reader
from documents.reading.model import Block, Form, Method, Page, Reading, Role, UnreadableFile
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.llm.budget import EXCERPT_TOKENS
from reviews.pipeline.engines.llm.cost import guess_tokens
from reviews.pipeline.engines.llm.prompts import defused
from reviews.pipeline.engines.llm.transport import IMAGE_EDGE, IMAGE_TOKENS, PageImage
from reviews.pipeline.text.passages import is_deep_in_a_table

EXCERPT_IMAGES = 20  # Above this the API applies stricter limits.
POOR_CONFIDENCE = 0.85  # Mean confidence of OCR below which a page reads badly.
MAP_SHARE = 0.2  # Of a page. A smaller picture is a logo or a signature.
MAP_WORDS = re.compile(r"\b(maps?|satellite|imagery|aerial)\b", re.IGNORECASE)
LEFT_OUT = "[rows left out]"

MARKS = {
    Role.HEADING: "# ",
    Role.INSTRUCTION: "[template] ",
    Role.CONTENTS: "[contents] ",
    Role.RUNNING: "[margin] ",
    Role.PICTURE: "[picture] ",
}


@dataclass(frozen=True)
class Line:
    page: int
    section: int | None
    text: str
    image: bool = False  # The page's image is sent with this line.

    def share_of(self, tokens: int) -> int:
        """An image takes so much of an excerpt that no more than `EXCERPT_IMAGES` fit."""
        image = max(IMAGE_TOKENS, tokens // EXCERPT_IMAGES)
        return guess_tokens(f"{self.text}\n") + self.image * image


@dataclass
class Excerpt:
    source: Source
    lines: list[Line]
    notes: list[str] = field(default_factory=list)  # What could not be sent.

    @cached_property
    def text(self) -> str:
        pages = []
        for number, lines in groupby(self.lines, key=lambda line: line.page):
            body = "\n".join(line.text for line in lines if line.text)
            pages.append(f"<page {number}>\n{body}")
        return "\n".join([*pages, "</document>"])

    @property
    def image_pages(self) -> list[int]:
        return [line.page for line in self.lines if line.image]

    @property
    def tokens(self) -> int:
        return guess_tokens(self.text) + len(self.image_pages) * IMAGE_TOKENS

    @cached_property
    def digest(self) -> str:
        """Stands for all that is sent, without the cost of drawing the images."""
        images = (self.source.document, self.image_pages) if self.image_pages else None
        return hashlib.sha256(repr((self.text, images)).encode()).hexdigest()

    @cached_property
    def content(self) -> list[str | PageImage]:
        blocks: list[str | PageImage] = ["<document>"]
        for number in self.image_pages:
            try:
                image = _image(self.source, number)
            except UnreadableFile as error:
                self.notes.append(f"The model was not shown the image of page {number}. {error}")
            else:
                blocks += [f"<image of page {number}>", image]
        return [*blocks, self.text]


def split(
    source: Source, tokens: int = EXCERPT_TOKENS, *, images: bool = True, most_rows: int = 0
) -> list[Excerpt]:
    """Puts every line in one excerpt. Only a section too long for one of its own is divided.

    Of a sheet's table with more than `most_rows`, only the first and the last rows are given.
    """
    excerpts: list[Excerpt] = []
    room = 0
    lines = _lines(source, tokens, images and tokens > IMAGE_TOKENS, most_rows)
    for _, group in groupby(lines, key=lambda line: line.section):
        section = list(group)
        fits = sum(line.share_of(tokens) for line in section) <= tokens
        for piece in [section] if fits else [[line] for line in section]:
            share = sum(line.share_of(tokens) for line in piece)
            if not excerpts or share > room:
                excerpts.append(Excerpt(source, []))
                room = tokens
            excerpts[-1].lines += piece
            room -= share
            if any(line.text == LEFT_OUT for line in piece):
                excerpts[-1].notes.append(
                    f"The model was not sent the middle of a sheet's table of over {most_rows} "
                    "rows. Rules on columns read every row."
                )
    return excerpts


def _lines(source: Source, tokens: int, images: bool, most_rows: int) -> Iterator[Line]:
    section = None
    for page in source.reading.pages:
        if page.blocks and page.blocks[0].section is not None:
            section = page.blocks[0].section
        if images and _needs_image(page, source.kind):
            yield Line(page.number, section, "", image=True)
        if page.label:
            yield Line(page.number, section, defused(f"[sheet] {page.label}"))
        rows = most_rows if page.form is Form.SHEET else 0
        is_deep = partial(is_deep_in_a_table, source.reading, most_rows=rows)
        for left_out, blocks in groupby(page.blocks, key=is_deep):
            if left_out:
                yield Line(page.number, section, LEFT_OUT)
                continue
            for block in blocks:
                section = section if block.section is None else block.section
                for text in _slices(defused(_block_text(source.reading, page, block)), tokens // 2):
                    yield Line(page.number, section, MARKS.get(block.role, "") + text)


def _block_text(reading: Reading, page: Page, block: Block) -> str:
    if block.table is None or block.row is None:
        return page.quote(block.words)
    row = reading.tables[block.table].rows[block.row]
    column = {
        word: index
        for index, cell in enumerate(row)
        if cell and cell.page == page.number
        for word in cell.words
    }
    text, last = "", 0
    for word in block.words:
        here = column.get(word, last)
        text += " |" * (here - last if here >= last else 1) + " " + page.words[word].text
        last = here
    return text.strip()


def _slices(text: str, longest: int) -> Iterator[str]:
    """A text file can be one endless paragraph. No character is more than two tokens' bytes."""
    while len(text) > longest:
        cut = text.rfind(" ", 1, longest) + 1 or longest
        yield text[:cut]
        text = text[cut:]
    yield text


def _needs_image(page: Page, kind: Kind) -> bool:
    if page.form is not Form.PRINT:
        return False
    if kind is DocumentKind.MAP or page.method is Method.FAILED:
        return True
    if page.method is Method.OCR and page.words:
        return fmean(word.confidence for word in page.words) < POOR_CONFIDENCE
    pictured = sum((box.x1 - box.x0) * (box.y1 - box.y0) for box in page.pictures)
    # A plan's large pictures, past its cover, are mostly maps, and often have no caption.
    in_plan = kind is DocumentKind.PROJECT_PLAN and page.number > 1
    return pictured >= MAP_SHARE and (in_plan or bool(MAP_WORDS.search(page.text)))


def _image(source: Source, number: int) -> PageImage:
    drawn = reader.render_page(source.path, number, width=IMAGE_EDGE)
    with Image.open(io.BytesIO(drawn)) as shown:
        image = shown.convert("RGB").rotate(-source.reading.pages[number - 1].turn, expand=True)
    image.thumbnail((IMAGE_EDGE, IMAGE_EDGE))
    saved = io.BytesIO()
    image.save(saved, "JPEG", quality=85)
    return PageImage(base64.b64encode(saved.getvalue()).decode())
