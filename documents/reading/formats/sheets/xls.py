"""Excel 97 to 2003 workbooks (.xls)."""

import contextlib
import io
from itertools import pairwise

import xlrd

from documents.reading import limits
from documents.reading.formats.runs import WHITE, Run, Style
from documents.reading.formats.sheets.display import shown, unrounded
from documents.reading.formats.sheets.grid import SHOWS_NOTHING, Sheet, reading_of
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import STRUCK, Reading, UnreadableFile

_WHITE = (255, 255, 255)
_SHIFTS = {1: 1, 2: -1}


def read(source: Source) -> Reading:
    with damage_refused("workbook"):
        found = _open(source.path.read_bytes()).sheets()
        rows = (sheet.row_values(row) for sheet in found for row in range(sheet.nrows))
        filled = sum(len(values) - values.count("") for values in rows)
        limits.refuse_above(limits.MAX_CELLS, filled, "filled cells")
        sheets = [_sheet(sheet) for sheet in found]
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
    hidden_rows = {number + 1 for number, row in sheet.rowinfo_map.items() if row.hidden}
    hidden_columns = {number + 1 for number, column in sheet.colinfo_map.items() if column.hidden}
    made = Sheet(sheet.name, visible=not sheet.visibility)
    for row in range(sheet.nrows):
        for column in range(sheet.row_len(row)):
            if sheet.cell_value(row, column) != "":
                _add(made, sheet, row, column, max(1, spans.get((row, column), 1)))
    made.hide(hidden_rows, hidden_columns)
    for (row, column), note in sheet.cell_note_map.items():
        made.comment(row + 1, column + 1, note.text, note.author)
    return made


def _add(made: Sheet, sheet: xlrd.sheet.Sheet, row: int, column: int, span: int) -> None:
    book, cell = sheet.book, sheet.cell(row, column)
    look = book.xf_list[cell.xf_index]
    number_format = getattr(book.format_map.get(look.format_key), "format_str", None) or "General"
    if number_format == ";;;":
        made.add(row + 1, column + 1, [Run(str(cell.value), Style(unseen=SHOWS_NOTHING))])
        return
    value = _value(cell, book.datemode)
    text = shown(value, number_format)
    fonts = [(0, look.font_index), *sheet.rich_text_runlist_map.get((row, column), ())]
    runs = [
        Run(text[start:end], _style(book, font, filled=bool(look.background.fill_pattern)))
        for (start, font), (end, _) in pairwise([*fonts, (len(text), 0)])
    ]
    made.add(row + 1, column + 1, runs, stored=unrounded(value, number_format), span=span)


def _style(book: xlrd.Book, font_index: int, *, filled: bool) -> Style:
    font = book.font_list[font_index]
    white = book.colour_map.get(font.colour_index) == _WHITE and not filled
    return Style(
        bold=font.weight >= 700,
        italic=bool(font.italic),
        shift=_SHIFTS.get(font.escapement, 0),
        unseen=STRUCK if font.struck_out else WHITE if white else "",
    )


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
