"""Lays a page out for the viewer: as print, a grid of cells, flowing text or an outline."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar

from django.core.paginator import Page as Part
from django.core.paginator import Paginator

from documents.reading.model import Block, Boundary, Box, Page, Reading, Role, Table

# A sheet or a Word file is one page of any length, so it is shown in parts that open at once.
CELLS_IN_A_PART = 4000
BLOCKS_IN_A_PART = 200
OUTLINE_SIZE = 1000  # The longer side of a drawn boundary, in the units of its drawing.
_HIGHLIGHT_MARGIN = 1.5  # In points, so that descenders and accents lie inside.
_CELL = re.compile(r"([A-Z]+)(\d+)")


@dataclass(frozen=True)
class Rectangle:
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Print:
    """Rectangles are in points on the page's image; `transform` stands it upright in `frame`."""

    kind: ClassVar = "print"
    frame: Rectangle
    transform: str
    highlights: list[Rectangle]
    words: list[tuple[str, Rectangle]]


@dataclass(frozen=True)
class Piece:
    """The least that can be selected: a word, or a sheet's cell."""

    text: str
    words: list[int]
    marked: bool
    bold: bool = False


@dataclass(frozen=True)
class Sheet:
    kind: ClassVar = "sheet"
    columns: list[str]
    rows: list[tuple[int, list[Piece | None]]]
    part: Part


@dataclass(frozen=True)
class Outline:
    frame: Rectangle
    paths: list[str]
    boundary: Boundary


@dataclass(frozen=True)
class Flow:
    """Each passage is a role and rows of cells. Only a table has more than one cell."""

    kind: ClassVar = "flow"
    passages: list[tuple[Role, list[list[list[Piece]]]]]
    part: Part
    outline: Outline | None  # Drawn above the words of a boundary file.


Layout = Print | Sheet | Flow


def as_print(page: Page, highlights: Iterable[Box]) -> Print:
    width, height = page.width, page.height

    def placed(box: Box, margin: float = 0) -> Rectangle:
        x, y = box.x0 * width - margin, box.y0 * height - margin
        across, down = box.x1 * width + margin - x, box.y1 * height + margin - y
        return Rectangle(round(x, 2), round(y, 2), round(across, 2), round(down, 2))

    shift = {0: (0, 0), 90: (height, 0), 180: (width, height), 270: (0, width)}[page.turn]
    return Print(
        frame=Rectangle(0, 0, *((height, width) if page.turn % 180 else (width, height))),
        transform=f"translate({shift[0]} {shift[1]}) rotate({page.turn})",
        highlights=[placed(box, _HIGHLIGHT_MARGIN) for box in highlights],
        words=[(word.text, placed(word.box)) for word in page.words],
    )


def as_sheet(page: Page, marked: Collection[int], part: str | None = None) -> Sheet:
    cells: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for offset, word in enumerate(page.words):
        if address := _CELL.match(word.cell):
            cells[int(address[2])][address[1]].append(offset)
    columns = sorted({name for row in cells.values() for name in row}, key=lambda n: (len(n), n))
    numbers = sorted(cells)
    words = [[offset for cell in cells[number].values() for offset in cell] for number in numbers]
    shown = _part(words, marked, max(1, CELLS_IN_A_PART // max(1, len(columns))), part)

    def piece(offsets: list[int]) -> Piece | None:
        return _piece(page, offsets, marked) if offsets else None

    rows = [(numbers[at], [piece(cells[numbers[at]][name]) for name in columns]) for at in shown]
    return Sheet(columns, rows, shown)


def as_flow(page: Page, reading: Reading, marked: Collection[int], part: str | None = None) -> Flow:
    shown = _part([block.words for block in page.blocks], marked, BLOCKS_IN_A_PART, part)

    def row(block: Block) -> list[list[Piece]]:
        cells = _cells(page, block, reading.tables)
        return [[_piece(page, [offset], marked) for offset in cell] for cell in cells]

    passages = []
    for table, blocks in groupby((page.blocks[at] for at in shown), lambda block: block.table):
        if table is None:
            passages += [(block.role, [row(block)]) for block in blocks]
        else:
            passages.append((Role.TABLE_ROW, [row(block) for block in blocks]))
    return Flow(passages, shown, as_outline(reading.boundary) if reading.boundary else None)


def as_outline(boundary: Boundary) -> Outline | None:
    corners = [corner for rings in boundary.polygons for ring in rings for corner in ring]
    if not corners:
        return None
    origin, latitude = corners[0]
    squeeze = math.cos(math.radians(latitude))  # Meridians draw together towards the poles.

    def flat(corner: tuple[float, float]) -> tuple[float, float]:
        return ((corner[0] - origin + 180) % 360 - 180) * squeeze, -corner[1]

    xs, ys = zip(*map(flat, corners), strict=True)
    left, top, width, height = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    scale = OUTLINE_SIZE / (max(width, height) or 1)

    def traced(ring: list[tuple[float, float]]) -> str:
        points = (f"{(x - left) * scale:.0f},{(y - top) * scale:.0f}" for x, y in map(flat, ring))
        return f"M{' '.join(point for point, _ in groupby(points))}Z"

    frame = Rectangle(0, 0, math.ceil(width * scale), math.ceil(height * scale))
    return Outline(frame, ["".join(map(traced, rings)) for rings in boundary.polygons], boundary)


def line_boxes(page: Page, words: Iterable[int]) -> list[Box]:
    """A box for each run of neighbouring words on one line."""
    runs = groupby(enumerate(words), lambda at: (at[1] - at[0], page.words[at[1]].line))
    return [Box.around(page.words[offset].box for _, offset in run) for _, run in runs]


def _piece(page: Page, words: list[int], marked: Collection[int]) -> Piece:
    is_marked = any(offset in marked for offset in words)
    return Piece(page.quote(words), words, is_marked, page.words[words[0]].bold)


def _part(items: list[list[int]], marked: Collection[int], size: int, asked: str | None) -> Part:
    """The positions of the items to show: the part asked for, or the first with a marked word."""
    first = next((at for at, words in enumerate(items) if any(w in marked for w in words)), 0)
    return Paginator(range(len(items)), size).get_page(asked or first // size + 1)


def _cells(page: Page, block: Block, tables: Sequence[Table]) -> list[list[int]]:
    if block.table is None or block.row is None:
        return [block.words]
    row = tables[block.table].rows[block.row]
    cells = [cell.words if cell and cell.page == page.number else [] for cell in row]
    placed = {offset for cell in cells for offset in cell}
    loose = [offset for offset in block.words if offset not in placed]
    return [*cells, loose] if loose else cells
