"""Check boxes and other signs, which Word keeps as form fields or as letters of a symbol font."""

import re
from xml.etree.ElementTree import Element

from documents.reading.formats.word.styles import integer, is_on, value

_PRIVATE_USE = 0xF000  # Word moves the letters of symbol fonts up here.
_FONTS = {
    "wingdings": dict.fromkeys("\x78\xfd\xfe", "☒")
    | dict.fromkeys("\x6f\x70\x71\x72\xa8", "☐")
    | {"\xfc": "✓", "\xfb": "✗"},
    "wingdings 2": dict.fromkeys("\x51\x52\x53\x54", "☒")
    | dict.fromkeys("\x2a\xa3", "☐")
    | {"\x50": "✓", "\x4f": "✗"},
    "symbol": {"\xa3": "≤", "\xb3": "≥", "\xb1": "±", "\xb0": "°", "\xb4": "×", "\xb7": "•"}
    | {"m": "µ", "D": "Δ", "\xbb": "≈", "\x7f": "☐"},
}


def in_font(text: str, font: str) -> str:
    signs = _FONTS.get(font.lower())
    if signs is None:
        return text
    letters = (chr(ord(c) - _PRIVATE_USE) if "\uf020" <= c <= "\uf0ff" else c for c in text)
    if font.lower() == "symbol":  # Its digits and punctuation are the usual ones.
        return "".join(signs.get(letter, letter) for letter in letters)
    return "".join(signs.get(letter, " " if letter.isspace() else "•") for letter in letters)


def symbol(element: Element) -> str:
    code = element.get("char", "")
    if not re.fullmatch(r"[0-9A-Fa-f]{2,4}", code):
        return ""
    return in_font(chr(int(code, 16)), element.get("font", ""))


def bullet(text: str) -> str:
    """Square bullets are ornaments. Only a real check box character means an option."""
    return text if text in ("", "☐", "☑", "☒") else "•"


def form_field(field: Element) -> str:
    """What a check box or drop-down list of the older kind shows."""
    if (box := field.find("ffData/checkBox")) is not None:
        state = box.find("checked")
        return "☒" if is_on(box.find("default") if state is None else state) else "☐"
    choices = field.findall("ffData/ddList/listEntry")
    chosen = integer(field, "ffData/ddList/result", integer(field, "ffData/ddList/default"))
    return value(choices[chosen]) if chosen < len(choices) else ""
