"""The report's checklist, a requirement to a row."""

from io import BytesIO
from textwrap import wrap

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font

from checklists.cells import safe_cell
from reviews.reports.content import Report
from reviews.reports.layout import Line, checklist_table

_CHARACTERS_ACROSS = 240
_LONGEST_CELL = 32_000  # Excel's limit. What is longer goes on in the cells to its right.


def render(report: Report) -> bytes:
    table, book = checklist_table(report), Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Checklist"
    sheet.append([safe_cell(Line(report.title).text)])
    sheet.append(table.header)
    for row in table.rows:
        *cells, comments = ("\n".join(line.text for line in cell) for cell in row)
        pieces = wrap(comments, _LONGEST_CELL, replace_whitespace=False)
        sheet.append([safe_cell(text) for text in (*cells, *pieces)])
    for cells_of_row in sheet.iter_rows():
        for cell in cells_of_row:
            cell.font = Font(bold=cell.row <= 2)
            cell.alignment = Alignment(wrap_text=cell.row > 1, vertical="top")
    for letter, width in zip("ABCDEF", table.widths, strict=True):
        sheet.column_dimensions[letter].width = width * _CHARACTERS_ACROSS // 100
    sheet.freeze_panes = "A3"
    sheet.auto_filter.ref = f"A2:F{sheet.max_row}"
    content = BytesIO()
    book.save(content)
    return content.getvalue()
