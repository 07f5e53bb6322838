"""Exports a report, and reads it as a person would."""

import re
from html import unescape
from io import BytesIO

import docx
import openpyxl
import pypdfium2
from markdown_it import MarkdownIt

from reviews.services.exports import export_report


def exported(review, format, **choices):
    export = export_report(review=review, actor=review.reviewer, format=format, **choices)
    with export.content as content:
        return content.read()


def shown(content, format):
    """The text that a person sees."""
    if format == "docx":
        document = docx.Document(BytesIO(content))
        return " ".join(node.text or "" for node in document.element.xpath("//w:t"))
    if format == "pdf":
        with pypdfium2.PdfDocument(content) as pages:
            return " ".join(page.get_textpage().get_text_range() for page in pages)
    if format == "xlsx":
        book = openpyxl.load_workbook(BytesIO(content))
        return " ".join(str(each) for sheet in book for row in sheet.values for each in row if each)
    if format == "json":
        return content.decode()
    html = MarkdownIt("commonmark").enable("table").render(content.decode())
    return unescape(re.sub("<[^>]*>", " ", html))


def squeezed(text):
    return re.sub(r"\s", "", text)


def found_in(content, format, phrases):
    text = squeezed(shown(content, format))
    return [phrase for phrase in phrases if squeezed(phrase) in text]
