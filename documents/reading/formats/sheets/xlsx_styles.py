"""How a workbook's cells and strings look: their fonts, fills and number formats."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.escape import unescape

from documents.reading.formats.markup import local_name
from documents.reading.formats.runs import WHITE, Run, Style
from documents.reading.model import STRUCK

# Formats that each East Asian or Thai edition of Excel defines for itself, and no file spells out.
_LOCAL_FORMATS = {
    **dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 75), 77, 81), "yyyy-mm-dd"),
    **dict.fromkeys((32, 33, 75, 76), "h:mm:ss"),
    67: "0%",
    68: "0.00%",
}
_SHIFTS = {"superscript": 1, "subscript": -1}
_WHITES = {("theme", "0"), ("indexed", "1"), ("indexed", "9")}

# A string's pieces. One without a style of its own takes its cell's.
Pieces = tuple[tuple[str, Style | None], ...]


class Look(NamedTuple):
    style: Style = Style()
    number_format: str = "General"
    is_date: bool = False
    is_duration: bool = False
    filled: bool = False

    def runs(self, pieces: Pieces, *, coloured: bool) -> list[Run]:
        """`coloured`: the sheet has tables or rules, which can colour a cell that has no fill."""
        runs = [Run(text, style or self.style) for text, style in pieces]
        if self.filled or coloured:
            return [Run(t, s._replace(unseen="") if s.unseen == WHITE else s) for t, s in runs]
        return runs


def looks_in(styles: Element) -> dict[str, Look]:
    """By the number that cells give for their style."""
    formats = {str(key): code for key, code in (BUILTIN_FORMATS | _LOCAL_FORMATS).items()}
    for stated in styles.iterfind("numFmts/numFmt"):
        formats[stated.get("numFmtId", "")] = stated.get("formatCode") or "General"
    fonts = {str(n): _style(font) for n, font in enumerate(styles.iterfind("fonts//font"))}
    fills = {str(n): _is_filled(fill) for n, fill in enumerate(styles.iterfind("fills/fill"))}
    looks = {}
    for number, entry in enumerate(styles.iterfind("cellXfs//xf")):
        code = formats.get(entry.get("numFmtId", "0"), "General")
        looks[str(number)] = Look(
            fonts.get(entry.get("fontId", "0"), Style()),
            code,
            is_date_format(code),
            is_timedelta_format(code),
            fills.get(entry.get("fillId", "0"), False),
        )
    return looks


def pieces_of(string: Element) -> Pieces:
    pieces: list[tuple[str, Style | None]] = []
    for child in string:
        tag = local_name(child.tag)
        if tag == "t":
            pieces.append((unescape(child.text or ""), None))
        elif tag == "r":
            font = child.find("{*}rPr")
            text = unescape(child.findtext("{*}t") or "")
            pieces.append((text, None if font is None else _style(font)))
    return tuple(pieces)


def is_true(flag: str | None) -> bool:
    return flag in ("1", "true")


def _style(font: Element) -> Style:
    parts = {local_name(part.tag): part for part in font}
    on = {tag for tag, part in parts.items() if is_true(part.get("val", "1"))}
    position = parts["vertAlign"].get("val", "") if "vertAlign" in parts else ""
    return Style(
        bold="b" in on,
        italic="i" in on,
        shift=_SHIFTS.get(position, 0),
        unseen=STRUCK if "strike" in on else WHITE if _is_white(parts.get("color")) else "",
    )


def _is_filled(fill: Element) -> bool:
    pattern = fill.find("patternFill")
    if pattern is None:
        return len(fill) > 0
    return pattern.get("patternType", "none") != "none" and not _is_white(pattern.find("fgColor"))


def _is_white(colour: Element | None) -> bool:
    if colour is None or colour.get("tint", "0").strip("0."):
        return False
    return colour.get("rgb", "").upper().endswith("FFFFFF") or bool(_WHITES & set(colour.items()))
