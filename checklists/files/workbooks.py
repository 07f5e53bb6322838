"""Workbooks as rows of text."""

import io
import zipfile

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.worksheet import Worksheet

from checklists.cells import safe_cell
from checklists.errors import ChecklistError
from checklists.files.grids import Grid, cell_text

# A small file can unpack to, or claim, far more cells than any checklist has.
MAX_UNPACKED_BYTES = 20_000_000
MAX_CELLS = 500_000
COLUMN_WIDTHS = range(14, 61)  # In characters.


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
    # A sheet's own size counts cells that are formatted and empty.
    filled = [cell for cell in formulas._cells.values() if cell.value is not None]
    height = max((cell.row for cell in filled), default=1)
    width = max((cell.column for cell in filled), default=1)
    if height * width > MAX_CELLS:
        raise ChecklistError(f"Sheet “{sheet.title}” is too large to be a checklist.")
    for cell in (cell for cell in filled if cell.data_type == "f"):
        stored = sheet[cell.coordinate]
        if stored.value is None and stored.data_type == "n":
            raise ChecklistError(
                f"Sheet “{sheet.title}”, cell {cell.coordinate}: its formula has no stored result. "
                "Open the workbook in a spreadsheet program and save it again."
            )
    values = sheet.iter_rows(max_row=height, max_col=width, values_only=True)
    rows = [[cell_text(value) for value in row] for row in values]
    for merged in (each for each in sheet.merged_cells.ranges if each.min_col <= width):
        # A category merged down several rows belongs to each of them.
        column = merged.min_col - 1
        for row in rows[merged.min_row : merged.max_row]:
            row[column] = rows[merged.min_row - 1][column]
    return Grid(rows, sheet.title)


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
