"""Emails saved by Outlook (.msg)."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from oxmsg import Message
from oxmsg.attachment import Attachment

from documents.reading.attachments import Attached
from documents.reading.formats import text, web_page
from documents.reading.formats.mail import letter
from documents.reading.formats.pictures import PictureReader
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading, UnreadableFile

_DISPLAY_NAME, _CONTENT_ID = 0x3001, 0x3712  # Of an attachment's properties.


def read(source: Source) -> Reading:
    pictures = PictureReader(source.options)
    with damage_refused("Outlook message"):
        message = Message.load(str(source.path))
        headers = {
            "From": message.sender,
            "To": ", ".join(each.name or each.email_address for each in message.recipients),
            "Date": message.sent_date and message.sent_date.date(),
            "Subject": message.subject,
        }
        page = message.html_body or ""
        body = web_page.parts_of(page, pictures) if page else []
        body = body or list(text.paragraphs_of(message.body or ""))
        for attachment in message.attachments:
            if _is_picture(attachment, page):
                body += pictures.read(attachment.file_bytes or b"")
        return letter.reading_of(source, headers, body, pictures)


def attached(path: Path) -> Iterator[Attached]:
    with damage_refused("Outlook message"):
        message = Message.load(str(path))
        for each in message.attachments:
            if not _is_picture(each, message.html_body or ""):
                name = each.file_name or each.properties.str_prop_value(_DISPLAY_NAME)
                yield Attached(name or "attachment", partial(_bytes, each))


def _is_picture(attachment: Attachment, page: str) -> bool:
    """One that stands in the text, such as the logo under a signature."""
    return f"cid:{attachment.properties.str_prop_value(_CONTENT_ID)}" in page


def _bytes(attachment: Attachment) -> bytes:
    if attachment.file_bytes is None:
        raise UnreadableFile(
            "This is a link, or a message inside an Outlook message. Ask for it as a file."
        )
    return attachment.file_bytes
