"""What a reading is: pages of words with boxes, and the tables and sections made of them.

Readings are stored as JSON, so a new field needs a default. Everything above a word points
at words by their index in `Page.words`; a page never changes once it is stored.

A field that is a `Sequence` may be packed (see `packed`): replace it whole, never change an item.

What a page means beyond its plain words is carried alike in every format:

- Struck text is never among the words. It is in `Page.hidden`, with the reason `STRUCK`.
- A note, comment, caret or stamp is an `Annotation`, with the words that it touches. Its own text
  is no evidence, and a value read from a touched word needs a person: see `Page.annotations_on`.
- A figure that its cell rounds for show has its full value in `Word.stored`. Rules use that.
- A footnote's mark is in `Word.mark`, and not in `Word.text`. Powers and fractions stay in the
  text (m², 10⁶, 12½), and ordinals are plain (1st). A format only writes what is raised with
  `raised.as_raised`; `read_file` then tells these apart.
- Files inside a file are named in `Reading.attachments`. Intake adds each to the submission as
  "outer.pdf/inner.pdf": see `attachments`. One that cannot be taken out is a refused file.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple


class Box(NamedTuple):
    """A rectangle from 0 to 1 in the frame of the page as shown, from its top left."""

    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))


class Word(NamedTuple):
    text: str
    box: Box
    line: int = 0  # Words of one printed line share this, and stand together in `Page.words`.
    size: float = 0.0  # In points; 0 where unknown.
    bold: bool = False
    italic: bool = False
    color: int = 0  # 0xRRGGBB
    confidence: float = 1.0
    ocr: bool = False
    picture: bool = False  # Read from a picture on a page whose text layer was kept.
    cell: str = ""  # "B4" on a sheet.
    mark: str = ""  # The footnote's mark that follows it, as printed: "²" for "14²".
    stored: str = ""  # The word unrounded, "10.4%" for "10%". Empty where nothing was rounded.


# From all of the fields in order, unchecked: a third of the time, for loops over every word.
new_box: Callable[[Iterable[float]], Box] = partial(tuple.__new__, Box)
new_word: Callable[[Iterable[Any]], Word] = partial(tuple.__new__, Word)


class Method(StrEnum):
    TEXT = "text"
    OCR = "ocr"
    FAILED = "failed"


class Form(StrEnum):
    """How a page is shown to a person."""

    PRINT = "print"  # It has an image: a PDF page, a photo, a scan.
    SHEET = "sheet"  # A grid of cells: a workbook's sheet, a CSV file.
    FLOW = "flow"  # Text with no fixed page: Word, plain text.
    OUTLINE = "outline"  # A drawn boundary.


class Role(StrEnum):
    HEADING = "heading"
    ANSWER = "answer"
    TABLE_ROW = "table_row"
    PICTURE = "picture"
    INSTRUCTION = "instruction"
    CONTENTS = "contents"
    RUNNING = "running"  # Headers, footers and page numbers.


EVIDENCE_ROLES = frozenset({Role.ANSWER, Role.TABLE_ROW, Role.PICTURE})


@dataclass(slots=True)
class Block:
    """A paragraph, heading or table row. Each word of a page is in exactly one block."""

    role: Role
    words: list[int]
    section: int | None = None  # Index in `Reading.sections`.
    table: int | None = None  # For a table row: index in `Reading.tables`, and in its rows.
    row: int | None = None


@dataclass(slots=True)
class Section:
    number: str  # "4.5", or "" for an unnumbered heading.
    title: str
    page: int
    level: int = 1
    parent: int | None = None

    @property
    def name(self) -> str:
        return f"{self.number} {self.title}".strip()


STRUCK = "struck through"
LINE_ACROSS = "A line is drawn across this text."  # A note, where the line may be no strike.


@dataclass(slots=True)
class HiddenText:
    """Text that a person cannot see, or that is struck out. It is reported, and is not a word."""

    text: str
    reason: str
    box: Box | None = None

    @property
    def struck(self) -> bool:
        return self.reason == STRUCK


class AnnotationKind(StrEnum):
    NOTE = "note"  # A sticky note, a comment, a text box, or a remark on a highlight.
    CARET = "caret"  # Text to be put in.
    STAMP = "stamp"  # Also a watermark.


@dataclass(slots=True)
class Annotation:
    """Something added to a page by a later hand."""

    kind: AnnotationKind
    text: str
    words: list[int] = field(default_factory=list)  # Those that it touches; perhaps none.
    box: Box | None = None
    author: str = ""


@dataclass(slots=True)
class Page:
    number: int
    words: Sequence[Word] = field(default_factory=list)
    method: Method = Method.TEXT
    reasons: list[str] = field(default_factory=list)
    form: Form = Form.PRINT
    label: str = ""  # A sheet's name.
    width: float = 595.0  # In points, as shown.
    height: float = 842.0
    turn: int = 0  # Clockwise degrees (0, 90, 180, 270) that would stand the text upright.
    skew: float = 0.0  # Further clockwise degrees that would level its lines.
    rules: Sequence[Box] = field(default_factory=list)  # Ruling lines and edges of shaded cells.
    pictures: list[Box] = field(default_factory=list)
    hidden: list[HiddenText] = field(default_factory=list)
    blocks: Sequence[Block] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def text(self) -> str:
        parts: list[str] = []
        line = None
        for word in self.words:
            if parts:
                parts.append(" " if word.line == line else "\n")
            parts.append(word.text)
            line = word.line
        return "".join(parts)

    def quote(self, words: Iterable[int]) -> str:
        return " ".join([self.words[index].text for index in words])

    def annotations_on(self, words: Iterable[int]) -> list[Annotation]:
        wanted = set(words)
        return [each for each in self.annotations if not wanted.isdisjoint(each.words)]

    def upright(self, box: Box) -> Box:
        """Where a box lies once the page is turned and levelled, as layout and tables need."""
        x0, y0, x1, y1 = box
        width, height = self.width, self.height
        for _ in range(self.turn // 90):
            x0, y0, x1, y1 = 1 - y1, x0, 1 - y0, x1
            width, height = height, width
        if not self.skew:
            return Box(x0, y0, x1, y1)
        sin, cos = math.sin(math.radians(self.skew)), math.cos(math.radians(self.skew))
        x, y = (x0 + x1 - 1) / 2 * width, (y0 + y1 - 1) / 2 * height
        dx, dy = (x * cos - y * sin - x) / width, (x * sin + y * cos - y) / height
        return Box(x0 + dx, y0 + dy, x1 + dx, y1 + dy)


@dataclass(slots=True)
class Cell:
    text: str  # As shown: rounded, and with footnote marks. Figures are read from its words.
    page: int
    box: Box
    words: list[int]
    confidence: float = 1.0
    span: int = 1  # Columns covered; the slots after the first are None.


@dataclass(slots=True)
class Orphan:
    """A word inside a table that fits no cell."""

    page: int
    word: int
    reason: str


@dataclass(slots=True)
class Table:
    pages: list[int]
    rows: Sequence[list[Cell | None]]
    header_rows: int = 0
    orphans: list[Orphan] = field(default_factory=list)


_LAYERS_NAMED = 6


class LayerUse(StrEnum):
    COUNT = "count"
    SUBTRACT = "subtract"  # Also where it lies inside a layer that counts.
    IGNORE = "ignore"


@dataclass(slots=True)
class BoundaryLayer:
    name: str
    area_hectares: float
    use: LayerUse | None = None  # It counts until a person chooses.


@dataclass(slots=True)
class Boundary:
    area_hectares: float
    projection: str
    # Polygons, each a list of rings (the outer one first) of longitude and latitude.
    polygons: list[list[list[tuple[float, float]]]]
    layers: list[BoundaryLayer] = field(default_factory=list)  # If they cover different land.

    @property
    def awaits_choice(self) -> bool:
        return any(layer.use is None for layer in self.layers)

    @property
    def layers_in_words(self) -> str:
        uses = {LayerUse.SUBTRACT: ", subtracted", LayerUse.IGNORE: ", ignored", None: ""}
        named = [
            f"“{layer.name}”: {layer.area_hectares:,.2f} ha{uses.get(layer.use, '')}"
            for layer in self.layers[:_LAYERS_NAMED]
        ]
        more = len(self.layers) - len(named)
        return "; ".join([*named, f"{more} more"] if more else named)


@dataclass(slots=True)
class Reading:
    format: str  # "pdf", "docx", "xlsx", "csv", "shapefile", ...
    pages: list[Page]  # Numbered from 1, with no gaps.
    tables: list[Table] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    boundary: Boundary | None = None
    notes: list[str] = field(default_factory=list)  # What was set aside, and why.
    attachments: list[str] = field(default_factory=list)  # The names of the files inside it.


@dataclass(frozen=True, slots=True)
class ReadOptions:
    ocr_every_page: bool = False
    ocr_engine: str = "auto"  # "auto", "tesseract" or "rapidocr"
    workers: int = 0  # Child processes for one file; 0 means one for each usable core.
    layers: tuple[tuple[str, str], ...] = ()  # A boundary's, each with its `LayerUse`.


class UnreadableFile(Exception):
    """A file cannot be read. The message names the cause, in words for a reviewer."""
