"""Formatting in an OpenDocument file, inherited from one style to another."""

import re
from xml.etree.ElementTree import Element

from documents.reading.formats.runs import HIDDEN, Style, is_white
from documents.reading.model import STRUCK

Settings = dict[str, str]


class Styles:
    def __init__(self, *roots: Element) -> None:
        """Of two styles of one name, that of the later root counts."""
        self._styles = {each.get("name"): each for root in roots for each in root.iter("style")}
        self._settings: dict[str | None, Settings] = {None: {}}
        # The levels of heading that are numbered in figures, and how many levels each shows.
        self.numbered_levels = {
            int(each.get("level", 0)): int(each.get("display-levels", 1))
            for root in roots
            for each in root.iter("outline-level-style")
            if each.get("num-format") == "1"
        }

    def settings(self, name: str | None) -> Settings:
        if name not in self._settings:
            self._settings[name] = {}  # A style may name itself as its parent.
            if (style := self._styles.get(name)) is not None:
                own = {key: value for group in style for key, value in group.items()}
                parent = self.settings(style.get("parent-style-name"))
                self._settings[name] = parent | own
        return self._settings[name]

    def applied(self, name: str | None, outer: Style) -> Style:
        stated, style = self.settings(name), outer
        if "font-weight" in stated:
            style = style._replace(bold=stated["font-weight"] in ("bold", "700", "800", "900"))
        if "font-style" in stated:
            style = style._replace(italic=stated["font-style"] == "italic")
        if size := re.fullmatch(r"([1-9]\d{0,2}(?:\.\d+)?)pt", stated.get("font-size", "")):
            style = style._replace(size=float(size[1]))
        if (colour := _colour(stated.get("color", ""))) is not None:
            style = style._replace(color=colour)
        if "text-position" in stated:
            style = style._replace(shift=_shift(stated["text-position"]))
        # In part of a cell, LibreOffice may write the line's type and not its style.
        line = stated.get("text-line-through-style") or stated.get("text-line-through-type")
        if line and style.unseen in ("", STRUCK):
            style = style._replace(unseen="" if line == "none" else STRUCK)
        return style._replace(unseen=HIDDEN) if stated.get("display") == "none" else style

    def is_shaded(self, name: str | None) -> bool:
        colour = _colour(self.settings(name).get("background-color", ""))
        return colour is not None and not is_white(colour)


def _colour(stated: str) -> int | None:
    return int(stated[1:], 16) if re.fullmatch("#[0-9A-Fa-f]{6}", stated) else None


def _shift(position: str) -> int:
    if position.startswith(("sub", "-")):
        return -1
    return 0 if position.startswith("0%") else 1
