"""Invented PDFs and scans, made for each test."""

import io
import re
import shutil

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from documents.reading.model import ReadOptions
from documents.reading.pdf import PdfFile

WIDTH, HEIGHT = SIZE = (420, 300)
PROSE = [
    "The holding lies beside the river and is grazed by sheep.",
    "Sampling began on 14/03/2024, after the winter floods.",
    "A buffer of 35% is held back from the first issue.",
]
LONGER = [
    *PROSE,
    "Hedges were laid in the autumn and the ditches cleared.",
    "The tenant keeps the records of all the work that is done.",
    "No part of the land has been ploughed for thirty years.",
]
ENGINES = [
    pytest.param(
        "tesseract",
        marks=pytest.mark.skipif(not shutil.which("tesseract"), reason="no Tesseract here"),
    ),
    "rapidocr",
]

pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))


def pdf(*pages, size=SIZE, **settings):
    """Each page is a function that draws on a canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=size, pageCompression=0, invariant=True, **settings)
    for draw in pages:
        canvas.setFont("Helvetica", 11)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def prose(canvas, lines=PROSE, font="Helvetica", top=250):
    canvas.setFont(font, 11)
    for number, line in enumerate(lines):
        canvas.drawString(40, top - 16 * number, line)


def with_wrong_map(lines, wrong, sound=()):
    """A page that looks right, and whose font names `wrong[c]` for each character c."""
    data = pdf(lambda canvas: (prose(canvas, lines, "Vera"), prose(canvas, sound, top=200)))

    def remap(entry):
        shown = chr(int(entry[2], 16))
        return b"%s <%04X>" % (entry[1], ord(wrong.get(shown, shown)))

    return re.sub(rb"(<[0-9A-F]{2}>) <([0-9A-F]{4})>", remap, data)


def annotate(canvas, rect, appearance):
    """A free text annotation, drawn by the given PDF operators."""
    size = PDFArray([0, 0, rect[2] - rect[0], rect[3] - rect[1]])
    form = PDFDictionary({"Subtype": PDFName("Form"), "BBox": size})
    look = PDFDictionary({"N": canvas._doc.Reference(PDFStream(form, appearance))})
    note = {"Subtype": PDFName("FreeText"), "Rect": PDFArray(rect), "AP": look}
    canvas._addAnnotation(PDFDictionary(note))


def edited(data, edit):
    with pdfium.PdfDocument(data) as document:
        edit(document[0])
        file = io.BytesIO()
        document.save(file)
    return file.getvalue()


def scan(draw, dpi=200, size=SIZE):
    with pdfium.PdfDocument(pdf(draw, size=size)) as document:
        return document[0].render(scale=dpi / 72).to_pil().convert("L")


def pictured(image, place=(0, 0, *SIZE)):
    return lambda canvas: canvas.drawImage(ImageReader(image), *place)


def crooked(image, degrees):
    return image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def read(folder, data, **options):
    path = folder / "file"
    path.write_bytes(data)
    with PdfFile(path, ReadOptions(**options)) as file:
        return [file.read_page(number) for number in range(1, file.page_count + 1)]


def word(page, text):
    return next(word for word in page.words if word.text == text)


def ink_in(image, box):
    """The share of dark pixels in a box."""
    corners = np.multiply(box, image.size * 2).round().tolist()
    return (np.asarray(image.convert("L").crop(corners)) < 160).mean()
