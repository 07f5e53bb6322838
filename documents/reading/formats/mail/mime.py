"""Emails saved as .eml, and web pages saved as one file (.mht)."""

import email
import email.policy
import mimetypes
from collections.abc import Iterator
from email.message import EmailMessage
from functools import partial
from pathlib import Path
from typing import cast

from documents.reading import charsets
from documents.reading.attachments import Attached
from documents.reading.formats import text, web_page
from documents.reading.formats.flow import Part
from documents.reading.formats.mail import letter
from documents.reading.formats.pictures import PictureReader
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading, UnreadableFile

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_BODIES = ("text/plain", "text/html")
_NO_DOCUMENTS = ("-signature", "/css", "javascript")  # The ends of content types.


def read(source: Source) -> Reading:
    pictures = PictureReader(source.options)
    with damage_refused("email"):
        message = parse(source.path.read_bytes())
        headers = {name: message[name] for name in _HEADERS}
        return letter.reading_of(source, headers, body_of(message, pictures), pictures)


def parse(content: bytes) -> EmailMessage:
    message = email.message_from_bytes(content.lstrip(b"\xef\xbb\xbf"), policy=email.policy.default)
    if any("Boundary" in type(defect).__name__ for defect in message.defects):
        raise UnreadableFile("The email is truncated: its end is missing. Ask for it again.")
    return message


def body_of(message: EmailMessage, pictures: PictureReader) -> list[Part]:
    parts: list[Part] = []
    for leaf in _leaves(message):
        if _is_picture(leaf):
            parts += pictures.read(_bytes(leaf))
        elif _is_body(leaf):
            stated = leaf.get_content_charset()
            content = leaf.get_content() if stated else charsets.decode(_bytes(leaf))
            is_page = leaf.get_content_subtype() == "html"
            parts += (
                web_page.parts_of(content, pictures) if is_page else text.paragraphs_of(content)
            )
    return parts


def attached(path: Path) -> Iterator[Attached]:
    with damage_refused("email"):
        for leaf in _leaves(parse(path.read_bytes())):
            kind = leaf.get_content_type()
            if not (_is_body(leaf) or _is_picture(leaf) or kind.endswith(_NO_DOCUMENTS)):
                name = leaf.get_filename() or f"attachment{mimetypes.guess_extension(kind) or ''}"
                yield Attached(name, partial(_bytes, leaf))


def _leaves(message: EmailMessage) -> Iterator[EmailMessage]:
    """Of several forms of one text, the last is the richest: it alone shows what is struck."""
    if message.get_content_maintype() != "multipart":
        yield message
        return
    parts = cast(list[EmailMessage], list(message.iter_parts()))
    if message.get_content_subtype() == "alternative":
        forms = [part for part in parts if part.is_multipart() or _is_body(part)]
        parts = [part for part in parts if part not in forms[:-1]]
    for part in parts:
        yield from _leaves(part)


def _is_body(leaf: EmailMessage) -> bool:
    return leaf.get_content_type() in _BODIES and not (leaf.is_attachment() or leaf.get_filename())


def _is_picture(leaf: EmailMessage) -> bool:
    """One that stands in the text, such as the logo under a signature."""
    is_placed = "Content-ID" in leaf or "Content-Location" in leaf
    return leaf.get_content_maintype() == "image" and is_placed and not leaf.is_attachment()


def _bytes(leaf: EmailMessage) -> bytes:
    if leaf.is_multipart():  # A forwarded email.
        return cast(EmailMessage, leaf.get_payload(0)).as_bytes()
    return cast(bytes, leaf.get_payload(decode=True))
