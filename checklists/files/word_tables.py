"""A checklist as registries keep it: a table in a Word file, with columns for the reviewer too."""

import io
import re
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from checklists.errors import ChecklistError
from checklists.files.grids import Grid, cell_text
from checklists.files.sheet_format import COLUMNS, key_of
from checklists.spec.checklist import ValidationType
from documents.reading.model import Table, UnreadableFile
from documents.reading.reader import read_file

# Such a form seldom has a column for the source, and ends the requirement with it instead.
_SOURCE = re.compile(r"\s+Source ?:\s*", re.IGNORECASE)


def is_word_file(content: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return any(name.startswith("word/") for name in archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


def word_grid(content: bytes) -> Grid:
    """All of its tables of requirements, as the one sheet that they would be."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "checklist.docx"
        path.write_bytes(content)
        try:
            tables = read_file(path).tables
        except UnreadableFile as error:
            raise ChecklistError(str(error)) from error
    rows = [row for table in tables for row in _requirements(table)]
    if not rows:
        raise ChecklistError("This Word file has no table with a column headed “Requirement”.")
    for number, row in enumerate(rows, 1):
        row.setdefault("requirement_id", f"REQ-{number:03}")
        row.setdefault("validation_type", ValidationType.DOCUMENT_PRESENCE.value)
    return Grid([COLUMNS, *([row.get(key, "") for key in COLUMNS] for row in rows)])


def _requirements(table: Table) -> Iterator[dict[str, str]]:
    keys: list[str | None] = []
    category = ""
    for row in table.rows:
        texts = [cell_text(cell.text if cell else "") for cell in row]
        headings = [key_of(text) or key_of(text.removesuffix("s")) for text in texts]
        if "requirement_text" in headings and (not keys or headings == keys):
            keys = headings
            continue
        cells = {key: text for key, text in zip(keys, texts, strict=False) if key and text}
        if keys and row[0] and row[0].span == len(row) > 1:
            category = texts[0]  # A band across the table heads the rows under it.
            continue
        category = cells.get("category", category)  # It is often merged down several rows.
        if "requirement_text" in cells:
            text, *source = _SOURCE.split(cells["requirement_text"], maxsplit=1)
            yield {
                "source": "".join(source),
                **cells,
                "category": category,
                "requirement_text": text,
            }
