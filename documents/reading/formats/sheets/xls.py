"""Excel 97 to 2003 workbooks (.xls)."""

import contextlib
import io

import xlrd

from documents.reading.formats.sheets.display import shown
from documents.reading.formats.sheets.grid import Sheet, SheetCell, reading_of
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading, UnreadableFile

_WHITE = (255, 255, 255)


def read(source: Source) -> Reading:
    with damage_refused("workbook"):
        sheets = [_sheet(sheet) for sheet in _open(source.path.read_bytes()).sheets()]
    return reading_of(source.format, sheets)


def _open(content: bytes) -> xlrd.Book:
    try:
        return xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableFile(
                "The file is password-protected. Send a copy without the password."
            ) from error
        raise


def _sheet(sheet: xlrd.sheet.Sheet) -> Sheet:
    spans = {(row, first): last - first for row, _, first, last in sheet.merged_cells}
    hidden_rows = {number for number, row in sheet.rowinfo_map.items() if row.hidden}
    hidden_columns = {number for number, column in sheet.colinfo_map.items() if column.hidden}
    cells = []
    for row in range(sheet.nrows):
        for column in range(sheet.row_len(row)):
            if sheet.cell_value(row, column) == "":
                continue
            cell = _cell(sheet, row, column)
            cell.span = max(1, spans.get((row, column), 1))
            if row in hidden_rows:
                cell.set_aside = "a hidden row"
            elif hidden_columns.issuperset(range(column, column + cell.span)):
                cell.set_aside = "a hidden column"
            cells.append(cell)
    for (row, column), note in sheet.cell_note_map.items():
        cells.append(SheetCell(row + 1, column + 1, note.text, set_aside="a comment"))
    return Sheet(sheet.name, cells, visible=not sheet.visibility)


def _cell(sheet: xlrd.sheet.Sheet, row: int, column: int) -> SheetCell:
    book, stored = sheet.book, sheet.cell(row, column)
    style = book.xf_list[stored.xf_index]
    font = book.font_list[style.font_index]
    number_format = getattr(book.format_map.get(style.format_key), "format_str", None) or "General"
    text = shown(_value(stored, book.datemode), number_format)
    cell = SheetCell(row + 1, column + 1, text, font.weight >= 700, bool(font.italic))
    if number_format == ";;;":
        cell.text, cell.set_aside = str(stored.value), "formatted to show nothing"
    elif font.struck_out:
        cell.set_aside = "struck through"
    elif book.colour_map.get(font.colour_index) == _WHITE and not style.background.fill_pattern:
        cell.set_aside = "white text"
    return cell


def _value(cell: xlrd.sheet.Cell, date_mode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE:
        with contextlib.suppress(OverflowError):  # A number that was given a date's format.
            moment = xlrd.xldate_as_datetime(cell.value, date_mode)
            return moment.time() if cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#ERROR")
    return cell.value
