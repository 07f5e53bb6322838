"""Tables from the words and rules of printed pages, in four stages: see docs/tables.md."""

from collections.abc import Callable, Iterable, Sequence

from documents.reading.model import Form, Page, Table
from documents.reading.tables.cells import fill_cells
from documents.reading.tables.columns import find_columns
from documents.reading.tables.joining import Joiner, Leaf
from documents.reading.tables.ledger import Ledger
from documents.reading.tables.regions import find_regions
from documents.reading.tables.rereading import ReadPrint, read_again
from documents.reading.tables.rows import find_rows, upright_size
from documents.reading.tables.shapes import Column


def find_tables(
    pages: Iterable[Page],
    *,
    read_print: ReadPrint | None = None,
    report: Callable[[Ledger], None] = lambda ledger: None,
) -> list[Table]:
    """The tables on some pages, which are worked through one at a time.

    With `read_print`, an OCR word that spans columns is read again and replaced in its page,
    so call this before anything else points at words. `report` is given each stage's ledger.
    """
    joiner = Joiner()
    for page in pages:
        if page.form is not Form.PRINT:
            continue
        leaf, ledgers = _run_stages(page, joiner.open_columns)
        if read_print and read_again(page, [part.grid for part in leaf.parts], read_print):
            leaf, ledgers = _run_stages(page, joiner.open_columns)
        for ledger in joiner.add(leaf) + ledgers:
            report(ledger)
    for ledger in joiner.settle():
        report(ledger)
    return joiner.tables


def _run_stages(page: Page, previous: Sequence[Column]) -> tuple[Leaf, list[Ledger]]:
    panels, of_rows = find_rows(page)
    regions, of_regions = find_regions(panels, page.number)
    grids, of_columns = find_columns(regions, page.number, previous)
    parts, of_cells = fill_cells(grids, page)
    rows = [row for panel in panels for row in panel.rows]
    leaf = Leaf(page.number, *upright_size(page), rows, parts)
    return leaf, [of_rows, of_regions, of_columns, of_cells]
