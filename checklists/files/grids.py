"""Rows of text, and CSV files as such rows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from checklists.cells import original_text, safe_cell
from checklists.errors import ChecklistError
from checklists.files.text import tidy
from documents.reading import separators

END = "end of file"  # Added as a last row, which an unclosed quote would swallow.


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]
    sheet: str = ""
    fault: str = ""  # Counts only if this turns out to be the grid with the checklist.


def csv_grids(text: str) -> Iterator[Grid]:
    text, separator, _ = separators.sniff(text)
    reader = csv.reader(io.StringIO(f"{text}\n{END}"), delimiter=separator, skipinitialspace=True)
    try:
        *rows, last = reader
    except csv.Error as error:
        raise ChecklistError(f"Line {reader.line_num} cannot be read: {error}.") from error
    fault = ""
    if last != [END]:
        fault = f"Row {len(rows) + 1}: A quotation mark opens here and is never closed."
    yield Grid([[cell_text(cell) for cell in row] for row in rows], fault=fault)


def cell_text(value: object) -> str:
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
