"""The sheets of an OpenDocument spreadsheet (.ods), which stores each cell as it is shown."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from xml.etree.ElementTree import Element

from documents.reading import limits
from documents.reading.formats.flow import Paragraph
from documents.reading.formats.opendocument.styles import Styles
from documents.reading.formats.opendocument.text import Place, Text, count, within
from documents.reading.formats.runs import Run, Style
from documents.reading.formats.sheets.display import unrounded_text
from documents.reading.formats.sheets.grid import MOST_COLUMNS, NO_STORED_VALUE, Sheet


def sheets_of(body: Element, styles: Styles, text: Text) -> list[Sheet]:
    tables = body.findall("table")
    filled = sum(len(rows) * len(cols) for each in tables for rows, cols, _ in _filled(each))
    limits.refuse_above(limits.MAX_CELLS, filled, "filled cells")
    return [_sheet(table, styles, text) for table in tables]


def _sheet(table: Element, styles: Styles, text: Text) -> Sheet:
    visible = styles.settings(table.get("style-name")).get("display") != "false"
    sheet = Sheet(table.get("name", ""), visible=visible)
    columns = {
        number: column
        for numbers, column in _numbered(within(table, "table-column"), "columns")
        for number in range(numbers.start, min(numbers.stop, MOST_COLUMNS + 1))
    }
    for rows, places, cell in _filled(table) if visible else ():
        look = cell.get("style-name") or columns.get(places[0], cell).get("default-cell-style-name")
        place = Place(styles.applied(look, Style()), on_colour=styles.is_shaded(look))
        lines = [part for part in text.parts(cell, place) if isinstance(part, Paragraph)]
        runs, stored = _content(cell, lines)
        span = min(count(cell, "number-columns-spanned"), MOST_COLUMNS)
        for row, column in product(rows, places):
            sheet.add(row, column, runs, stored=stored, span=span)
        for comment in (comment for line in lines for comment in line.comments):
            sheet.comment(rows[0], places[0], comment.text, comment.author)
    hidden_rows = {
        number
        for numbers, row in _numbered(within(table, "table-row"), "rows")
        if _is_hidden(row) and any(map(_is_filled, row))
        for number in numbers
    }
    sheet.hide(hidden_rows, {number for number, column in columns.items() if _is_hidden(column)})
    return sheet


def _content(cell: Element, lines: list[Paragraph]) -> tuple[list[Run], str]:
    """The cell's text, and that text unrounded."""
    runs = [run for line in lines for run in (*line.runs, Run(" "))]
    shown = Paragraph(runs).text
    if cell.find("p") is None:
        bare = cell.get("value") or cell.get("date-value") or cell.get("string-value")
        return [
            Run(bare) if bare else Run(cell.get("formula", ""), Style(unseen=NO_STORED_VALUE))
        ], ""
    if cell.get("value-type") == "date" and re.fullmatch(r"\d+\D\d+\D\d+", shown):
        return [Run(cell.get("date-value", shown)[:10])], ""  # 03/04 hides an order that we know.
    return runs, unrounded_text(shown, cell.get("value", ""), percentage="%" in shown)


def _filled(table: Element) -> Iterator[tuple[range, range, Element]]:
    """Each cell with the rows and columns over which it repeats."""
    for rows, row in _numbered(within(table, "table-row"), "rows"):
        for columns, cell in _numbered(row, "columns"):
            if _is_filled(cell) and columns.start <= MOST_COLUMNS:
                yield rows, columns, cell


def _is_filled(cell: Element) -> bool:
    has_value = len(cell) or "formula" in cell.attrib or "value-type" in cell.attrib
    return cell.tag == "table-cell" and bool(has_value)


def _numbered(elements: Iterable[Element], kind: str) -> Iterator[tuple[range, Element]]:
    first = 1
    for element in elements:
        numbers = range(first, first + count(element, f"number-{kind}-repeated"))
        yield numbers, element
        first = numbers.stop


def _is_hidden(line: Element) -> bool:
    return line.get("visibility", "visible") != "visible"
