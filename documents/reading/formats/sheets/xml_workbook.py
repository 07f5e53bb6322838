"""Excel 2003's XML spreadsheet, which many programs export under the name .xls."""

import contextlib
import datetime as dt
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from documents.reading import limits
from documents.reading.formats import text
from documents.reading.formats.markup import parse_xml
from documents.reading.formats.runs import WHITE, Run, Style
from documents.reading.formats.sheets.display import shown, unrounded
from documents.reading.formats.sheets.grid import (
    MOST_COLUMNS,
    NO_STORED_VALUE,
    Sheet,
    reading_of,
)
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import STRUCK, Reading

_NAMED_FORMATS = {"Percent": "0.00%", "Fixed": "0.00", "Standard": "#,##0.00"}
_SHIFTS = {"Superscript": 1, "Sup": 1, "Subscript": -1, "Sub": -1}

Settings = dict[str, str]  # A style's attributes, such as "Font.Bold".


def read(source: Source) -> Reading:
    content = text.text_of(source)
    limits.refuse_above(limits.MAX_CELLS, content.count("Data>"), "filled cells")
    root = parse_xml(content.lstrip(), "workbook")
    styles: dict[str | None, Settings] = {}
    for style in root.iterfind("Styles/Style"):
        own = {f"{part.tag}.{name}": value for part in style for name, value in part.items()}
        styles[style.get("ID")] = styles.get(style.get("Parent"), {}) | own
    with damage_refused("workbook"):
        sheets = [_sheet(each, styles) for each in root.iterfind("Worksheet")]
    return reading_of(source.format, sheets)


def _sheet(element: Element, styles: dict[str | None, Settings]) -> Sheet:
    hidden = "Hidden" in element.findtext("WorksheetOptions/Visible", "")
    sheet = Sheet(element.get("Name", ""), visible=not hidden)
    hidden_rows = set()
    for row, _, line in _numbered(element, "Table/Row", "Span"):
        if line.get("Hidden") == "1":
            hidden_rows.add(row)
        for column, span, cell in _numbered(line, "Cell", "MergeAcross"):
            settings = styles.get(cell.get("StyleID") or line.get("StyleID"), {})
            runs, stored = _content(cell, settings)
            sheet.add(row, column, runs, stored=stored, span=span)
            for comment in cell.iterfind("Comment"):
                sheet.comment(row, column, "".join(comment.itertext()), comment.get("Author", ""))
    columns = _numbered(element, "Table/Column", "Span")
    sheet.hide(
        hidden_rows,
        {
            n + step
            for n, span, each in columns
            if each.get("Hidden") == "1"
            for step in range(span)
        },
    )
    return sheet


def _numbered(parent: Element, path: str, extent: str) -> Iterator[tuple[int, int, Element]]:
    """Each element's number, and how many rows or columns it covers."""
    following = 1
    for element in parent.iterfind(path):
        number = int(element.get("Index", following))
        span = min(max(int(element.get(extent, 0)), 0) + 1, MOST_COLUMNS)
        yield number, span, element
        following = number + span


def _content(cell: Element, settings: Settings) -> tuple[list[Run], str]:
    data = cell.find("Data")
    if data is None:
        return [Run(cell.get("Formula", ""), Style(unseen=NO_STORED_VALUE))], ""
    white = settings.get("Font.Color") == "#FFFFFF" and "Interior.Color" not in settings
    style = Style(
        bold=settings.get("Font.Bold") == "1",
        italic=settings.get("Font.Italic") == "1",
        shift=_SHIFTS.get(settings.get("Font.VerticalAlign", ""), 0),
        unseen=STRUCK if settings.get("Font.StrikeThrough") == "1" else WHITE if white else "",
    )
    with contextlib.suppress(ValueError):
        if data.get("Type") == "DateTime":
            moment = dt.datetime.fromisoformat(data.text or "")
            return [Run(shown(moment, "h"), style)], ""
        if data.get("Type") == "Number":
            code = settings.get("NumberFormat.Format", "General")
            code = _NAMED_FORMATS.get(code, code if "0" in code or "#" in code else "General")
            number = float(data.text or "")
            return [Run(shown(number, code), style)], unrounded(number, code)
    return list(_runs(data, style)), ""


def _runs(element: Element, style: Style) -> Iterator[Run]:
    style = style._replace(
        shift=_SHIFTS.get(element.tag, style.shift),
        unseen=STRUCK if element.tag == "S" else style.unseen,
    )
    yield Run(element.text or "", style)
    for child in element:
        yield from _runs(child, style)
        yield Run(child.tail or "", style)
