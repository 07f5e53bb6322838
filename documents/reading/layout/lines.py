"""Printed lines, their styles, and the order in which a person reads them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter, mul
from statistics import median
from typing import NamedTuple

from documents.reading.columns import SENTENCE_END, Piece, columns_among
from documents.reading.model import Block, Box, Form, Page, Role

BULLET = re.compile(
    r"(?:[•●○◦▪■‣·*➢➤►\uf000-\uf8ff]\s*|[-–—oe«¢+]\s+(?=[A-Z])|-\s+|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]\s+)"
)
# Lines whose tops are further apart than this many font sizes are in different paragraphs.
PARAGRAPH_PITCH = 1.85
# A line that stops this share of the page's width short of the margin was ended on purpose.
SHORT_OF_MARGIN = 0.12
# So many lines of prose in each half of a page, and fewer across its middle, make two columns.
COLUMN_LINES = 10
# Colours closer than this in each channel look the same.
COLOR_STEP = 48


class Style(NamedTuple):
    size: float
    bold: bool
    italic: bool
    color: tuple[int, ...]


PLAIN = Style(0.0, False, False, (0, 0, 0))  # All that is known of scanned words.


@lru_cache(maxsize=1024)
def _style(size: float, bold: bool, italic: bool, color: int) -> Style:
    channels = tuple(channel // COLOR_STEP for channel in color.to_bytes(3))
    return Style(round(size * 2) / 2, bold, italic, channels)


@dataclass(slots=True, eq=False)
class Line:
    """A printed line, a table row, or a paragraph of a file that marks its paragraphs."""

    page: Page
    words: Sequence[int]  # A range where it can be: a long document has many lines.
    role: Role | None = None  # None until something claims it; what is left is an answer.
    table: int | None = None
    row: int | None = None
    whole: bool = False  # A paragraph in itself.
    footnote: bool = False
    margin: float = 1.0  # Where the full lines of its page or column end.
    column: int | None = None  # From the left, where the text stands in columns.
    text: str = field(init=False)
    box: Box = field(init=False)
    style: Style = field(init=False)
    uniform: bool = field(init=False)  # Nearly all of it is in that style.
    ocr: bool = field(init=False)

    def __post_init__(self) -> None:
        words = [self.page.words[index] for index in self.words]
        self.text = " ".join([word.text for word in words])
        boxes = [word.box for word in words]
        turned = self.page.turn or self.page.skew
        self.box = Box.around(map(self.page.upright, boxes) if turned else boxes)
        self.ocr = all(word.ocr for word in words)
        letters: dict[Style, int] = defaultdict(int)
        for look, alike in groupby(words, attrgetter("size", "bold", "italic", "color")):
            letters[PLAIN if self.ocr else _style(*look)] += sum([len(word.text) for word in alike])
        self.style = max(letters, key=letters.__getitem__)
        self.uniform = letters[self.style] >= 0.75 * sum(letters.values())

    @property
    def size(self) -> float:
        """In points. On a scan it is an estimate, too rough to be part of the style."""
        return self.style.size or median(self.page.words[index].size for index in self.words)

    @property
    def height(self) -> float:
        """The size of its type, as a share of the page's height."""
        if self.style.size:
            return self.style.size / (self.page.width if self.page.turn % 180 else self.page.height)
        boxes = [self.page.upright(self.page.words[index].box) for index in self.words]
        return max(median(box.y1 - box.y0 for box in boxes), 0.8 * (self.box.y1 - self.box.y0))

    @property
    def middle(self) -> float:
        return (self.box.y0 + self.box.y1) / 2

    @property
    def ends_sentence(self) -> bool:
        return bool(SENTENCE_END.search(self.text))

    @property
    def is_full(self) -> bool:
        return not self.whole and self.box.x1 > self.margin - SHORT_OF_MARGIN

    @property
    def is_bullet(self) -> bool:
        return bool(BULLET.match(self.text))


def lines_of(page: Page) -> list[Line]:
    if page.form is not Form.PRINT and page.blocks:
        return [line for block in page.blocks for line in _paragraph(page, block)]
    lines, start = [], 0
    for (_, picture), words in groupby(page.words, lambda word: (word.line, word.picture)):
        stop = start + len(list(words))
        lines.append(Line(page, range(start, stop), Role.PICTURE if picture else None))
        start = stop
    return lines


def _paragraph(page: Page, block: Block) -> list[Line]:
    """A paragraph that the file itself marks, cut where an answer follows a request in italics."""
    words = [page.words[index] for index in block.words]
    parts = [block.words]
    if block.role is Role.ANSWER and words and (words[0].italic or words[0].color):
        for cut, (last, word) in enumerate(pairwise(words), start=1):
            restyled = (last.italic, last.color) != (word.italic, word.color)
            if restyled and SENTENCE_END.search(last.text):
                parts = [block.words[:cut], block.words[cut:]]
                break
    role = None if block.role is Role.ANSWER else block.role
    return [Line(page, part, role, block.table, block.row, whole=True) for part in parts if part]


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Paragraphs from the top down: a file keeps text that was edited in later at its end."""
    if not lines or lines[0].whole:
        return lines
    if lines[0].page.form is not Form.PRINT:
        return _with_margin(sorted(lines, key=_first_word))
    stretches = _mark_columns(lines)
    if not _is_one_column(lines):
        return _with_margin(sorted(lines, key=_first_word))
    runs: list[list[Line]] = []
    for line in (line for line in lines if line.column is None):
        if runs and (_beside(runs[-1][-1], line) or is_just_below(runs[-1][-1], line)):
            runs[-1].append(line)
        else:
            runs.append([line])
    runs += stretches
    runs.sort(key=lambda run: run[0].box.y0)
    joined: list[Line] = []
    for line in (line for run in runs for line in run):
        if joined and _beside(joined[-1], line):
            joined[-1] = Line(line.page, [*joined[-1].words, *line.words], line.role)
        elif joined and _beside(line, joined[-1]):
            joined[-1] = Line(line.page, [*line.words, *joined[-1].words], line.role)
        else:
            joined.append(line)
    return _with_margin(joined)


def _first_word(line: Line) -> int:
    return min(line.words)


def _mark_columns(lines: list[Line]) -> list[list[Line]]:
    """Each stretch that is set in columns, with its lines in the order of the page's words."""
    free, page = [line for line in lines if line.role in (None, Role.TABLE_ROW)], lines[0].page
    size = (page.height, page.width) if page.turn % 180 else (page.width, page.height)
    edges = [Box(*map(mul, line.box, size * 2)) for line in free]
    pieces = [Piece(n, edges[n], line.text) for n, line in enumerate(free) if not line.role]
    rows = [edges[n] for n, line in enumerate(free) if line.role]
    stretches = []
    for line in lines:  # They may have been ordered before, among other lines.
        line.column = None
    for columns in columns_among(pieces, rows):
        for number, column in enumerate(columns):
            margin = max(free[piece.number].box.x1 for piece in column)
            for piece in column:
                free[piece.number].column, free[piece.number].margin = number, margin
        stretch = [free[piece.number] for column in columns for piece in column]
        stretches.append(sorted(stretch, key=_first_word))
    return stretches


def _with_margin(lines: list[Line]) -> list[Line]:
    edges = [line.box.x1 for line in lines if line.role is None and len(line.words) > 6]
    for line in lines:
        if line.column is None:
            line.margin = max(edges, default=1.0)
    return lines


def _is_one_column(lines: Sequence[Line]) -> bool:
    prose = [line.box for line in lines if line.role is None and len(line.words) > 4]
    left, right = sum(box.x1 < 0.52 for box in prose), sum(box.x0 > 0.48 for box in prose)
    return min(left, right) < max(COLUMN_LINES, len(prose) - left - right)


def _beside(left: Line, right: Line) -> bool:
    return (
        left.role is right.role is None
        and left.column == right.column
        and abs(left.middle - right.middle) < 0.5 * max(left.height, right.height)
        and left.box.x1 <= right.box.x0 + 0.01
    )


def is_just_below(above: Line, line: Line, pitch: float = PARAGRAPH_PITCH) -> bool:
    if line.whole or above.page is not line.page or Role.TABLE_ROW in (above.role, line.role):
        return False
    return 0 < line.middle - above.middle < pitch * max(above.height, line.height)


def continues(above: Line, line: Line) -> bool:
    """Whether a line carries on the paragraph of the one before it."""
    if line.page.form is Form.SHEET:
        return False
    unfinished = above.is_full and not above.ends_sentence
    if line.is_bullet and not (unfinished and line.text[0].isalnum()):
        return False
    if unfinished and _heads_next_column(above, line):
        return True
    if unfinished or (line.text[0].islower() and not above.ends_sentence):
        # Double spacing is no break in the middle of a sentence.
        return is_just_below(above, line, PARAGRAPH_PITCH * (1.5 if line.text[0].islower() else 1))
    return above.is_full and is_just_below(above, line)


def _heads_next_column(above: Line, line: Line) -> bool:
    return (
        above.column is not None
        and line.column == above.column + 1
        and above.page is line.page
        and above.style == line.style
    )


def body_style(lines: Sequence[Line]) -> Style:
    """The style of most of a document's prose."""
    styles: Counter[Style] = Counter()
    for line in lines:
        if line.role is None:
            size = round(line.size) if line.ocr else line.size
            styles[line.style._replace(size=size, italic=False)] += len(line.text)
    return styles.most_common(1)[0][0] if styles else PLAIN
