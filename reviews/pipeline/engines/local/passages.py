"""A document as the engine sees it: passages, and the labelled parts that hold them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from documents.reading.model import EVIDENCE_ROLES, Block, Form, Page, Reading, Role
from reviews.pipeline.citations import sentences
from reviews.pipeline.engines.local.wording import Claim, read_claim
from reviews.pipeline.engines.local.words import COMMON

LONGEST_ROW = 80  # Words. A longer row holds prose, and is quoted sentence by sentence.
LONGEST_LABEL = 8  # Words in the first cell of a form's row, or before a colon.
LONGEST_CAPTION = 30
CAPTION = re.compile(r"(?i:table|figure|fig\.|map|photo)\s*[\d.]+\s*(?:[-–:]|[A-Z])")


class Span(NamedTuple):
    page: int
    words: list[int]


@dataclass(eq=False)
class Passage:
    """A sentence or a table row. One that runs over a page has a span on each."""

    spans: list[Span]
    text: str
    role: Role
    section: int | None
    prompt: str = ""  # The instruction or question just before it.
    label: str = ""  # Its opening words, where they only name what follows.

    @property
    def is_sentence(self) -> bool:
        """Whether it can be quoted alone, as a fragment or the lead-in to a list cannot."""
        return self.text.endswith(".") and not self.text[0].islower() and self.text.count(" ") > 3

    @property
    def stands_alone(self) -> bool:
        return self.is_sentence or self.role is Role.TABLE_ROW or bool(self.label)

    @cached_property
    def claim(self) -> Claim:
        return read_claim(self.text, prompt=self.prompt, label=self.label)


@dataclass(eq=False)
class Part:
    """A section with its subsections, or a labelled row or paragraph of a form."""

    label: str
    name: str
    section: int | None
    heading: Span
    is_section: bool = True
    parent: "Part | None" = None
    instructions: list[str] = field(default_factory=list)
    unanswered: str = ""  # An instruction that closes the part with nothing after it.
    passages: list[Passage] = field(default_factory=list)
    has_picture: bool = False

    def lineage(self) -> Iterator["Part"]:
        part: Part | None = self
        while part:
            yield part
            part = part.parent


class Document:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.passages: list[Passage] = []
        self.parts: list[Part] = []
        self._sections: dict[int, Part] = {}
        self._prompt = ""
        for page in reading.pages:
            for block in page.blocks:
                self._add(page, block)
            self._note_pictures(page)
        self._drop_cover_titles()

    def _drop_cover_titles(self) -> None:
        """In a numbered document, a title above the first number heads no answer."""
        numbered = [at for at, section in enumerate(self._reading.sections) if section.number]
        if numbered and numbered[0] < len(numbered):
            cover = [self._sections.get(at) for at in range(numbered[0])]
            self.parts = [part for part in self.parts if part not in cover]

    def _add(self, page: Page, block: Block) -> None:
        part = self._sections.get(block.section) if block.section is not None else None
        if block.role is Role.HEADING and block.section is not None and part is None:
            section = self._reading.sections[block.section]
            part = Part(section.title, section.name, block.section, Span(page.number, block.words))
            part.parent = None if section.parent is None else self._sections.get(section.parent)
            self._sections[block.section] = part
            self.parts.append(part)
            self._prompt = ""
        elif block.role is Role.INSTRUCTION:
            self._prompt = page.quote(block.words)
            if part:
                part.instructions.append(self._prompt)
                part.unanswered = self._prompt
        elif block.role in EVIDENCE_ROLES:
            passages = self._split(page, block, part)
            self.passages += passages
            for holder in part.lineage() if part and passages else ():
                holder.passages += passages
                holder.unanswered = ""
            self._prompt = "" if passages else self._prompt

    def _split(self, page: Page, block: Block, part: Part | None) -> list[Passage]:
        label, pieces = self._row(page, block) if block.row is not None else _prose(page, block)
        passages = [
            Passage([Span(page.number, words)], page.quote(words), block.role, block.section)
            for words in pieces
        ]
        if passages and self._joins_last(passages[0]):
            rest = passages.pop(0)
            self.passages[-1].spans += rest.spans
            self.passages[-1].text += " " + rest.text
        if passages:
            passages[0].prompt, passages[0].label = self._prompt, page.quote(label)
        if 0 < len(label) <= LONGEST_LABEL and page.form is not Form.SHEET:
            text = page.quote(label).rstrip(":")
            name = f"{part.name}: {text}" if part else text
            own = Part(text, name, block.section, Span(page.number, label), False, part)
            own.passages = passages
            self.parts.append(own)
        return passages

    def _row(self, page: Page, block: Block) -> tuple[list[int], list[list[int]]]:
        """A row's label, and its passages. A form's labels with nothing beside them have none."""
        assert block.table is not None and block.row is not None
        table, own = self._reading.tables[block.table], set(block.words)
        row = table.rows[block.row]
        cells = [
            [word for word in cell.words if word in own]
            for cell in row
            if cell and cell.page == page.number and own.intersection(cell.words)
        ]
        first = row[0]
        labelled = len(row) > 1 and bool(cells) and first is not None and first.words == cells[0]
        label = cells[0] if labelled and len(row) == 2 else []
        only_names = not re.search(r"\.$|\d{2}|[☐☒☑]", page.quote(block.words))
        is_header = block.row < table.header_rows and len(row) > 2
        if only_names and (is_header or (labelled and len(cells) == 1)):
            return label, []
        if len(block.words) <= LONGEST_ROW or not cells:
            return label, [block.words]
        prose = cells[1:] if label else cells
        return label, [s for cell in prose for s in sentences(page, Block(Role.ANSWER, cell))]

    def _joins_last(self, passage: Passage) -> bool:
        if not self.passages or self._prompt:
            return False
        last = self.passages[-1]
        return (
            last.role is passage.role is Role.ANSWER
            and last.section == passage.section
            and last.spans[-1].page == passage.spans[0].page - 1
            and not last.text.endswith((".", "!", "?", ":"))
            and (passage.text[0].islower() or last.text.rpartition(" ")[2] in COMMON)
        )

    def _note_pictures(self, page: Page) -> None:
        """A picture belongs to the section of the last words above it."""
        for picture in page.pictures:
            above = [
                block.section
                for block in page.blocks
                if block.section is not None and page.words[block.words[0]].box.y0 < picture.y0
            ]
            if above and above[-1] in self._sections:
                for holder in self._sections[above[-1]].lineage():
                    holder.has_picture = True


def _prose(page: Page, block: Block) -> tuple[list[int], list[list[int]]]:
    opening = [page.words[word].text for word in block.words[:LONGEST_LABEL]]
    if CAPTION.match(" ".join(opening)) and len(block.words) <= LONGEST_CAPTION:
        return [], []  # A caption only names what stands beside it.
    colon = next((at for at, text in enumerate(opening, start=1) if text.endswith(":")), 0)
    label = block.words[:colon] if colon < len(block.words) else []
    return label, sentences(page, block)
