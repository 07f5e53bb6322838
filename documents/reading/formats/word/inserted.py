"""A document that a program put into a Word file whole: a web page, Rich Text or plain text."""

from documents.reading import charsets
from documents.reading.detect import Format, format_of_head
from documents.reading.formats import rich_text, text, web_page
from documents.reading.formats.flow import Part
from documents.reading.formats.mail import mime
from documents.reading.formats.pictures import PictureReader
from documents.reading.model import UnreadableFile


def inserted_parts(content: bytes, pictures: PictureReader) -> list[Part]:
    if not content:
        raise UnreadableFile("It is missing from the file.")
    kind = format_of_head(content)
    if kind is Format.RTF:
        return rich_text.parts_of(content, pictures)
    if kind is Format.EMAIL:  # A web page with its pictures, saved as one file.
        return mime.body_of(mime.parse(content), pictures)
    if kind not in (Format.HTML, Format.XML, Format.TEXT):
        raise UnreadableFile("It is of a kind that Word does not insert.")
    decoded = charsets.decode(content)
    if kind is Format.TEXT and "</" not in decoded:
        return list(text.paragraphs_of(decoded))
    return web_page.parts_of(decoded, pictures)
