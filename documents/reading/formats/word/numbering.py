"""The numbers that Word puts before headings and list items. The file holds only their rules."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from documents.reading.formats.word.styles import Styles, integer, value
from documents.reading.formats.word.symbols import bullet

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_LARGEST_SPELLED = 3999


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {item.get("numId"): item for item in root.iterfind("num")}
        self._schemes = {item.get("abstractNumId"): item for item in root.iterfind("abstractNum")}
        # Lists of one scheme count on together, unless one says that it starts again.
        self._counts: defaultdict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[Element, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        """Count a paragraph, and return its number or bullet. Call it in document order."""
        holders = [paragraph, *self._styles.lineage(self._styles.of(paragraph))]
        chosen = self._lists.get(_nearest(holders, "pPr/numPr/numId"))
        scheme = None if chosen is None else self._scheme(chosen)
        if chosen is None or scheme is None:
            return ""
        levels = {
            level.get("ilvl", "0"): level
            for level in (*scheme, *chosen.iter("lvl"))
            if level.tag == "lvl"
        }
        linked = {value(level, "pStyle"): depth for depth, level in levels.items()}
        key = _nearest(holders, "pPr/numPr/ilvl") or linked.get(self._styles.of(paragraph), "0")
        if key not in levels or not re.fullmatch("[0-8]", key):
            return ""
        counts = self._count(chosen, scheme, levels, int(key))
        return _label(levels[key], levels, counts)

    def _scheme(self, chosen: Element) -> Element | None:
        scheme = self._schemes.get(value(chosen, "abstractNumId"))
        if style := value(scheme, "numStyleLink"):
            linked = (
                other for other in self._schemes.values() if value(other, "styleLink") == style
            )
            return next(linked, None)
        return scheme

    def _count(
        self, chosen: Element, scheme: Element, levels: dict[str, Element], depth: int
    ) -> dict[int, int]:
        counts = self._counts[scheme]
        restart = chosen.find(f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart is not None and (chosen, depth) not in self._begun:
            counts[depth] = integer(restart)
        elif depth in counts:
            counts[depth] += 1
        self._begun.add((chosen, depth))
        for level in range(depth + 1):
            counts.setdefault(level, integer(levels.get(str(level)), "start"))
        for level in [level for level in counts if level > depth]:
            del counts[level]
        return counts


def _nearest(holders: list[Element], path: str) -> str:
    return next(filter(None, (value(holder, path) for holder in holders)), "")


def _label(level: Element, levels: dict[str, Element], counts: dict[int, int]) -> str:
    pattern = value(level, "lvlText")
    if value(level, "numFmt") == "bullet":
        return bullet(pattern)

    def number(place: re.Match[str]) -> str:
        depth = int(place[1]) - 1
        kind = "" if level.find("isLgl") is not None else value(levels.get(str(depth)), "numFmt")
        return _spelled(counts.get(depth, 1), kind)

    return re.sub(r"%([1-9])", number, pattern)


def _spelled(number: int, kind: str) -> str:
    if kind == "none":
        return ""
    if not 0 < number <= _LARGEST_SPELLED or not kind.endswith(("Letter", "Roman")):
        return f"{number:02}" if kind == "decimalZero" else str(number)
    if kind.endswith("Letter"):
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        text = ""
        for numeral, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += numeral * times
    return text.upper() if kind.startswith("upper") else text
