"""What a page paints besides letters, in order: ruling lines, filled shapes and pictures."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from ctypes import c_float, c_int, c_uint, c_ulong
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.reading.pdf import calls
from documents.reading.pdf.frame import Frame, Matrix, Rect

RULE_THICKNESS = 3.5  # Points. Anything thicker is a shaded area, whose edges count instead.
RULE_LENGTH = 4.0  # Shorter strokes are the dots where borders meet.
LEVEL = 0.6  # How far a line's ends may differ, in points, for it to be level or plumb.
MAX_GRID_SEGMENTS = 2_000  # A whole table can be one path; a longer one is a map.
ONE_LINE_SEGMENTS = (2, 5)  # A line or a rectangle. Other thin paths may be several lines.
OPEN = 0.7  # The ends of a line are this share of its length apart. Those of a ring meet.
RECENT_PAINTS = 40
MAX_FORM_DEPTH = 20
PAPER = 250  # A colour with every channel above this cannot be told from the paper.
_LAYER_MARK = "OC\0".encode("utf-16-le")

NOWHERE = Rect(0, 0, 0, 0)

Point = tuple[float, float]


class Paint(NamedTuple):
    """An area that can lie over or under text."""

    order: int
    rect: Rect
    color: int | None  # None where it has many: a picture or a gradient.


class Stroke(NamedTuple):
    """A line of ink, which may strike text out. A slanting one runs between two corners."""

    handle: int
    order: int
    rect: Rect


class Picture(NamedTuple):
    handle: int
    rect: Rect
    pixels: tuple[int, int]
    stored_bytes: int


class Drawing:
    def __init__(self, page: pdfium.PdfPage, frame: Frame, own_objects: int | None = None) -> None:
        """Objects after the first `own_objects` are annotations that were merged into the page."""
        self.rules: list[Rect] = []
        self.strokes: list[Stroke] = []
        self.paints: list[Paint] = []
        self.pictures: list[Picture] = []
        self.curves: list[tuple[Rect, int]] = []  # Filled curved shapes, with their segments.
        self.text_order: dict[int, int] = {}
        # For text that is clipped, where it can show. Where that is not known, it is NOWHERE.
        self.windows: dict[int, Rect] = {}
        self._clips: dict[int, Rect] = {}
        self._order = 0
        self._floats = calls.Slots(c_float, 6)
        self._numbers = calls.Slots(c_uint, 4)
        self._modes = calls.Slots(c_int, 2)
        self._name = ctypes.create_string_buffer(len(_LAYER_MARK))
        self._length = calls.Slots(c_ulong, 1)
        handle = calls.address(page.raw)
        objects = [calls.page_object(handle, n) for n in range(raw.FPDFPage_CountObjects(page))]
        own = objects[:own_objects]
        self._walk(own, frame.matrix, depth=0)
        self.last_own_order = self._order
        self._walk(objects[len(own) :], frame.matrix, depth=0)

    def _walk(self, objects: Iterable[int], matrix: Matrix, depth: int) -> None:
        for handle in objects:
            self._order += 1
            kind = calls.object_type(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.text_order[handle] = self._order
                # A form may be faded, masked or on a layer, and PDFium does not say.
                if window := NOWHERE if depth else self._window(handle, matrix):
                    self.windows[handle] = window
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._add_path(handle, matrix)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self._add_picture(handle, matrix)
            elif kind == raw.FPDF_PAGEOBJ_SHADING:
                self.paints.append(Paint(self._order, self._bounds(handle, matrix), None))
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
                count = raw.FPDFFormObj_CountObjects(calls.as_object(handle))
                parts = [calls.form_object(handle, n) for n in range(count)]
                self._walk(parts, self._matrix(handle).then(matrix), depth + 1)

    def _window(self, handle: int, matrix: Matrix) -> Rect | None:
        if calls.has_transparency(handle) or self._is_on_a_layer(handle):
            return NOWHERE
        clip, window = calls.object_clip(handle), None
        for number in range(calls.clip_paths(clip)):
            path = calls.clip_segment(clip, number, 0)  # Objects share their clips.
            if path not in self._clips:
                self._clips[path] = self._clip_rect(clip, number, matrix)
            window = self._clips[path].shared_with(window) if window else self._clips[path]
        return window

    def _clip_rect(self, clip: int, number: int, matrix: Matrix) -> Rect:
        count = calls.clip_segments(clip, number)
        if count not in (4, 5):
            return NOWHERE
        corners = [self._point(calls.clip_segment(clip, number, n), matrix) for n in range(count)]
        xs, ys = ({round(place, 1) for place in axis} for axis in zip(*corners, strict=True))
        return Rect(min(xs), min(ys), max(xs), max(ys)) if len(xs) == len(ys) == 2 else NOWHERE

    def _point(self, segment: int, matrix: Matrix) -> Point:
        calls.segment_point(segment, *self._floats.addresses[:2])
        return matrix.point(*self._floats.values[:2])

    def _is_on_a_layer(self, handle: int) -> bool:
        for index in range(calls.count_marks(handle)):
            mark = calls.object_mark(handle, index)
            calls.mark_name(mark, self._name, len(_LAYER_MARK), self._length.start)
            if self._length.values[0] == len(_LAYER_MARK) and self._name.raw == _LAYER_MARK:
                return True
        return False

    def _add_picture(self, handle: int, matrix: Matrix) -> None:
        rect = self._bounds(handle, matrix)
        image, width, height = calls.as_object(handle), c_uint(), c_uint()
        raw.FPDFImageObj_GetImagePixelSize(image, width, height)
        stored = raw.FPDFImageObj_GetImageDataRaw(image, None, 0)
        self.paints.append(Paint(self._order, rect, None))
        if min(rect.width, rect.height) > RULE_THICKNESS or min(width.value, height.value) > 2:
            self.pictures.append(Picture(handle, rect, (width.value, height.value), stored))
        elif max(rect.width, rect.height) >= RULE_LENGTH:
            self.rules.append(rect)
            self.strokes.append(Stroke(handle, self._order, rect))

    def _add_path(self, handle: int, matrix: Matrix) -> None:
        calls.draw_mode(handle, *self._modes.addresses)
        filled, stroked = self._modes.values
        rect = self._bounds(handle, matrix)
        fill = self._color(calls.fill_color, handle) if filled else None
        stroke = self._color(calls.stroke_color, handle) if stroked else None
        inked = _shows(fill) or _shows(stroke)
        segments = calls.count_segments(handle)
        if min(rect.width, rect.height) <= RULE_THICKNESS:
            if inked and max(rect.width, rect.height) >= RULE_LENGTH:
                self.rules.append(rect)
            if inked and segments in ONE_LINE_SEGMENTS:
                self.strokes.append(Stroke(handle, self._order, rect))
            elif inked:
                self._add_strokes(handle, self._outlines(handle, matrix, segments) or [], rect)
            return
        if stroke is None and self._repaints(rect, fill):
            inked = False
        if fill is not None or (stroke is not None and self._is_broad(handle)):
            self.paints.append(Paint(self._order, rect, stroke if fill is None else fill))
        if not inked:
            return
        outlines = self._outlines(handle, matrix, segments)
        if outlines is None and fill is not None:
            self.curves.append((rect, segments))
        elif not self._is_broad(handle):
            self._add_strokes(handle, outlines or [self._ends(handle, matrix, segments)], rect)
        for outline in outlines or ():
            self.rules.extend(_straight_edges(outline))

    def _add_strokes(self, handle: int, outlines: list[list[Point]], bounds: Rect) -> None:
        """The parts of a path that are thin, or that run from end to end without turning back."""
        for outline in outlines:
            whole, ends = _around(outline), _around([outline[0], outline[-1]])
            whole = bounds if len(outlines) == 1 and len(outline) == 2 else whole
            is_open = ends.width + ends.height > OPEN * max(whole.width, whole.height)
            if is_open and (len(outline) == 2 or whole.height < whole.width / 4):
                self.strokes.append(Stroke(handle, self._order, _around(outline)))
            elif min(whole.width, whole.height) <= RULE_THICKNESS:
                self.strokes.append(Stroke(handle, self._order, whole))

    def _ends(self, handle: int, outer: Matrix, segments: int) -> list[Point]:
        matrix = self._matrix(handle).then(outer)
        return [self._point(calls.path_segment(handle, n), matrix) for n in (0, segments - 1)]

    def _repaints(self, rect: Rect, fill: int | None) -> bool:
        """Word shades each line of a shaded cell again, and those edges cannot be seen."""
        for paint in reversed(self.paints[-RECENT_PAINTS:]):
            x0, y0, x1, y1 = paint.rect
            if max(x0 - rect.x0, y0 - rect.y0, rect.x1 - x1, rect.y1 - y1) <= LEVEL:
                return paint.color == fill
        return False

    def _is_broad(self, handle: int) -> bool:
        """A stroke as wide as a marker pen's can cover text."""
        width = c_float()
        raw.FPDFPageObj_GetStrokeWidth(calls.as_object(handle), width)
        return width.value > RULE_THICKNESS

    def _outlines(self, handle: int, outer: Matrix, segments: int) -> list[list[Point]] | None:
        """The corners of each part of a path, or None where it is curved or very long."""
        if segments > MAX_GRID_SEGMENTS:
            return None
        matrix = self._matrix(handle).then(outer)
        outlines: list[list[Point]] = []
        for index in range(segments):
            segment = calls.path_segment(handle, index)
            kind = calls.segment_type(segment)
            if kind == raw.FPDF_SEGMENT_BEZIERTO:
                return None
            if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
                outlines.append([])
            outlines[-1].append(self._point(segment, matrix))
        return outlines

    def _bounds(self, handle: int, matrix: Matrix) -> Rect:
        calls.object_bounds(handle, *self._floats.addresses[:4])
        return matrix.rect(*self._floats.values[:4])

    def _matrix(self, handle: int) -> Matrix:
        calls.object_matrix(handle, self._floats.start)
        return Matrix(*self._floats.values)

    def _color(self, getter: Callable[..., int], handle: int) -> int | None:
        if not getter(handle, *self._numbers.addresses):
            return 0
        red, green, blue, alpha = self._numbers.values
        return red << 16 | green << 8 | blue if alpha else None


def _shows(color: int | None) -> bool:
    return color is not None and min(color.to_bytes(3)) <= PAPER


def _around(points: list[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def _straight_edges(outline: list[Point]) -> Iterator[Rect]:
    whole = _around(outline)
    if min(whole.width, whole.height) <= RULE_THICKNESS:
        edges = [whole]
    else:
        spans = (
            Rect(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
            for (x0, y0), (x1, y1) in pairwise(outline)
        )
        edges = [span for span in spans if min(span.width, span.height) <= LEVEL]
    return (edge for edge in edges if max(edge.width, edge.height) >= RULE_LENGTH)
