"""One run of a Word paragraph: its text, its look, and whether a person can see it."""

import re
from xml.etree.ElementTree import Element

from documents.reading.formats.flow import BODY_SIZE, Style
from documents.reading.formats.word import symbols
from documents.reading.formats.word.styles import Properties, integer, is_on, is_shaded, value

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")  # Or 20 with a note 1 would read 201.
_SMALLEST_LEGIBLE = 2.5  # Points.
_NEARLY_WHITE = 0xF5  # In each of red, green and blue.


def text_of(run: Element, properties: Properties) -> str:
    fonts = properties.get("rFonts")
    font = "" if fonts is None else fonts.get("ascii", "")
    text = ""
    for child in run:
        if child.tag in ("t", "delText"):
            text += symbols.in_font(child.text or "", font)
        elif child.tag == "sym":
            text += symbols.symbol(child)
        elif child.tag == "fldChar":
            text += symbols.form_field(child)
        else:
            text += _SIGNS.get(child.tag, "")
    return text.translate(_RAISED) if value(properties.get("vertAlign")) == "superscript" else text


def style_of(properties: Properties, *, prompt: bool) -> Style:
    color = value(properties.get("color"))
    return Style(
        size=integer(properties.get("sz")) / 2 or BODY_SIZE,
        bold=is_on(properties.get("b")),
        italic=is_on(properties.get("i")),
        color=int(color, 16) if re.fullmatch("[0-9A-Fa-f]{6}", color) else 0,
        prompt=prompt,
    )


def why_unseen(properties: Properties, style: Style, *, on_colour: bool) -> str:
    """Empty if the run is there to be read."""
    if is_on(properties.get("vanish")):
        return "hidden text"
    if is_on(properties.get("strike")) or is_on(properties.get("dstrike")):
        return "struck through"
    if style.size < _SMALLEST_LEGIBLE:
        return "too small to see"
    backed = on_colour or is_shaded(properties.get("shd")) or is_on(properties.get("highlight"))
    if min(style.color.to_bytes(3, "big")) >= _NEARLY_WHITE and not backed:
        return "white text"
    return ""
