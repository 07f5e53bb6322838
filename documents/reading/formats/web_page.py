"""HTML: a saved page, the body of an email, or a sheet that a program exported as ".xls"."""

import base64
import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from documents.reading import limits
from documents.reading.formats import counting, text
from documents.reading.formats.flow import Paragraph, Part, table_parts, typeset
from documents.reading.formats.pictures import PictureReader
from documents.reading.formats.runs import Run
from documents.reading.formats.sheets.display import unrounded_text
from documents.reading.formats.source import Source, damage_refused
from documents.reading.formats.titles import with_plain_headings
from documents.reading.formats.web_styles import Look, StyleSheet
from documents.reading.model import Reading, UnreadableFile

_NEVER_SHOWN = {"head", "script", "style", "template", "xml", "title"}
_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "pre", "blockquote", "address", "caption", "figcaption", "hr"),
    *("section", "article", "header", "footer", "nav", "aside", "main", "summary", "legend", "tr"),
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_MOST_COLUMNS = 1_000  # As in HTML.


def read(source: Source) -> Reading:
    pictures = PictureReader(source.options)
    parts = parts_of(text.text_of(source), pictures)
    reading = typeset(source.format.value, with_plain_headings(parts))
    pictures.report(reading)
    if not (reading.pages[0].words or reading.pages[0].hidden or reading.notes):
        raise UnreadableFile("The web page holds no text of its own. Print it as a PDF.")
    return reading


def parts_of(content: str, pictures: PictureReader) -> list[Part]:
    encoded = content.encode(errors="replace")
    counting.refuse_long_markup([encoded])
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    with damage_refused("web page"):
        root = etree.fromstring(encoded, parser)
    if parser.error_log.filter_from_fatals():  # The parser would hand over what came before.
        raise UnreadableFile("The web page is damaged, or its parts are nested too deeply.")
    return [] if root is None else _Flow(StyleSheet(root), pictures).read(root, Look())


@dataclass
class _Flow:
    """Collects the paragraphs of a page, or of one cell."""

    styles: StyleSheet
    pictures: PictureReader
    parts: list[Part] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)

    def read(self, element: etree._Element, look: Look) -> list[Part]:
        self._add(element, look)
        self._end_paragraph()
        return self.parts

    def _add(self, element: etree._Element, outer: Look) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in _NEVER_SHOWN:
            return
        look = self.styles.look(element, outer)
        is_block = tag in _BLOCKS or tag in _HEADINGS or tag == "table"
        if is_block:
            self._end_paragraph()
        if tag == "table":
            self._add_table(element, look)
            return
        if tag == "img" and not look.style.unseen:
            self._add_picture(element.get("src", ""))
        self.runs.append(look.run(_own_text(element)))
        for child in element:
            if tag != "select" or "selected" in child.attrib:
                self._add(child, look)
            self.runs.append(look.run(_spaced(child.tail)))
        if is_block:
            self._end_paragraph(_HEADINGS.get(tag, 0))

    def _end_paragraph(self, level: int = 0) -> None:
        if any(run.text.strip() for run in self.runs):
            self.parts.append(
                Paragraph.heading(self.runs, level) if level else Paragraph(self.runs)
            )
        self.runs = []

    def _add_picture(self, address: str) -> None:
        """Only one that is written into the page. Nothing is fetched."""
        if address.startswith("data:"):
            with contextlib.suppress(ValueError):
                self.parts += self.pictures.read(base64.b64decode(address.partition(",")[2]))

    def _add_table(self, table: etree._Element, look: Look) -> None:
        rows: list[list[tuple[list[Part], int]]] = []
        covered: dict[int, int] = {}  # By column: the first row that a cell above leaves free.
        header_rows = slots = 0
        for row, row_look in self._within(table, look, ("tr",)):
            cells: list[tuple[list[Part], int]] = []
            column = 0
            for cell, cell_look in self._within(row, row_look, ("td", "th")):
                while covered.get(column, 0) > len(rows):
                    cells.append(([], 1))
                    column += 1
                span = min(_count(cell, "colspan"), _MOST_COLUMNS)
                if (height := _count(cell, "rowspan")) > 1:
                    covered |= dict.fromkeys(range(column, column + span), len(rows) + height)
                cells.append((self._cell(cell, cell_look), span))
                column += span
            slots += column
            limits.refuse_above(limits.MAX_TABLE_SLOTS, slots, "table cells")
            header_rows += header_rows == len(rows) and row.find("td") is None
            rows.append(cells)
        self.parts += table_parts(rows, header_rows)

    def _within(
        self, parent: etree._Element, look: Look, tags: tuple[str, ...]
    ) -> Iterator[tuple[etree._Element, Look]]:
        """Whatever else stands among rows and cells is shown above the table, as browsers do."""
        for child in parent.iterchildren(etree.Element):
            if child.tag in tags:
                yield child, self.styles.look(child, look)
            elif next(child.iterdescendants(*tags), None) is not None:
                yield from self._within(child, self.styles.look(child, look), tags)
            else:
                self.read(child, look)

    def _cell(self, cell: etree._Element, look: Look) -> list[Part]:
        parts = _Flow(self.styles, self.pictures).read(cell, look)
        # Excel and LibreOffice keep the number behind what a cell shows.
        number = cell.get("x:num") or cell.get("sdval")
        if number and len(parts) == 1 and isinstance(parts[0], Paragraph):
            shown = parts[0].text
            parts[0].stored = unrounded_text(shown, number, percentage="%" in shown)
        return parts


def _own_text(element: etree._Element) -> str:
    if element.tag == "br":
        return "\n"
    if element.tag != "input":
        return _spaced(element.text)
    kind = element.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in element.attrib else "☐"
    return "" if kind in ("hidden", "password") else f" {element.get('value', '')} "


def _spaced(content: str | None) -> str:
    return (content or "").replace("\n", " ")


def _count(cell: etree._Element, attribute: str) -> int:
    digits = re.match("[1-9][0-9]{0,6}", cell.get(attribute, ""))
    return int(digits[0]) if digits else 1
