"""Bytes to text, for every file that does not say how it is encoded."""

from collections.abc import Sequence

import chardet

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What programs write where they do not write Unicode. Each rarer one would cost wrong guesses.
WINDOWS_AND_MAC = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac_roman", "cp850"),
    *("cp932", "cp949", "gb18030"),
)
DOS = ("cp850", "cp852", "cp866", "cp1252")


def encoding_of(raw: bytes, code_pages: Sequence[str] = WINDOWS_AND_MAC) -> str:
    """Unicode, or one of `code_pages`. Bytes that are no text are called UTF-8."""
    found = chardet.detect(
        raw, max_bytes=len(raw) + 1, compat_names=False, include_encodings=(*_UNICODE, *code_pages)
    )
    return found["encoding"] or "utf-8"


def decode(raw: bytes, code_pages: Sequence[str] = WINDOWS_AND_MAC) -> str:
    return raw.decode(encoding_of(raw, code_pages), "replace")
