"""One run of a Word paragraph: its text, its look, and whether a person can see it."""

import re
from xml.etree.ElementTree import Element

from documents.reading.formats.runs import BODY_SIZE, HIDDEN, Style, why_illegible
from documents.reading.formats.word import symbols
from documents.reading.formats.word.styles import Properties, integer, is_on, is_shaded, value
from documents.reading.model import STRUCK
from documents.reading.raised import as_fraction

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEAST_LIFT = 4  # Half points. Text is nudged by less to line it up, not to raise it.
_FIELD_FRACTION = re.compile(r"\s*eq\s+\\f\s*\((\d+)[,;](\d+)\)\s*", re.IGNORECASE)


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
        elif child.tag == "instrText" and (parts := _FIELD_FRACTION.fullmatch(child.text or "")):
            text += as_fraction(*parts.groups())
        else:
            text += _SIGNS.get(child.tag, "")
    return text


def style_of(properties: Properties, *, prompt: bool) -> Style:
    color = value(properties.get("color"))
    return Style(
        size=integer(properties.get("sz")) / 2 or BODY_SIZE,
        bold=is_on(properties.get("b")),
        italic=is_on(properties.get("i")),
        color=int(color, 16) if re.fullmatch("[0-9A-Fa-f]{6}", color) else 0,
        prompt=prompt,
        shift=_shift(properties),
    )


def _shift(properties: Properties) -> int:
    if integer(properties.get("position")) >= _LEAST_LIFT:
        return 1
    return {"superscript": 1, "subscript": -1}.get(value(properties.get("vertAlign")), 0)


def why_unseen(properties: Properties, style: Style, *, on_colour: bool) -> str:
    """Empty if the run is there to be read."""
    if is_on(properties.get("vanish")):
        return HIDDEN
    if is_on(properties.get("strike")) or is_on(properties.get("dstrike")):
        return STRUCK
    backed = on_colour or is_shaded(properties.get("shd")) or is_on(properties.get("highlight"))
    return why_illegible(style, on_colour=backed)
