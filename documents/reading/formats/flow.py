"""Sets text that has no printed pages on one long page, so that every word has a box."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from documents.reading import limits
from documents.reading.formats.headers import Label, count_header_rows
from documents.reading.formats.runs import BODY_SIZE, Run, Style, as_shown, plainly_written
from documents.reading.model import (
    Annotation,
    Block,
    Box,
    Cell,
    Form,
    HiddenText,
    Page,
    Reading,
    Role,
    Table,
    Word,
)

HEADING_SIZES = (20.0, 17.0, 15.0, 13.0, 12.5, 12.0)  # By level.

# In points.
_WIDTH, _LEAST_HEIGHT, _MARGIN, _CELL_PADDING = 595.0, 842.0, 56.0, 4.0
# As shares of the size of the type.
_LETTER_WIDTH, _SPACE_WIDTH, _LINE_HEIGHT, _PARAGRAPH_GAP = 0.5, 0.28, 1.25, 0.9

_TOKEN = re.compile(r"\n|[^\S\n]+|[☐☑☒]|[^\s☐☑☒]+")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b\u2060\ufeff]")


@dataclass(slots=True)
class Paragraph:
    runs: list[Run]
    role: Role = Role.ANSWER
    comments: list[Annotation] = field(default_factory=list)  # Each touches all of its words.
    stored: str = ""  # Its text unrounded, if it is a cell that rounds a figure for show.

    @classmethod
    def heading(cls, runs: Iterable[Run], level: int) -> "Paragraph":
        size = HEADING_SIZES[min(max(level, 1), len(HEADING_SIZES)) - 1]
        styled = [Run(text, style._replace(size=size, bold=True)) for text, style in runs]
        return cls(styled, Role.HEADING)

    def as_heading(self, level: int) -> "Paragraph":
        return replace(self.heading(self.runs, level), comments=self.comments)

    @property
    def text(self) -> str:
        return " ".join("".join(run.text for run in self.runs if not run.style.unseen).split())

    @property
    def bold(self) -> bool:
        return all(style.bold for text, style in self.runs if text.strip() and not style.unseen)


@dataclass(slots=True)
class GridCell:
    paragraphs: list[Paragraph] = field(default_factory=list)
    span: int = 1


@dataclass(slots=True)
class Grid:
    rows: list[list[GridCell]]
    header_rows: int | None = None  # None where the file does not say.

    @property
    def width(self) -> int:
        return max((sum(cell.span for cell in row) for row in self.rows), default=0)


Part = Paragraph | Grid


def typeset(kind: str, parts: Iterable[Part], form: Form = Form.FLOW) -> Reading:
    return typeset_pages(kind, [parts], form)


def typeset_pages(kind: str, pages: Iterable[Iterable[Part]], form: Form = Form.FLOW) -> Reading:
    """For a file that does divide its text, as a presentation does into slides."""
    reading = Reading(kind, [])
    for parts in pages:
        limits.refuse_above(limits.MAX_PAGES, len(reading.pages) + 1, "pages")
        setter = _Typesetter(reading)
        for part in parts:
            if isinstance(part, Grid):
                setter.add_grid(part)
            else:
                setter.add_paragraph(part)
        reading.pages.append(setter.finish(form))
    return reading


def table_parts(rows: list[list[tuple[list[Part], int]]], header_rows: int = 0) -> Iterator[Part]:
    """A table from what each cell holds and the columns that it spans.

    Tables also serve as frames: around an answer, a cover page, or a heading and its text.
    """
    grid: list[list[GridCell]] = []
    framed = all(len(cells) == 1 for cells in rows)
    for cells in rows:
        held = [part for parts, _ in cells for part in parts]
        if framed or _is_frame(held, sum(bool(parts) for parts, _ in cells)):
            if grid:
                yield Grid(grid, header_rows or None)
            yield from held
            grid, header_rows = [], 0
        else:
            grid.append([GridCell(_paragraphs(parts), span) for parts, span in cells])
    if grid:
        yield Grid(grid, header_rows or None)


def _is_frame(held: list[Part], filled_cells: int) -> bool:
    return any(
        isinstance(part, Grid) or (part.role is Role.HEADING and filled_cells == 1) for part in held
    )


def _paragraphs(parts: list[Part]) -> list[Paragraph]:
    return [part for part in parts if isinstance(part, Paragraph)]


class _Typesetter:
    """Boxes are in points until `finish`, when the height of the page is known."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._number = len(reading.pages) + 1
        self._first_table = len(reading.tables)
        self._hidden: list[HiddenText] = []
        self._comments: dict[int, Annotation] = {}  # By identity: one may span paragraphs.
        self._words: list[Word] = []
        self._blocks: list[Block] = []
        self._prompts: set[int] = set()
        self._top = _MARGIN
        self._line = 0

    def add_paragraph(self, paragraph: Paragraph) -> None:
        first = len(self._words)
        self._line += 1
        bottom = self._set(paragraph, _MARGIN, _WIDTH - _MARGIN, self._top, new_lines=True)
        if len(self._words) > first:
            self._top = bottom + _PARAGRAPH_GAP * BODY_SIZE
            self._add_blocks(first, Block(paragraph.role, []))

    def add_grid(self, grid: Grid) -> None:
        width = grid.width
        limits.refuse_above(limits.MAX_TABLE_SLOTS, width * len(grid.rows), "table cells")
        rows: list[list[Cell | None]] = []
        labels = []
        for cells in grid.rows:
            first = len(self._words)
            row = self._set_row(cells, width)
            if any(row):
                self._add_blocks(
                    first, Block(Role.TABLE_ROW, [], None, len(self._reading.tables), len(rows))
                )
                rows.append(row)
                labels.append([self._label(cell) for cell in row if cell])
            else:
                self._add_blocks(first, Block(Role.ANSWER, []))
        if rows:
            stated = grid.header_rows
            header_rows = count_header_rows(labels) if stated is None else min(stated, len(rows))
            self._reading.tables.append(Table([self._number], rows, header_rows))
            self._top += _PARAGRAPH_GAP * BODY_SIZE

    def finish(self, form: Form) -> Page:
        height = max(_LEAST_HEIGHT, self._top + _MARGIN)

        def scaled(box: Box) -> Box:
            return Box(box.x0 / _WIDTH, box.y0 / height, box.x1 / _WIDTH, box.y1 / height)

        for table in self._reading.tables[self._first_table :]:
            for row in table.rows:
                for cell in filter(None, row):
                    cell.box = scaled(cell.box)
        words = [word._replace(box=scaled(word.box)) for word in self._words]
        page = Page(
            self._number, words, form=form, width=_WIDTH, height=height, blocks=self._blocks
        )
        page.hidden, page.annotations = self._hidden, list(self._comments.values())
        return page

    def _set_row(self, cells: list[GridCell], width: int) -> list[Cell | None]:
        self._line += 1
        row: list[Cell | None] = []
        bottom = self._top
        for cell in cells:
            step = (_WIDTH - 2 * _MARGIN) / width
            left = _MARGIN + len(row) * step
            right = left + cell.span * step - min(_CELL_PADDING, step / 4)
            first, top = len(self._words), self._top
            for paragraph in cell.paragraphs:
                top = self._set(paragraph, left, right, top, new_lines=False)
            bottom = max(bottom, top)
            row += [self._cell(first, cell.span), *[None] * (cell.span - 1)]
        self._top = bottom + _CELL_PADDING
        return row + [None] * (width - len(row))

    def _cell(self, first: int, span: int) -> Cell | None:
        indexes = [i for i in range(first, len(self._words)) if i not in self._prompts]
        if not indexes:
            return None
        words = [self._words[index] for index in indexes]
        text = " ".join(word.text for word in words)
        confidence = min(word.confidence for word in words)
        box = Box.around(word.box for word in words)
        return Cell(text, self._number, box, indexes, confidence, span)

    def _label(self, cell: Cell) -> Label:
        return Label(cell.text, all(self._words[index].bold for index in cell.words))

    def _set(
        self, paragraph: Paragraph, left: float, right: float, top: float, *, new_lines: bool
    ) -> float:
        """Wrap a paragraph between two edges, and return where it ends."""
        runs, hidden = as_shown(paragraph.runs)
        self._hidden += hidden
        x, height, first = left, 0.0, len(self._words)
        for text, style in _words_of(runs):
            width = min(len(text) * _LETTER_WIDTH * style.size, right - left)
            if x > left and (text == "\n" or x + width > right):
                x, top, height = left, top + height, 0.0
                self._line += new_lines
            if text != "\n":
                self._add_word(text, style, Box(x, top, x + width, top + style.size))
                x += width + _SPACE_WIDTH * style.size
                height = max(height, _LINE_HEIGHT * style.size)
        if len(full := paragraph.stored.split()) == len(self._words) - first:
            for index, stored in enumerate(full, first):
                if stored != self._words[index].text:
                    self._words[index] = self._words[index]._replace(stored=stored)
        for comment in paragraph.comments:
            self._comments.setdefault(id(comment), comment).words += range(first, len(self._words))
        return top + height

    def _add_word(self, text: str, style: Style, box: Box) -> None:
        limits.refuse_above(limits.MAX_WORDS, len(self._words) + 1, "words")
        if style.prompt:
            self._prompts.add(len(self._words))
        word = Word(text, box, self._line, style.size, style.bold, style.italic, style.color)
        if style.confidence is not None:
            word = word._replace(confidence=style.confidence, ocr=True, picture=True)
        self._words.append(word)

    def _add_blocks(self, first: int, block: Block) -> None:
        """Give `block` the words from `first` on. Prompts among them get a block of their own."""
        prompts = Block(Role.INSTRUCTION, [])
        for index in range(first, len(self._words)):
            (prompts if index in self._prompts else block).words.append(index)
        self._blocks += [made for made in (block, prompts) if made.words]


def _words_of(runs: list[Run]) -> Iterator[Run]:
    """Words and line breaks. Editors split a word over runs; it takes the style of its first."""
    word: Run | None = None
    for text, style in runs:
        for token in _TOKEN.findall(plainly_written(_INVISIBLE.sub("", text))):
            stands_alone = token in "\n☐☑☒"
            if word and (stands_alone or token.isspace() or style.prompt != word.style.prompt):
                yield word
                word = None
            if stands_alone:
                yield Run(token, style)
            elif not token.isspace():
                word = Run(word.text + token, word.style) if word else Run(token, style)
    if word:
        yield word
