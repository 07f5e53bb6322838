"""What a font says of itself: bold, italic, and whether it holds symbols instead of letters."""

import ctypes
import re
import struct
from typing import Any, NamedTuple

import pypdfium2.raw as raw

_BOLD_NAME = re.compile(r"bold|black|heavy|demi|[-,]bd|-medi(?!um)|^cmbx|^sfbx", re.IGNORECASE)
_ITALIC_NAME = re.compile(r"ital|oblique|kursiv|slant|[-,]\w*it(mt)?$|^cmti", re.IGNORECASE)
_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_SYMBOL_FAMILIES = ("wingdings2", "wingdings3", "wingdings", "webdings", "dingbats", "symbol")
_UNICODE_SYMBOL_FONTS = ("segoe", "noto", "opensymbol", "apple")

UNTICKED, TICKED = "☐", "☒"
# What the codes of the common symbol fonts look like. Any other shape of theirs is a bullet.
_SYMBOLS = {
    "wingdings": dict.fromkeys(b"opqr\xa8\xa1m", UNTICKED)
    | dict.fromkeys(b"x\xfd\xfe\xa4", TICKED)
    | {0xFB: "✗", 0xFC: "✓", 0xE0: "→", 0xE8: "→"},
    "wingdings2": dict.fromkeys(b"\xa3*5\x99", UNTICKED)
    | dict.fromkeys(b"QRSTUV", TICKED)
    | {ord("O"): "✗", ord("P"): "✓"},
    "webdings": {ord("c"): UNTICKED, ord("a"): "✓", ord("r"): "✗"},
    "dingbats": dict.fromkeys(b"opqr", UNTICKED)
    | dict.fromkeys(b"34", "✓")
    | dict.fromkeys(b"5678", "✗"),
    "symbol": {code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}"}
    | dict(zip(b"abcdefghiklmnpqrstuwxyz", "αβχδεφγηικλμνπθρστυωξψζ", strict=True))
    | dict(
        zip(b"DFGLPQSW-*\xa3\xb3\xb0\xb1\xb4\xb8\xb9\xbb\xae", "ΔΦΓΛΠΘΣΩ−*≤≥°±×÷≠≈→", strict=True)
    )
    | {0x7F: UNTICKED, 0xA0: UNTICKED, 0xD6: "√"},
}
_PRIVATE_PAGE = range(0xF000, 0xF100)  # Where Windows keeps a symbol font's codes.


class Font(NamedTuple):
    name: str
    bold: bool
    italic: bool
    symbols: str  # The family, for a symbol font.

    @property
    def spells(self) -> bool:
        """Whether it is for words. OCR reads symbols and formulas worse than any text layer."""
        return not self.symbols and "math" not in self.name.lower()

    def symbol(self, code: int) -> str:
        """The character that a symbol font shows for a code."""
        if code in _PRIVATE_PAGE or (code < 0x100 and self.symbols != "symbol"):
            code &= 0xFF
            return " " if code <= ord(" ") else _SYMBOLS.get(self.symbols, {}).get(code, "•")
        return chr(code)


class Fonts:
    """The fonts of one file. Handles last only as long as a page, so they are known by name."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, int], Font] = {}

    def describe(self, handle: int) -> Font:
        font = ctypes.cast(handle, raw.FPDF_FONT)
        name, size = ctypes.create_string_buffer(256), ctypes.c_size_t()
        raw.FPDFFont_GetBaseFontName(font, name, len(name))
        if raw.FPDFFont_GetIsEmbedded(font) == 1:
            raw.FPDFFont_GetFontData(font, None, 0, size)
        key = (name.value.decode("latin-1"), size.value)
        if key not in self._known:
            self._known[key] = _describe(font, *key)
        return self._known[key]


def _describe(font: Any, full_name: str, size: int) -> Font:
    name = _SUBSET_TAG.sub("", full_name)
    flags, angle = max(0, raw.FPDFFont_GetFlags(font)), ctypes.c_int()
    raw.FPDFFont_GetItalicAngle(font, angle)
    bold, italic = _embedded_style(font, size)
    plain = re.sub(r"[^a-z0-9]", "", name.lower())
    family = next((family for family in _SYMBOL_FAMILIES if family in plain), "")
    return Font(
        name,
        bold=bool(bold or flags & _BOLD_FLAG or _BOLD_NAME.search(name)),
        italic=bool(italic or flags & _ITALIC_FLAG or angle.value or _ITALIC_NAME.search(name)),
        symbols="" if plain.startswith(_UNICODE_SYMBOL_FONTS) else family,
    )


def _embedded_style(font: Any, size: int) -> tuple[bool, bool]:
    """Bold and italic from a TrueType header, since printer drivers name fonts F1, F2, F3."""
    buffer = (ctypes.c_uint8 * size)()
    raw.FPDFFont_GetFontData(font, buffer, size, ctypes.c_size_t())
    data = bytes(buffer)
    entry = data.find(b"head", 12, 512)
    if entry < 0 or data[:4] not in (b"\0\1\0\0", b"true", b"OTTO"):
        return False, False
    try:
        (table,) = struct.unpack_from(">I", data, entry + 8)
        (style,) = struct.unpack_from(">H", data, table + 44)
    except struct.error:
        return False, False
    return bool(style & 1), bool(style & 2)
