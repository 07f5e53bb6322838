"""The characters of a page's text layer, each with its place and style."""

import math
import unicodedata
from collections.abc import Callable, Iterable
from ctypes import POINTER, c_float, c_uint, c_ushort
from functools import cached_property
from itertools import count, pairwise, repeat
from string import digits
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.reading.pdf import calls
from documents.reading.pdf.fonts import Font, Fonts
from documents.reading.pdf.frame import Frame, Matrix, Rect

ASCENT, DESCENT = 0.8, 0.2  # Of the type size. Fonts' own figures vary too much to compare rows.
SLANT = 0.15  # Shear from which an upright font is drawn as italic.
ASKEW = 0.01  # Radians off a quarter turn from which text has no level baseline.
LOWERED = (0.04, 0.6)  # Of the type size: how far below its line a subscript stands.
SUPERIOR = 0.25  # The ink of a raised figure is at least this high, and this far up.
STRIDE = 12
UNKNOWN = "\ufffd"

_STROKED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_THICKENED = (raw.FPDF_TEXTRENDERMODE_FILL_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE_CLIP)
_SPELLED = {0x02: "-", 0xAD: "-", 0xFFFE: "-"}  # PDFium marks a hyphen that ends a line.
_SPELLED |= dict.fromkeys((0x200B, 0x200C, 0x200D, 0x200E, 0x200F, 0x2060, 0xFEFF), "")
_SPELLED |= dict.fromkeys(range(0x202A, 0x202F), "")
_SPELLED |= {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


class Style(NamedTuple):
    font: Font
    size: float
    stretch: float  # Width against height; 1 for letters as they were designed.
    bold: bool
    italic: bool
    color: int
    alpha: int  # 0 to 255; 0 also for text that is set not to be drawn.
    turn: int  # Clockwise quarter turns that would stand it upright.
    angle: float  # Radians by which it runs off that quarter, as a watermark does.


class Glyphs:
    """Columns of equal length, one row a printed character, in the order of the file."""

    def __init__(self, text_page: pdfium.PdfTextPage, frame: Frame, fonts: Fonts) -> None:
        self._text_page = text_page  # Its handle is good only while this is alive.
        self._page = page = calls.address(text_page.raw)
        self._frame, self._fonts = frame, fonts
        self._floats, self._numbers = calls.Slots(c_float, 7), calls.Slots(c_uint, 4)
        self._font_at: dict[int, Font] = {}
        self._style_numbers: dict[tuple, int] = {}
        self.styles: list[Style] = []

        codes = _codes(text_page)
        distinct, kind = np.unique(codes, return_inverse=True)
        spelled = np.array([_spell(code) for code in distinct.tolist()], object)
        printed = np.flatnonzero(((spelled != " ") & (spelled != ""))[kind])
        self.indices: list[int] = printed.tolist()
        self.texts: list[str] = spelled[kind[printed]].tolist()
        self.objects = _objects(page, self.indices)
        self.spaced = np.diff(np.cumsum((spelled == " ")[kind])[printed], prepend=0) > 0
        self._alphabet: tuple[list[str], np.ndarray] | None = None

        _, firsts, run = np.unique(self.objects, return_index=True, return_inverse=True)
        runs = [self._run(self.objects[row], self.indices[row]) for row in firsts.tolist()]
        table = np.array(runs).reshape(-1, 3)
        self.style = table[:, 0].astype(np.intp)[run]
        self.size = self.of_style([style.size for style in self.styles])
        self.turn = self.of_style([style.turn for style in self.styles])
        self._origins = self._shown(np.tile(table[:, 1:], 2))[run, :2]
        self.rects = self._rects()
        self._respell(codes.tolist())

    def __len__(self) -> int:
        return len(self.indices)

    def of_style(self, values: list) -> np.ndarray:
        """A value for each style, spread over the characters."""
        return np.array(values)[self.style]

    def of_text(self, function: Callable[[str], Any]) -> np.ndarray:
        """A value worked out once for each distinct character, spread over them all."""
        if self._alphabet is None:
            numbers = {text: number for number, text in enumerate(set(self.texts))}
            self._alphabet = list(numbers), np.fromiter(map(numbers.get, self.texts), np.intp)
        letters, number = self._alphabet
        return np.array([function(letter) for letter in letters])[number]

    def is_unmapped(self, row: int) -> bool:
        return bool(calls.char_unmapped(self._page, self.indices[row]))

    @cached_property
    def along_lines(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each character's start, end and baseline, were its own line stood upright."""
        start, _, end, foot = turned(self.rects, self.turn)
        return start, end, foot - DESCENT * self.size

    @cached_property
    def lowered(self) -> np.ndarray:
        """Whether each character is part of a subscript."""
        start, end, baseline = self.along_lines
        size, drop = self.size[:-1], np.diff(baseline)
        close = np.abs(start[1:] - end[:-1]) < size / 3
        sinks = (drop > LOWERED[0] * size) & (drop < LOWERED[1] * size) & (self.size[1:] < size)
        run = np.cumsum(np.append(0, ~close | (np.abs(drop) > LOWERED[0] * size)))
        return np.isin(run, run[1:][sinks & close])

    def inside(self, rect: Iterable[float]) -> np.ndarray:
        """Whether the middle of each character lies in a rectangle."""
        x0, y0, x1, y1 = rect
        x, y = (self.rects[:, :2] + self.rects[:, 2:]).T / 2
        return (x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1)

    def turn_in(self, rect: Rect) -> int:
        """How the characters in a rectangle are turned."""
        inside = self.inside(rect)
        drawn = self.of_style([style.alpha for style in self.styles]) > 0
        return int(np.bincount(self.turn[inside & drawn].astype(int), minlength=1).argmax())

    def rename(self, row: int, text: str) -> None:
        self.texts[row], self._alphabet = text.strip(), None
        if text.isspace() and row + 1 < len(self):
            self.spaced[row + 1] = True

    def ink(self, rows: np.ndarray) -> np.ndarray:
        """The top and foot of each character's ink above its baseline, and its width, in sizes."""
        edges, indices = np.zeros((len(rows), 4)), [self.indices[row] for row in rows.tolist()]
        # It writes left, right, bottom and top, and these go in as two corners.
        places = (calls.column(edges, column) for column in (0, 2, 1, 3))
        calls.for_each(calls.char_ink, repeat(self._page), indices, *places)
        x0, y0, x1, y1 = self._shown(edges).T
        (x, y), turn = self._origins[rows].T, self.turn[rows]
        top = np.choose(turn, [y - y0, x - x0, y1 - y, x1 - x])
        foot = np.choose(turn, [y - y1, x - x1, y0 - y, x0 - x])
        stretch = self.of_style([style.stretch or 1.0 for style in self.styles])[rows]
        width = np.where(turn % 2, y1 - y0, x1 - x0) / stretch
        return np.column_stack([top, foot, width]) / np.maximum(self.size[rows], 0.1)[:, None]

    def are_superior(self, rows: np.ndarray) -> np.ndarray:
        """Some fonts have small raised figures, which claim the size and baseline of the rest."""
        level = self.of_style([not style.angle for style in self.styles])
        superior = (self.of_text(frozenset(digits).__contains__) & level)[rows]
        if superior.any():
            top, foot, _ = self.ink(rows[superior]).T
            superior[superior] = (foot > SUPERIOR) & (top - foot > SUPERIOR) & (top < 1)
        return superior

    def _shown(self, edges: np.ndarray) -> np.ndarray:
        """Rectangles, each given by opposite corners, on the page as shown."""
        a, b, c, d, e, f = self._frame.matrix
        finite = edges if np.isfinite(edges).all() else np.nan_to_num(edges)
        x0, y0, x1, y1 = finite.T.astype(float, order="C")
        xs = x0 * a + y0 * c + e, x1 * a + y1 * c + e
        ys = x0 * b + y0 * d + f, x1 * b + y1 * d + f
        return np.array([np.minimum(*xs), np.minimum(*ys), np.maximum(*xs), np.maximum(*ys)]).T

    def _run(self, handle: int, index: int) -> tuple[int, float, float]:
        """The style of a text object, and a point on its baseline."""
        floats, numbers = self._floats, self._numbers
        calls.char_matrix(self._page, index, floats.start)
        calls.text_size(handle, floats.addresses[6])
        mode = calls.text_mode(handle)
        color = calls.stroke_color if mode in _STROKED else calls.fill_color
        if not color(handle, *numbers.addresses):
            numbers.values[:] = (0, 0, 0, 255)
        a, b, c, d, x, y, size = floats.values[:]
        font = calls.text_font(handle)
        key = (font, a, b, c, d, size, mode, bytes(numbers.values))
        number = self._style_numbers.get(key)
        if number is None:
            number = self._style_numbers[key] = len(self.styles)
            shape = Matrix(a * size, b * size, c * size, d * size, 0, 0).then(self._frame.matrix)
            self.styles.append(_style(self._font(font), shape, mode, numbers.values[:]))
        return number, x, y

    def _font(self, handle: int) -> Font:
        if handle not in self._font_at:
            self._font_at[handle] = self._fonts.describe(handle)
        return self._font_at[handle]

    def _rects(self) -> np.ndarray:
        loose = np.zeros((len(self), 4), np.float32)
        calls.for_each(calls.char_box, repeat(self._page), self.indices, calls.column(loose, 0))
        rects = self._shown(loose)
        self._size_drawn_fonts(rects)
        level = self.of_style([not style.angle for style in self.styles]).astype(bool)
        for turn in set(self.turn.tolist()):
            axis = 0 if turn % 2 else 1
            before, after = (ASCENT, DESCENT) if turn < 2 else (DESCENT, ASCENT)
            base = self._origins[:, axis]
            # In vertical writing, a character is far from the start of its run.
            near = (base > rects[:, axis] - self.size) & (base < rects[:, axis + 2] + self.size)
            rows = level & near & (self.turn == turn)
            rects[rows, axis] = base[rows] - before * self.size[rows]
            rects[rows, axis + 2] = base[rows] + after * self.size[rows]
        return rects

    def _size_drawn_fonts(self, rects: np.ndarray) -> None:
        """A Type 3 font has no name and any scale it likes, so its letters are measured."""
        for number, style in enumerate(self.styles):
            if not style.font.name:
                rows = self.style == number
                axis = 0 if style.turn % 2 else 1
                height = float(np.percentile(rects[rows, axis + 2] - rects[rows, axis], 90))
                if not height / 2 < style.size < height * 3:
                    self.styles[number] = style._replace(size=round(height, 1))
                    self.size[rows] = height

    def _respell(self, codes: list[int]) -> None:
        symbolic = self.of_style([bool(style.font.symbols) for style in self.styles])
        for row in np.flatnonzero(symbolic).tolist():
            code = codes[self.indices[row]]
            if self.texts[row] != UNKNOWN or code < 0x100:
                self.texts[row] = self.styles[self.style[row]].font.symbol(code).strip()
        # Outside the basic plane, one character comes as two halves.
        halves = self.texts[:-1] if UNKNOWN in self.texts else []
        for row in [row for row, text in enumerate(halves) if text == UNKNOWN]:
            high, low = codes[self.indices[row]], codes[self.indices[row + 1]]
            if 0xD800 <= high < 0xDC00 <= low < 0xE000:
                whole = chr(0x10000 + (high - 0xD800 << 10) + low - 0xDC00)
                self.texts[row : row + 2] = unicodedata.normalize("NFKC", whole), ""


def turned(rects: np.ndarray, turn: np.ndarray | int) -> list[np.ndarray]:
    """The left, top, right and foot of rectangles, after so many clockwise quarter turns."""
    x0, y0, x1, y1 = rects.T
    if not np.any(turn):
        return [x0, y0, x1, y1]
    sides = ([x0, -y1, -x1, y0], [y0, x0, -y1, -x1], [x1, -y0, -x0, y1], [y1, x1, -y0, -x0])
    return [np.choose(turn, side) for side in sides]


def _codes(text_page: pdfium.PdfTextPage) -> np.ndarray:
    length = text_page.count_chars()
    text = np.zeros(2 * length + 1, np.uint16)
    raw.FPDFText_GetText(text_page, 0, length, text.ctypes.data_as(POINTER(c_ushort)))
    if np.count_nonzero(text) == length and not ((text >= 0xD800) & (text < 0xFFFE)).any():
        return text[:length].astype(np.int64)
    # The text as a whole leaves out the codes that mean nothing, and those matter here.
    page = calls.address(text_page.raw)
    return np.fromiter(map(calls.char_code, repeat(page), range(length)), np.int64)


def _objects(page: int, indices: list[int]) -> list[int]:
    """Each character's text object. An object's characters stand together, so few are asked."""
    asked = list(map(calls.char_object, repeat(page), indices[::STRIDE]))
    objects: list[int] = []
    for start, (first, following) in zip(count(0, STRIDE), pairwise([*asked, -1])):
        if first == following:
            objects += [first] * STRIDE
        else:
            objects += map(calls.char_object, repeat(page), indices[start : start + STRIDE])
    return objects


def _spell(code: int) -> str:
    if code in _SPELLED:
        return _SPELLED[code]
    if code in (0x09, 0x0A, 0x0D):
        return " "
    if code > 0x10FFFF or unicodedata.category(chr(code)) in ("Cc", "Cs"):
        return UNKNOWN
    return " " if chr(code).isspace() else chr(code)


def _style(font: Font, shape: Matrix, mode: int, rgba: list[int]) -> Style:
    a, b, c, d, _, _ = (value if math.isfinite(value) else 0.0 for value in shape)
    width = math.hypot(a, b) or 1.0
    size = abs(a * d - b * c) / width
    shear = (a * c + b * d) / width / (size or 1.0)
    direction = math.atan2(b, a)
    quarters = round(direction / (math.pi / 2))
    angle = direction - quarters * math.pi / 2
    red, green, blue, alpha = rgba
    return Style(
        font,
        size=round(size, 1),
        stretch=math.hypot(a, b) / (size or 1.0),
        bold=font.bold or mode in _THICKENED,
        italic=font.italic or shear > SLANT,
        color=red << 16 | green << 8 | blue,
        alpha=0 if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE else alpha,
        turn=-quarters % 4,
        angle=angle if abs(angle) > ASKEW else 0.0,
    )
