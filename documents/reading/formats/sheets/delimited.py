"""CSV, whatever its separator."""

from documents.reading import limits, separators
from documents.reading.detect import Format
from documents.reading.formats.sheets.grid import Sheet, SheetCell, reading_of
from documents.reading.model import Reading


def read(text: str) -> Reading | None:
    """None if the text is not a table."""
    text, separator, is_table = separators.sniff(text)
    if not is_table:
        return None
    if text.count(separator) + text.count("\n") >= limits.MAX_CELLS:
        filled = 0
        for row in separators.rows_of(text, separator):
            filled += len(row) - row.count("")
            limits.refuse_above(limits.MAX_CELLS, filled, "filled cells")
    sheet = Sheet("")
    for number, row in enumerate(separators.rows_of(text, separator), 1):
        sheet.cells += [SheetCell(number, at, cell) for at, cell in enumerate(row, 1) if cell]
    return reading_of(Format.CSV, [sheet])
