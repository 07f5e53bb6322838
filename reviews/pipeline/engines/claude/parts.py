"""A document as the model sees it: marked text and a few page images, in parts that fit a call."""

import base64
import hashlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from statistics import fmean

from anthropic.types import ImageBlockParam, TextBlockParam
from PIL import Image

from checklists.spec.kinds import DocumentKind
from documents.reading import reader
from documents.reading.model import Block, Form, Method, Page, Reading, Role, UnreadableFile
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.claude.cost import guess_tokens
from reviews.pipeline.engines.claude.prompts import PART_TOKENS

IMAGE_EDGE = 1100  # Pixels on the long side: enough for a map's legend.
IMAGE_TOKENS = IMAGE_EDGE**2 // 750  # The most that such an image costs.
PART_IMAGES = 20  # Above this the API applies stricter limits.
POOR_CONFIDENCE = 0.85  # Mean confidence of OCR below which a page reads badly.
MAP_SHARE = 0.2  # Of a page. A smaller picture is a logo or a signature.
MAP_WORDS = re.compile(r"\b(maps?|satellite|imagery|aerial)\b", re.IGNORECASE)

MARKS = {
    Role.HEADING: "# ",
    Role.INSTRUCTION: "[template] ",
    Role.CONTENTS: "[contents] ",
    Role.RUNNING: "[margin] ",
    Role.PICTURE: "[picture] ",
}
OPENS_A_TAG = re.compile(r"<(?=\s*/?\s*[^\W\d])")


@dataclass(frozen=True)
class Line:
    page: int
    section: int | None
    text: str
    image: bool = False  # The page's image is sent with this line.

    @property
    def tokens(self) -> int:
        # An image takes so much of a part that no more than PART_IMAGES fit.
        return guess_tokens(self.text) + self.image * (PART_TOKENS // PART_IMAGES)


@dataclass
class Part:
    source: Source
    lines: list[Line]
    notes: list[str] = field(default_factory=list)  # Images that could not be sent.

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
    def content(self) -> list[TextBlockParam | ImageBlockParam]:
        blocks: list[TextBlockParam | ImageBlockParam] = [{"type": "text", "text": "<document>"}]
        for number in self.image_pages:
            try:
                image = _image(self.source, number)
            except UnreadableFile as error:
                self.notes.append(f"Claude was not shown the image of page {number}. {error}")
            else:
                blocks += [{"type": "text", "text": f"<image of page {number}>"}, image]
        return [
            *blocks,
            {"type": "text", "text": self.text, "cache_control": {"type": "ephemeral"}},
        ]


def split(source: Source) -> list[Part]:
    """Puts every line in one part. Only a section too long for a part of its own is divided."""
    parts: list[Part] = []
    room = 0
    for _, group in groupby(_lines(source), key=lambda line: line.section):
        section = list(group)
        fits = sum(line.tokens for line in section) <= PART_TOKENS
        for piece in [section] if fits else [[line] for line in section]:
            tokens = sum(line.tokens for line in piece)
            if not parts or tokens > room:
                parts.append(Part(source, []))
                room = PART_TOKENS
            parts[-1].lines += piece
            room -= tokens
    return parts


def _lines(source: Source) -> Iterator[Line]:
    section = None
    for page in source.reading.pages:
        if page.blocks and page.blocks[0].section is not None:
            section = page.blocks[0].section
        if _needs_image(page, source.kind):
            yield Line(page.number, section, "", image=True)
        if page.label:
            yield Line(page.number, section, _defused(f"[sheet] {page.label}"))
        for block in page.blocks:
            section = section if block.section is None else block.section
            for text in _slices(_defused(_block_text(source.reading, page, block))):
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


def _slices(text: str) -> Iterator[str]:
    """A text file can be one endless paragraph. No character is more than two tokens' bytes."""
    longest = PART_TOKENS // 2
    while len(text) > longest:
        cut = text.rfind(" ", 1, longest) + 1 or longest
        yield text[:cut]
        text = text[cut:]
    yield text


def _defused(text: str) -> str:
    """Keeps the document's own words from closing it, or from posing as a page or a task."""
    return OPENS_A_TAG.sub("‹", text)


def _needs_image(page: Page, kind: DocumentKind) -> bool:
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


def _image(source: Source, number: int) -> ImageBlockParam:
    drawn = reader.render_page(source.path, number, width=IMAGE_EDGE)
    with Image.open(io.BytesIO(drawn)) as shown:
        image = shown.convert("RGB").rotate(-source.reading.pages[number - 1].turn, expand=True)
    image.thumbnail((IMAGE_EDGE, IMAGE_EDGE))
    saved = io.BytesIO()
    image.save(saved, "JPEG", quality=85)
    data = base64.b64encode(saved.getvalue()).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": data}}
