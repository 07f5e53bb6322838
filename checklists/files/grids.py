"""CSV files and workbooks as rows of text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.worksheet import Worksheet

from checklists.cells import original_text, safe_cell
from checklists.errors import ChecklistError
from checklists.files.text import tidy

DELIMITERS = ",;\t|"
END = "end of file"  # Added as a last row, which an unclosed quote would swallow.
# A small file can unpack to, or claim, far more cells than any checklist has.
MAX_UNPACKED_BYTES = 20_000_000
MAX_CELLS = 500_000
COLUMN_WIDTHS = range(14, 61)  # In characters.


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]
    sheet: str = ""
    fault: str = ""  # Counts only if this turns out to be the grid with the checklist.


def csv_grids(text: str) -> Iterator[Grid]:
    """The text split by each delimiter in turn. The right one is that which shows a header."""
    for delimiter in DELIMITERS:
        lines = io.StringIO(f"{text}\n{END}")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            *rows, last = reader
        except csv.Error as error:
            raise ChecklistError(f"Line {reader.line_num} cannot be read: {error}.") from error
        fault = ""
        if last != [END]:
            fault = f"Row {len(rows) + 1}: A quotation mark opens here and is never closed."
        yield Grid([[_text(cell) for cell in row] for row in rows], fault=fault)


def workbook_grids(content: bytes) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ChecklistError("This workbook is too large to be a checklist.")
        values, formulas = (
            load_workbook(io.BytesIO(content), data_only=stored) for stored in (True, False)
        )
    except ChecklistError:
        raise
    except Exception as error:  # openpyxl has no one error for a file that it cannot read.
        raise ChecklistError(
            "This workbook is damaged, locked or in another format. Save it as xlsx or CSV."
        ) from error
    shown = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    return [_grid(sheet, formulas[sheet.title]) for sheet in shown]


def _grid(sheet: Worksheet, formulas: Worksheet) -> Grid:
    if sheet.max_row * sheet.max_column > MAX_CELLS:
        raise ChecklistError(f"Sheet “{sheet.title}” is too large to be a checklist.")
    for cell in (cell for row in formulas.iter_rows() for cell in row if cell.data_type == "f"):
        stored = sheet[cell.coordinate]
        if stored.value is None and stored.data_type == "n":
            raise ChecklistError(
                f"Sheet “{sheet.title}”, cell {cell.coordinate}: its formula has no stored result. "
                "Open the workbook in a spreadsheet program and save it again."
            )
    rows = [[_text(value) for value in row] for row in sheet.iter_rows(values_only=True)]
    for merged in sheet.merged_cells.ranges:
        # A category merged down several rows belongs to each of them.
        column = merged.min_col - 1
        for row in rows[merged.min_row : merged.max_row]:
            row[column] = rows[merged.min_row - 1][column]
    return Grid(rows, sheet.title)


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = re.sub("[\u200b\ufeff]|_x000D_", "", tidy(str(value))).replace("\xa0", " ")
    return original_text(text.strip())


def csv_bytes(rows: list[list[str]]) -> bytes:
    output = io.StringIO()
    csv.writer(output).writerows([safe_cell(cell) for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")  # Excel needs the mark to see UTF-8.


def workbook_bytes(rows: list[list[str]]) -> bytes:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Requirements", "B2"
    for row in rows:
        sheet.append([safe_cell(cell) or None for cell in row])
    for column in sheet.columns:
        longest = max(len(cell.value or "") for cell in column)
        width = min(max(longest + 2, COLUMN_WIDTHS[0]), COLUMN_WIDTHS[-1])
        sheet.column_dimensions[column[0].column_letter].width = width
        column[0].font = Font(bold=True)
        for cell in column:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            cell.number_format = "@"  # Or an edited id such as 1.10 would become a number.
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()
