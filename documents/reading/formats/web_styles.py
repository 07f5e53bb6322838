"""How a web page's text looks: its tags, its own style, and rules that name one element."""

import contextlib
import re
from collections import defaultdict
from typing import NamedTuple

from lxml import etree
from PIL import ImageColor

from documents.reading.formats.runs import HIDDEN, Run, Style, is_white, why_illegible
from documents.reading.model import STRUCK

Declarations = dict[str, str]

_BY_TAG = {
    **dict.fromkeys(("b", "strong", "th"), "font-weight: bold"),
    **dict.fromkeys(("i", "em"), "font-style: italic"),
    **dict.fromkeys(("s", "del", "strike"), "text-decoration: line-through"),
    "sup": "vertical-align: super",
    "sub": "vertical-align: sub",
}
_BY_ATTRIBUTE = {"color": "color", "bgcolor": "background", "background": "background-image"}
_COMMENTS = re.compile(r"/\*.*?\*/|<!--|-->", re.DOTALL)
_SHIFTS = {"super": 1, "sub": -1, "baseline": 0}
_POINTS = {"pt": 1.0, "px": 0.75}
_NO_COLOUR = ("", "none", "transparent", "inherit", "initial")


class Look(NamedTuple):
    style: Style = Style()
    on_colour: bool = False

    def run(self, text: str) -> Run:
        why = self.style.unseen or why_illegible(self.style, on_colour=self.on_colour)
        return Run(text, self.style._replace(unseen=why))


class StyleSheet:
    def __init__(self, root: etree._Element) -> None:
        self._rules: defaultdict[str, Declarations] = defaultdict(dict)
        for sheet in root.iter("style"):
            for rule in _COMMENTS.sub("", sheet.text or "").split("}"):
                selectors, _, block = rule.partition("{")
                for selector in selectors.split(","):
                    self._rules[selector.strip()] |= _declarations(block)

    def look(self, element: etree._Element, outer: Look) -> Look:
        stated = self._stated(element)
        if not stated:
            return outer
        style = outer.style
        if "font-weight" in stated:
            style = style._replace(bold=stated["font-weight"] in ("bold", "700", "800", "900"))
        if "font-style" in stated:
            style = style._replace(italic=stated["font-style"] == "italic")
        if size := re.fullmatch(r"(\d{1,3}(?:\.\d+)?)(pt|px)", stated.get("font-size", "")):
            style = style._replace(size=float(size[1]) * _POINTS[size[2]])
        style = style._replace(
            color=_colour(stated.get("color", ""), style.color),
            shift=_SHIFTS.get(stated.get("vertical-align", ""), style.shift),
            unseen=style.unseen or _why_unseen(stated),
        )
        backs = [value for name, value in stated.items() if name.startswith("background")]
        coloured = any(back not in _NO_COLOUR and not is_white(_colour(back, 0)) for back in backs)
        return Look(style, outer.on_colour or coloured)

    def _stated(self, element: etree._Element) -> Declarations:
        tag = element.tag
        stated = _declarations(_BY_TAG.get(tag, ""))
        stated |= {_BY_ATTRIBUTE[k]: value for k, value in element.items() if k in _BY_ATTRIBUTE}
        if "hidden" in element.attrib:
            stated["display"] = "none"
        classes = [f"{on}.{name}" for on in ("", tag) for name in element.get("class", "").split()]
        for selector in (tag, *classes, f"#{element.get('id')}"):
            stated |= self._rules.get(selector, {})
        return stated | _declarations(element.get("style", ""))


def _declarations(block: str) -> Declarations:
    pairs = (each.partition(":") for each in block.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def _why_unseen(stated: Declarations) -> str:
    if stated.get("display") == "none" or stated.get("visibility") == "hidden":
        return HIDDEN
    if "0" in (stated.get("opacity"), stated.get("font-size")):
        return HIDDEN
    lines = stated.get("text-decoration", "") + stated.get("text-decoration-line", "")
    return STRUCK if "line-through" in lines else ""


def _colour(name: str, otherwise: int) -> int:
    with contextlib.suppress(ValueError):
        return int.from_bytes(bytes(ImageColor.getrgb(name)[:3]))
    return otherwise
