"""Excel workbooks (.xlsx, .xlsm), strict or transitional, read a row at a time."""

import contextlib
import datetime as dt
import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from documents.reading import limits
from documents.reading.formats.markup import local_name, stream_xml
from documents.reading.formats.package import Package
from documents.reading.formats.runs import Run, Style
from documents.reading.formats.sheets.display import shown, unrounded
from documents.reading.formats.sheets.grid import (
    MOST_COLUMNS,
    NO_STORED_VALUE,
    SHOWS_NOTHING,
    Sheet,
    reading_of,
)
from documents.reading.formats.sheets.xlsx_styles import Look, is_true, looks_in, pieces_of
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading
from documents.reading.zips import open_zip

_FILLED = re.compile(rb"[^>]</(?:\w+:)?v>|</(?:\w+:)?is>")
_COLOURS_CELLS = re.compile(rb"[<:](?:conditionalFormatting|tablePart)\b")
_PLAIN = Look()


def read(source: Source) -> Reading:
    with open_zip(source.path) as archive, damage_refused("workbook"):
        workbook = _Workbook(Package(archive, "workbook"))
        sheets = workbook.sheets()
    reading = reading_of(source.format, sheets)
    if workbook.has_drawings:
        reading.notes.append("The workbook's pictures, charts and text boxes were not read.")
    return reading


class _Workbook:
    def __init__(self, package: Package) -> None:
        self.has_drawings = False
        self._package = package
        root = package.xml(package.main)
        self._entries = [
            (entry, package.target(package.main, entry.get("id", "")))
            for entry in root.iterfind("sheets/sheet")
        ]
        self._coloured = self._survey(part for entry, part in self._entries if _is_shown(entry))
        from_1904 = any(is_true(each.get("date1904")) for each in root.iterfind("workbookPr"))
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        self._looks = looks_in(package.beside_main("styles"))
        self._strings = [
            pieces_of(string)
            for part in package.linked(package.main, "sharedStrings")
            for _, string in stream_xml(package.chunks(part), package.kind, "si")
        ]

    def sheets(self) -> list[Sheet]:
        sheets = []
        charts = self._package.linked(self._package.main, "chartsheet")
        for entry, part in self._entries:
            sheet = Sheet(entry.get("name", ""), visible=_is_shown(entry))
            if sheet.visible:
                self._fill(sheet, part)
                self._add_comments(sheet, part)
                drawings = map(self._package.content, self._package.linked(part, "drawing"))
                self.has_drawings |= any(b"Anchor" in drawing for drawing in drawings)
            if part not in charts:
                sheets.append(sheet)
        return sheets

    def _survey(self, parts: Iterable[str]) -> set[str]:
        """Refuse too many cells before any is parsed. Returns the sheets with tables or rules."""
        filled, coloured = 0, set()
        for part in parts:
            for chunk in self._package.chunks(part):
                filled += len(_FILLED.findall(chunk))
                limits.refuse_above(limits.MAX_CELLS, filled, "filled cells")
                if _COLOURS_CELLS.search(chunk):
                    coloured.add(part)
        return coloured

    def _fill(self, sheet: Sheet, part: str) -> None:
        hidden_rows: set[int] = set()
        hidden_columns: set[int] = set()
        spans, row = {}, 0
        elements = stream_xml(self._package.chunks(part), "workbook", "row", "col", "mergeCell")
        for tag, element in elements:
            if tag == "row":
                row = int(float(element.get("r", row + 1)))
                if _is_hidden(element, "ht"):
                    hidden_rows.add(row)
                self._add_row(sheet, row, element, coloured=part in self._coloured)
            elif tag == "mergeCell":
                first, top, last, _ = range_boundaries(element.get("ref", ""))
                spans[top, first] = max(1, (last or 1) - (first or 1) + 1)
            elif _is_hidden(element, "width"):
                last = min(int(element.get("max", 0)), MOST_COLUMNS)
                hidden_columns.update(range(max(1, int(element.get("min", 1))), last + 1))
        for cell in sheet.cells if spans else ():
            cell.span = spans.get((cell.row, cell.column), 1)
        sheet.hide(hidden_rows, hidden_columns)

    def _add_row(self, sheet: Sheet, row: int, cells: Element, *, coloured: bool) -> None:
        column = 0
        for cell in cells:
            name = cell.get("r")
            row, column = coordinate_to_tuple(name) if name else (row, column + 1)
            if len(cell):
                runs, stored = self._content(cell, coloured=coloured)
                sheet.add(row, column, runs, stored=stored)

    def _content(self, cell: Element, *, coloured: bool) -> tuple[list[Run], str]:
        """The cell's text, and that text unrounded."""
        parts = {local_name(part.tag): part for part in cell}
        kind, look = cell.get("t", "n"), self._looks.get(cell.get("s", "0"), _PLAIN)
        written = (parts["v"].text or "") if "v" in parts else ""
        stored = ""
        if "is" in parts:
            pieces = pieces_of(parts["is"])
        elif not written:
            # A formula whose result is an empty string is stored with the type "str".
            if "f" not in parts or (kind == "str" and "v" in parts):
                return [], ""
            return [Run(f"={parts['f'].text or ''}", Style(unseen=NO_STORED_VALUE))], ""
        elif kind == "s":
            pieces = self._strings[int(written)]
        else:
            value = self._value(written, kind, look)
            pieces = ((shown(value, look.number_format) or written, None),)
            stored = unrounded(value, look.number_format)
        if look.number_format == ";;;":
            return [Run(text, Style(unseen=SHOWS_NOTHING)) for text, _ in pieces], ""
        return look.runs(pieces, coloured=coloured), stored

    def _value(self, written: str, kind: str, look: Look) -> object:
        value: object = written
        # A number that is too large for its date format is still a number.
        with contextlib.suppress(ValueError, OverflowError):
            if kind == "b":
                value = is_true(written)
            elif kind == "d":
                value = from_ISO8601(written.removesuffix("Z"))
            elif kind == "n":
                value = float(written)
                if look.is_date:
                    value = from_excel(value, self._epoch, timedelta=look.is_duration)
        return value.replace(microsecond=0) if isinstance(value, dt.time) else value

    def _add_comments(self, sheet: Sheet, part: str) -> None:
        for comments in map(self._package.xml, self._package.linked(part, "comments")):
            authors = {str(n): each.text or "" for n, each in enumerate(comments.iter("author"))}
            for comment in comments.iter("comment"):
                row, column = coordinate_to_tuple(comment.get("ref", "A1").partition(":")[0])
                text = "".join(each.text or "" for each in comment.iter("t"))
                sheet.comment(row, column, text, authors.get(comment.get("authorId", ""), ""))


def _is_shown(entry: Element) -> bool:
    return entry.get("state", "visible") == "visible"


def _is_hidden(line: Element, size: str) -> bool:
    return is_true(line.get("hidden")) or not line.get(size, "1").strip("0.")
