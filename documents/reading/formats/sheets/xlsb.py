"""Binary workbooks (.xlsb). LibreOffice keeps their formatting; without it only values are read."""

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from documents.reading import limits
from documents.reading.formats import converted
from documents.reading.formats.sheets.display import shown
from documents.reading.formats.sheets.grid import Sheet, SheetCell, reading_of
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import Reading
from documents.reading.zips import check_member, open_zip

VALUES_ONLY = (
    "Only this workbook's values were read: a percentage reads as a fraction, and hidden rows "
    "and struck text as any other. Install LibreOffice, or ask for the file as .xlsx."
)


def read(source: Source) -> Reading:
    with open_zip(source.path) as archive:
        for member in archive.infolist():
            check_member(member)
    return converted.read(source) if converted.program() else _read_values(source)


def _read_values(source: Source) -> Reading:
    sheets = []
    with damage_refused("workbook"), source.path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
        for entry in book.sheets_metadata:
            visible = entry.visible == SheetVisibleEnum.Visible
            cells = _cells(book.get_sheet_by_name(entry.name)) if visible else []
            sheets.append(Sheet(entry.name, cells, visible))
    reading = reading_of(source.format, sheets)
    reading.notes.append(VALUES_ONLY)
    return reading


def _cells(sheet: CalamineSheet) -> list[SheetCell]:
    limits.refuse_above(limits.MAX_TABLE_SLOTS, sheet.height * sheet.width, "table cells")
    rows = sheet.to_python()
    filled = sum(len(row) - row.count("") for row in rows)
    limits.refuse_above(limits.MAX_CELLS, filled, "filled cells")
    top, left = sheet.start or (0, 0)
    return [
        SheetCell(row, column, shown(value))
        for row, values in enumerate(rows, top + 1)
        for column, value in enumerate(values, left + 1)
        if value != ""
    ]
