"""Formatting in a Word file, inherited from defaults and styles, and overridden in place."""

import re
from xml.etree.ElementTree import Element

Properties = dict[str, Element]  # By tag: "b", "sz", "outlineLvl", ...

_BODY_LEVEL = 9  # The outline level that means "not a heading".


def value(element: Element | None, path: str = ".", default: str = "") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", default)


def integer(element: Element | None, path: str = ".", default: int = 0) -> int:
    text = value(element, path)
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else default


def is_on(element: Element | None) -> bool:
    return element is not None and element.get("val") not in ("0", "false", "off", "none")


def is_shaded(shading: Element | None) -> bool:
    if shading is None:
        return False
    filled = shading.get("fill", "auto").upper() not in ("AUTO", "FFFFFF")
    return filled or shading.get("val") not in (None, "clear", "nil")


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in root.iter("style")}
        self._run_defaults = _properties(root.find("docDefaults/rPrDefault/rPr"))
        self._default = next(
            (
                name
                for name, style in self._styles.items()
                if style.get("type") == "paragraph" and style.get("default") in ("1", "true")
            ),
            "",
        )

    def of(self, paragraph: Element) -> str:
        return value(paragraph, "pPr/pStyle", self._default)

    def name(self, style: str) -> str:
        """Built-in styles keep their English names, whatever the language of their ids."""
        return value(self._styles.get(style), "name", style).lower()

    def lineage(self, style: str) -> list[Element]:
        """A style and those that it is based on, nearest first."""
        found: list[Element] = []
        while (element := self._styles.get(style)) is not None and element not in found:
            found.append(element)
            style = value(element, "basedOn")
        return found

    def paragraph(self, paragraph: Element) -> Properties:
        return self._inherited(self.of(paragraph), "pPr") | _properties(paragraph.find("pPr"))

    def run(self, run: Element, paragraph_style: str) -> Properties:
        return (
            self._run_defaults
            | self._inherited(paragraph_style, "rPr")
            | self._inherited(value(run, "rPr/rStyle"), "rPr")
            | {
                each.tag: each for each in run.iterfind("rPr/*")
            }  # An equation's run has two groups.
        )

    def heading_level(self, paragraph: Element) -> int:
        """From 1; 0 for body text."""
        named = re.fullmatch(r"heading ?([1-9])", self.name(self.of(paragraph)))
        by_name = int(named[1]) - 1 if named else _BODY_LEVEL
        level = integer(self.paragraph(paragraph).get("outlineLvl"), default=by_name)
        return level + 1 if level < _BODY_LEVEL else 0

    def shades_cells(self, table: Element) -> bool:
        styles = self.lineage(value(table, "tblPr/tblStyle"))
        shadings = [shading for style in styles for shading in style.iter("shd")]
        return any(map(is_shaded, [*shadings, table.find("tblPr/shd")]))

    def _inherited(self, style: str, group: str) -> Properties:
        merged: Properties = {}
        for element in reversed(self.lineage(style)):
            merged |= _properties(element.find(group))
        return merged


def _properties(group: Element | None) -> Properties:
    return {} if group is None else {element.tag: element for element in group}
