"""Word's equations, written on one line so that no two of their figures run together."""

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from documents.reading.formats.runs import Run
from documents.reading.formats.word.styles import value
from documents.reading.raised import as_fraction, as_raised

ReadRun = Callable[[Element, bool], Run]  # The second argument: it is in a tracked deletion.

_SIMPLE = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d]\w*|\([^()]*\)")
_RELATION = re.compile(r" ?([=≈×]) ?")  # Word sets space around these, and stores none.


def runs_of(equation: Element, read_run: ReadRun) -> Iterator[Run]:
    """The equation's text, and then what is struck out of it."""
    writer = _Writer(read_run)
    yield Run(_RELATION.sub(r" \1 ", writer.write(equation)))
    yield from writer.set_aside


class _Writer:
    def __init__(self, read_run: ReadRun) -> None:
        self.set_aside: list[Run] = []
        self._read_run = read_run

    def write(self, element: Element | None, *, deleted: bool = False) -> str:
        if element is None or element.tag.endswith("Pr"):
            return ""
        if element.tag == "r":
            return self._run(element, deleted)
        deleted = deleted or element.tag in ("del", "moveFrom")
        parts = [(child.tag, self.write(child, deleted=deleted)) for child in element]
        return _composed(element, parts) if any(text for _, text in parts) else ""

    def _run(self, element: Element, deleted: bool) -> str:
        # In an equation, a tracked change lies inside its run, and not around it.
        change = next((child for child in element if child.tag in ("ins", "del")), element)
        run = self._read_run(change, deleted or change.tag == "del")
        if run.style.unseen:
            self.set_aside.append(run)
        return "" if run.style.unseen else run.text


def _composed(element: Element, parts: list[tuple[str, str]]) -> str:
    named = dict(parts)
    items = [text for tag, text in parts if tag in ("e", "mr")]
    base, below, above = (named.get(tag, "") for tag in ("e", "sub", "sup"))
    scripts = (f"_{_grouped(below)}" if below else "") + _power(above)
    match element.tag:
        case "f":
            return _fraction(named.get("num", ""), named.get("den", ""))
        case "sSup" | "sSub" | "sSubSup":
            return base + scripts
        case "sPre":
            return f" {scripts}{base}"
        case "nary":
            return f" {value(element, 'naryPr/chr', '∫')}{scripts} {base}"
        case "rad":
            return f" {_power(named.get('deg', ''))}√{_grouped(base)}"
        case "d":
            inside = value(element, "dPr/sepChr", "|").join(items)
            return value(element, "dPr/begChr", "(") + inside + value(element, "dPr/endChr", ")")
        case "eqArr" | "m" | "mr":
            return "; ".join(items)
        case "func" | "limLow" | "limUpp":
            return " ".join(text for _, text in parts if text)
    return "".join(text for _, text in parts)


def _fraction(numerator: str, denominator: str) -> str:
    whole = all(part.isascii() and part.isdecimal() for part in (numerator, denominator))
    if whole and float(numerator) < float(denominator):
        return as_fraction(numerator, denominator)
    return f" {_grouped(numerator)}/{_grouped(denominator)} "


def _power(text: str) -> str:
    raised = as_raised(text)
    return raised if not set(raised) & set(text) or text.isalpha() else f"^{_grouped(text)}"


def _grouped(text: str) -> str:
    return text.strip() if _SIMPLE.fullmatch(text.strip()) else f"({text.strip()})"
