"""The files inside a PDF: those of a portfolio, those attached, and those clipped to a page."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.reading.attachments import Attached
from documents.reading.model import UnreadableFile
from documents.reading.pdf.forms import annotations_of

_PRINT_SETTINGS = ".joboptions"  # Distiller attaches its own settings to what it makes.


def attached(path: Path) -> Iterator[Attached]:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError:  # The cause is given when the file itself is read.
        return
    with contextlib.closing(document):
        for attachment in _attachments(document):
            name = attachment.get_name()
            if not name.lower().endswith(_PRINT_SETTINGS):
                yield Attached(name, partial(_content, attachment))


def _attachments(document: pdfium.PdfDocument) -> Iterator[pdfium.PdfAttachment]:
    for number in range(document.count_attachments()):
        yield document.get_attachment(number)
    for number in range(len(document)):
        try:
            page = document[number]
        except pdfium.PdfiumError:  # It is reported as a page that failed.
            continue
        with contextlib.closing(page):
            for annotation in annotations_of(page):
                if clipped := raw.FPDFAnnot_GetFileAttachment(annotation):
                    yield pdfium.PdfAttachment(clipped, document)


def _content(attachment: pdfium.PdfAttachment) -> bytes:
    try:
        return bytes(attachment.get_data())
    except pdfium.PdfiumError as error:
        raise UnreadableFile(
            "The PDF names this file, but does not hold it. Ask for the file itself."
        ) from error
