"""Bytes to text, for files saved by any editor or spreadsheet."""

import codecs
import unicodedata

from charset_normalizer import from_bytes

from checklists.errors import ChecklistError

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What spreadsheets write where they do not write Unicode, the likeliest first.
LEGACY_ENCODINGS = ["cp1252", "cp1250", "cp1251", "mac_roman"]
NULS_IN_TEXT = 0.05  # A larger share than this is no accident of pasting: the file is not text.


def decode(content: bytes) -> str:
    marked = next((name for mark, name in MARKS.items() if content.startswith(mark)), None)
    text: str | None
    try:
        text = content.decode(marked or "utf-8-sig")
    except UnicodeDecodeError:
        text = None if marked else _legacy_text(content)
    if text is None or text.count("\x00") > len(text) * NULS_IN_TEXT:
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


def _legacy_text(content: bytes) -> str | None:
    guesses = list(from_bytes(content, cp_isolation=LEGACY_ENCODINGS))
    if not guesses:
        return None
    cleanest = min(guess.chaos for guess in guesses)
    plausible = {
        name for guess in guesses if guess.chaos == cleanest for name in guess.could_be_from_charset
    }
    return content.decode(min(plausible, key=LEGACY_ENCODINGS.index))
