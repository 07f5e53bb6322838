"""What a later hand added to a page: notes, carets, stamps, pen marks and strike-outs."""

from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.reading.model import Annotation, AnnotationKind
from documents.reading.pdf.forms import annotations_of, is_unseen, rect_of, text_of
from documents.reading.pdf.frame import Frame, Rect

PEN_MARK = "A mark was drawn here."

# Their text is not a remark: a link's address, a field's value, another annotation's window.
_NO_REMARK = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_POPUP)
_PEN = (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYLINE)
_KINDS = {
    raw.FPDF_ANNOT_CARET: AnnotationKind.CARET,
    raw.FPDF_ANNOT_STAMP: AnnotationKind.STAMP,
    raw.FPDF_ANNOT_WATERMARK: AnnotationKind.STAMP,
}


@dataclass
class Markup:
    own_objects: int  # How many objects the page had before annotations were merged into it.
    annotations: list[Annotation] = field(default_factory=list)
    struck: list[Rect] = field(default_factory=list)


def markup_of(page: pdfium.PdfPage) -> Markup:
    frame, markup = Frame.of(page), Markup(raw.FPDFPage_CountObjects(page))
    for annotation in annotations_of(page):
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        if subtype in _NO_REMARK or is_unseen(annotation):
            continue
        if subtype == raw.FPDF_ANNOT_STRIKEOUT:
            markup.struck += _marked_lines(annotation, frame)
        text = " ".join(text_of(annotation, b"Contents").split())
        if subtype == raw.FPDF_ANNOT_STAMP:
            text = text or text_of(annotation, b"Name")
        elif subtype in _PEN:
            text = text or PEN_MARK
        if text or subtype in _KINDS:
            kind = _KINDS.get(subtype, AnnotationKind.NOTE)
            box = frame.box(rect_of(annotation, frame))
            markup.annotations.append(Annotation(kind, text, [], box, text_of(annotation, b"T")))
    return markup


def _marked_lines(annotation: Any, frame: Frame) -> list[Rect]:
    """A rectangle for each line of text that the annotation marks."""
    rects, corners = [], raw.FS_QUADPOINTSF()
    for number in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, number, corners)
        xs = (corners.x1, corners.x2, corners.x3, corners.x4)
        ys = (corners.y1, corners.y2, corners.y3, corners.y4)
        rects.append(frame.matrix.rect(min(xs), min(ys), max(xs), max(ys)))
    return rects or [rect_of(annotation, frame)]
