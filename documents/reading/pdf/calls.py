"""The PDFium functions that run for every character or object of a page.

pypdfium2 wraps each handle in a pointer object, which costs more than the call itself and cannot
be a dictionary key. These take and return plain addresses.
"""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable
from ctypes import c_int, c_size_t, c_uint, c_ulong, c_void_p
from typing import Any

import numpy as np
import pypdfium2.raw as raw


def _plain(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


def address(handle: Any) -> int:
    return ctypes.cast(handle, c_void_p).value or 0


def as_object(handle: int) -> Any:
    return ctypes.cast(handle, raw.FPDF_PAGEOBJECT)


class Slots:
    """A C array for a function to fill: pass `*slots.addresses`, then read `slots.values`."""

    def __init__(self, kind: Any, count: int) -> None:
        self.values = (kind * count)()
        self.start = ctypes.addressof(self.values)
        self.addresses = [self.start + place * ctypes.sizeof(kind) for place in range(count)]


def column(table: np.ndarray, number: int) -> range:
    """The address of each value in one column of an array, for a function to fill."""
    start = table.ctypes.data + number * table.itemsize
    return range(start, start + table.nbytes, table.shape[1] * table.itemsize)


def for_each(function: Callable[..., Any], *arguments: Iterable[int]) -> None:
    """A loop that never returns to Python between calls."""
    deque(map(function, *arguments), maxlen=0)


_P = c_void_p
char_code = _plain(raw.FPDFText_GetUnicode, c_uint, _P, c_int)
char_box = _plain(raw.FPDFText_GetLooseCharBox, c_int, _P, c_int, _P)
char_ink = _plain(raw.FPDFText_GetCharBox, c_int, _P, c_int, _P, _P, _P, _P)
char_matrix = _plain(raw.FPDFText_GetMatrix, c_int, _P, c_int, _P)
char_object = _plain(raw.FPDFText_GetTextObject, c_size_t, _P, c_int)
char_unmapped = _plain(raw.FPDFText_HasUnicodeMapError, c_int, _P, c_int)
text_font = _plain(raw.FPDFTextObj_GetFont, _P, _P)
text_size = _plain(raw.FPDFTextObj_GetFontSize, c_int, _P, _P)
text_mode = _plain(raw.FPDFTextObj_GetTextRenderMode, c_int, _P)
page_object = _plain(raw.FPDFPage_GetObject, _P, _P, c_int)
form_object = _plain(raw.FPDFFormObj_GetObject, _P, _P, c_ulong)
object_type = _plain(raw.FPDFPageObj_GetType, c_int, _P)
object_bounds = _plain(raw.FPDFPageObj_GetBounds, c_int, _P, _P, _P, _P, _P)
object_matrix = _plain(raw.FPDFPageObj_GetMatrix, c_int, _P, _P)
has_transparency = _plain(raw.FPDFPageObj_HasTransparency, c_int, _P)
object_clip = _plain(raw.FPDFPageObj_GetClipPath, _P, _P)
clip_paths = _plain(raw.FPDFClipPath_CountPaths, c_int, _P)
clip_segments = _plain(raw.FPDFClipPath_CountPathSegments, c_int, _P, c_int)
clip_segment = _plain(raw.FPDFClipPath_GetPathSegment, _P, _P, c_int, c_int)
count_marks = _plain(raw.FPDFPageObj_CountMarks, c_int, _P)
object_mark = _plain(raw.FPDFPageObj_GetMark, _P, _P, c_ulong)
mark_name = _plain(raw.FPDFPageObjMark_GetName, c_int, _P, _P, c_ulong, _P)
fill_color = _plain(raw.FPDFPageObj_GetFillColor, c_int, _P, _P, _P, _P, _P)
stroke_color = _plain(raw.FPDFPageObj_GetStrokeColor, c_int, _P, _P, _P, _P, _P)
set_active = _plain(raw.FPDFPageObj_SetIsActive, c_int, _P, c_int)
draw_mode = _plain(raw.FPDFPath_GetDrawMode, c_int, _P, _P, _P)
count_segments = _plain(raw.FPDFPath_CountSegments, c_int, _P)
path_segment = _plain(raw.FPDFPath_GetPathSegment, _P, _P, c_int)
segment_point = _plain(raw.FPDFPathSegment_GetPoint, c_int, _P, _P, _P)
segment_type = _plain(raw.FPDFPathSegment_GetType, c_int, _P)
