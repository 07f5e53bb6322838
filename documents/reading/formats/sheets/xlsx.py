"""Excel workbooks (.xlsx, .xlsm)."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import openpyxl
from openpyxl.cell import Cell
from openpyxl.worksheet.worksheet import Worksheet

from documents.reading.formats.sheets.display import shown
from documents.reading.formats.sheets.grid import NO_STORED_VALUE, Sheet, SheetCell, reading_of
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading
from documents.reading.zips import check_member, open_zip, read_member


def read(source: Source) -> Reading:
    notes = _check_parts(source.path)
    with damage_refused("workbook"):
        written = _load(source.path, values=False)
        has_formulas = any(c.data_type == "f" for sheet in written for c in _filled(sheet))
        computed = _load(source.path, values=True) if has_formulas else written
        sheets = [_sheet(*pair) for pair in zip(written, computed, strict=True)]
    reading = reading_of(source.format, sheets)
    reading.notes += notes
    return reading


def _check_parts(path: Path) -> list[str]:
    """Refuse a workbook that unzips beyond the limits, and say what in it will not be read."""
    with open_zip(path) as archive:
        for member in archive.infolist():
            check_member(member)
        drawings = [name for name in archive.namelist() if name.startswith("xl/drawings/drawing")]
        if any(read_member(archive, name).count(b"Anchor") for name in drawings):
            return ["The workbook's pictures, charts and text boxes were not read."]
    return []


def _load(path: Path, *, values: bool) -> list[Worksheet]:
    # From an open file, since openpyxl judges a path by its suffix.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(file, data_only=values, keep_links=False).worksheets


def _filled(sheet: Worksheet) -> Iterator[Cell]:
    # `iter_rows` makes every empty cell too: billions, if the last corner was once formatted.
    return (cell for cell in sheet._cells.values() if cell.value is not None or cell.comment)


def _sheet(written: Worksheet, computed: Worksheet) -> Sheet:
    sheet = Sheet(written.title, visible=written.sheet_state == "visible")
    if not sheet.visible:
        return sheet
    spans = {(area.min_row, area.min_col): area.size["columns"] for area in written.merged_cells}
    hidden_rows = {n for n, row in written.row_dimensions.items() if row.hidden or row.ht == 0}
    hidden_columns = {
        number
        for columns in written.column_dimensions.values()
        if columns.hidden and columns.min
        for number in range(columns.min, (columns.max or columns.min) + 1)
    }
    for original in list(_filled(written)):
        row, column = original.row, original.column
        cell = _cell(original, computed.cell(row, column))
        cell.span = spans.get((row, column), 1)
        if row in hidden_rows:
            cell.set_aside = "a hidden row"
        elif hidden_columns.issuperset(range(column, column + cell.span)):
            cell.set_aside = "a hidden column"
        sheet.cells.append(cell)
        if original.comment:
            sheet.cells.append(SheetCell(row, column, original.comment.text, set_aside="a comment"))
    return sheet


def _cell(original: Cell, computed: Cell) -> SheetCell:
    font = original.font
    text = shown(computed.value, original.number_format)
    cell = SheetCell(original.row, original.column, text, bool(font.b), bool(font.i))
    # A formula whose result is an empty string is stored with the type "str".
    if original.data_type == "f" and computed.value is None and computed.data_type != "str":
        cell.text = str(getattr(original.value, "text", original.value))
        cell.set_aside = NO_STORED_VALUE
    elif computed.value is not None and original.number_format == ";;;":
        cell.text, cell.set_aside = str(computed.value), "formatted to show nothing"
    elif font.strike:
        cell.set_aside = "struck through"
    elif _is_white_on_white(original):
        cell.set_aside = "white text"
    return cell


def _is_white_on_white(cell: Cell) -> bool:
    if not _is_white(cell.font.color):
        return False
    sheet, fill = cell.parent, cell.fill
    if sheet.tables or sheet.conditional_formatting or fill.tagname != "patternFill":
        return False  # These can colour a cell that has no plain fill of its own.
    return fill.patternType is None or _is_white(fill.fgColor)


def _is_white(color: openpyxl.styles.Color | None) -> bool:
    if color is None or color.tint:
        return False
    if color.type == "rgb":
        return str(color.rgb).upper().endswith("FFFFFF")
    return (color.type, color.value) in {("theme", 0), ("indexed", 1), ("indexed", 9)}
