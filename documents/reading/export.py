"""A reading as `assay read` writes it, for people and scripts."""

from documents.reading.codec import Json
from documents.reading.model import Page, Reading, Table


def as_json(reading: Reading) -> Json:
    boundary = reading.boundary
    return {
        "format": reading.format,
        "pages": [_page(page) for page in reading.pages],
        "tables": [_table(table) for table in reading.tables],
        "sections": [{"name": section.name, "page": section.page} for section in reading.sections],
        "boundary": boundary
        and {
            "area_hectares": boundary.area_hectares,
            "projection": boundary.projection,
            "layers": [
                {"name": each.name, "area_hectares": each.area_hectares} for each in boundary.layers
            ],
        },
        "notes": reading.notes,
        "attachments": reading.attachments,
    }


def _page(page: Page) -> Json:
    return {
        "number": page.number,
        "label": page.label,
        "method": page.method.value,
        "reasons": page.reasons,
        "text": page.text,
        "hidden": [{"text": hidden.text, "reason": hidden.reason} for hidden in page.hidden],
        "annotations": [
            {"kind": each.kind.value, "text": each.text, "on": page.quote(each.words)}
            for each in page.annotations
        ],
        "marks": [{"after": word.text, "mark": word.mark} for word in page.words if word.mark],
        "rounded": [
            {"cell": word.cell, "shown": word.text, "stored": word.stored}
            for word in page.words
            if word.stored
        ],
    }


def _table(table: Table) -> Json:
    return {
        "pages": table.pages,
        "header_rows": table.header_rows,
        "rows": [[cell and cell.text for cell in row] for row in table.rows],
    }
