"""Filled form fields and notes typed onto a page, which a PDF keeps apart from its text."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.reading.pdf.frame import Frame, Rect

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_CHOICES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
# These can write on a page or cover its words. Links, highlights and sticky notes do neither.
_WRITING = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
_COVERING = (
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_INK,
    raw.FPDF_ANNOT_LINE,
    raw.FPDF_ANNOT_REDACT,
    raw.FPDF_ANNOT_WATERMARK,
)


class Field(NamedTuple):
    rect: Rect
    ticked: bool | None  # None for anything but a tick box or radio button.


def has_marked_annotations(page: pdfium.PdfPage) -> bool:
    kinds = {raw.FPDFAnnot_GetSubtype(annotation) for annotation in annotations_of(page)}
    return not kinds.isdisjoint(_WRITING + _COVERING)


def merge_annotations(page: pdfium.PdfPage) -> list[Field]:
    """Make what annotations show a part of the page, in memory, from its next loading.

    Returns the fields among them.
    """
    frame = Frame.of(page)
    fields = [
        _field(page.pdf, annotation, frame)
        for annotation in annotations_of(page)
        if not _set_aside(annotation) and raw.FPDFAnnot_GetSubtype(annotation) in _WRITING
    ]
    # Drawing gives an appearance to annotations that have none.
    page.render(scale=8 / max(frame.width, frame.height)).close()
    # Flattening forgets a box that the page inherits, so it is given its own.
    shown = page.get_bbox()
    page.set_mediabox(*shown)
    page.set_cropbox(*shown)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return fields


def annotations_of(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                yield annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def is_unseen(annotation: Any) -> bool:
    return bool(raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN)


def rect_of(annotation: Any, frame: Frame) -> Rect:
    place = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, place)
    return frame.matrix.rect(place.left, place.bottom, place.right, place.top)


def text_of(annotation: Any, key: bytes) -> str:
    length = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    text = (ctypes.c_ushort * (length // 2 + 1))()
    raw.FPDFAnnot_GetStringValue(annotation, key, text, ctypes.sizeof(text))
    return bytes(text).decode("utf-16-le", "replace").rstrip("\0")


def _set_aside(annotation: Any) -> bool:
    """Flattening would bring out an annotation that is only for printing, so it is hidden."""
    unseen = is_unseen(annotation)
    if unseen:
        raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    return unseen


def _field(document: pdfium.PdfDocument, annotation: Any, frame: Frame) -> Field:
    rect, form = rect_of(annotation, frame), document.formenv
    if not form or raw.FPDFAnnot_GetFormFieldType(form, annotation) not in _CHOICES:
        return Field(rect, None)
    shown = text_of(annotation, b"AS")
    return Field(rect, shown != "Off" if shown else bool(raw.FPDFAnnot_IsChecked(form, annotation)))
