"""Checklists as files: JSON, CSV and xlsx, in and out, and tables in Word files, in."""

from pathlib import Path

from checklists.errors import ChecklistError
from checklists.files.grids import csv_bytes, csv_grids
from checklists.files.json_format import json_bytes, read_json
from checklists.files.sheet_format import read_sheet, sheet_rows
from checklists.files.text import decode
from checklists.spec.checklist import ChecklistSpec

CONTENT_TYPES = {
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
SUFFIXES = {".json", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".docx"}
MAX_BYTES = 2_000_000  # Room for about two thousand requirements.
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_checklist(content: bytes, *, file_name: str) -> ChecklistSpec:
    """Read a whole, checked checklist, or raise ChecklistError. The content tells the format."""
    if len(content) > MAX_BYTES:
        raise ChecklistError(f"A checklist file may be at most {MAX_BYTES // 1_000_000} MB.")
    stem = Path(file_name).stem
    if content.startswith(WORKBOOK_SIGNATURES):
        # Their libraries are slow to load.
        from checklists.files.word_tables import is_word_file, word_grid
        from checklists.files.workbooks import workbook_grids

        if is_word_file(content):
            return read_sheet([word_grid(content)], stem)
        return read_sheet(workbook_grids(content), stem)
    text = decode(content)
    if not text.strip():
        raise ChecklistError("The file is empty.")
    if file_name.lower().endswith(".json") or text.lstrip().startswith("{"):
        return read_json(text, stem)
    return read_sheet(csv_grids(text), stem)


def read_checklist_file(path: Path) -> ChecklistSpec:
    try:
        with path.open("rb") as file:
            return read_checklist(file.read(MAX_BYTES + 1), file_name=path.name)
    except OSError as error:
        raise ChecklistError(f"{path} cannot be opened: {error.strerror}.") from error
    except ChecklistError as error:
        raise ChecklistError(*(f"{path.name}: {each}" for each in error.problems)) from error


def write_checklist(checklist: ChecklistSpec, *, format: str) -> bytes:
    if format == "json":
        return json_bytes(checklist)
    if format == "csv":
        return csv_bytes(sheet_rows(checklist))
    from checklists.files.workbooks import workbook_bytes  # openpyxl is slow to load.

    return workbook_bytes(sheet_rows(checklist))
