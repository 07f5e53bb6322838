"""A checklist file's text."""

import unicodedata

from checklists.errors import ChecklistError
from documents.reading import charsets

UNREADABLE_SHARE = 0.05  # More than this is no accident of pasting: the file is not text.


def decode(content: bytes) -> str:
    text = charsets.decode(content)
    if text.count("\x00") + text.count("\ufffd") > len(text) * UNREADABLE_SHARE:
        raise ChecklistError("This is not a JSON, CSV or xlsx file. Save it as one of these.")
    # DOS programs end a file with Ctrl-Z.
    text = tidy(text.lstrip("\ufeff").removesuffix("\x1a"))
    if "\x00" in text:
        *lines, before = text.partition("\x00")[0].split("\n")
        raise ChecklistError(
            f"Line {len(lines) + 1}, character {len(before) + 1}: there is an invisible NUL "
            f"character{f' after “{before[-20:]}”' if before else ''}. Type that text again."
        )
    return text


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
