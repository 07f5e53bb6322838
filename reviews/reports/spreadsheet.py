"""The report as a workbook: the checklist, a requirement to a row, and a sheet for all else."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from io import BytesIO
from textwrap import wrap

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from checklists.cells import safe_cell
from reviews.reports.annex import place_of
from reviews.reports.blocks import Cell, Section, Table, printable
from reviews.reports.file_names import FileNames
from reviews.reports.layout import comments_on, layout_of
from reviews.reports.records import Entry, Report

_LONGEST_CELL = 32_000  # Excel's limit. What is longer goes on in cells at the end of its row.
_LONGEST_SHEET_NAME = 31
_CHARACTERS_ACROSS = 120
_LINE_POINTS, _TALLEST_ROW_POINTS = 13.5, 409
_CHECKLIST_COLUMNS = {
    "Category": 18,
    "Requirement": 42,
    "Accepted evidence": 30,
    "Submitted material": 36,
    "Decision": 14,
    "Comments": 70,
    "Decided by": 18,
    "Decided on": 13,
}
_QUOTE_COLUMNS = {"For": 16, "Part": 30, "Quote": 80, "Place": 45}
_HEADING = PatternFill("solid", fgColor="0D5F58")
_FONT, _LINE = "Arial", Side("thin", color="C5CBC7")
_RULE = Border(left=_LINE, right=_LINE, bottom=_LINE)

Row = Sequence[str | date]


def render(report: Report) -> bytes:
    book, names, layout = Workbook(), FileNames(report), layout_of(report)
    checklist = book.worksheets[0]
    checklist.title = "Checklist"
    _append(checklist, [f"{report.title}. {report.outcome}"])
    _add_table(checklist, _CHECKLIST_COLUMNS, [_entry(e, names) for e in report.requirements])
    checklist["A1"].font = Font(_FONT, 12, bold=True)

    chapters = [each for each in layout.sections if each.level == 1 and each.heading != "Annex"]
    chapters.insert(0, Section("Project", table=layout.cover.facts))
    outcome = [["Report", "", report.title], *(row for each in chapters for row in _facts(each))]
    _add_table(book.create_sheet("Outcome"), {"Section": 26, "Item": 24, "Text": 100}, outcome)
    for section in chapters:
        if section.table and section.table.header and section.heading != checklist.title:
            sheet = book.create_sheet(section.heading[:_LONGEST_SHEET_NAME])
            _add_table(sheet, *_flattened(section.table))
    if quotes := list(_quotes(report)):
        _add_table(book.create_sheet("Quotes"), _QUOTE_COLUMNS, quotes)
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def _entry(entry: Entry, names: FileNames) -> Row:
    code = entry.requirement_id + ("" if entry.mandatory else " (optional)")
    source = entry.source and f"Source: {entry.source}"
    supplementary = [f"Supplementary: {names.together(entry.supplementary)}"]
    changes = [f"{each.by}: {each.text}" for each in entry.evidence_changes]
    issues = [f"See {', '.join(entry.issues)}."] if entry.issues else []
    return [
        entry.category,
        "\n".join([code, entry.requirement, source]).strip(),
        entry.accepted_evidence,
        "\n".join([entry.primary, *(supplementary if entry.supplementary else [])]),
        entry.decision,
        "\n".join([*map(str, comments_on(entry, names)), *changes, *issues]),
        entry.decided_by,
        entry.decided_at.date() if entry.decided_at else "",
    ]


def _facts(section: Section) -> Iterator[Row]:
    """Its lines, or its labels and values. A table with a header has a sheet of its own."""
    if section.table is None:
        yield from ([section.heading, line.lead.rstrip(":"), line.text] for line in section.lines)
    elif not section.table.header:
        yield from ([section.heading, *map(_text, row)] for row in section.table.rows)


def _quotes(report: Report) -> Iterator[Row]:
    for entry in report.requirements:
        in_parts = [(f"{p.verdict}: {p.text}", quote) for p in entry.parts for quote in p.quotes]
        shown = {quote for _, quote in in_parts}
        for part, quote in [*in_parts, *(("", q) for q in entry.quotes if q not in shown)]:
            yield [entry.requirement_id, part, quote.text, place_of(quote)]
    for issue in report.issues:
        yield from ([issue.label, "", quote.text, place_of(quote)] for quote in issue.quotes)
    for check in report.submission_checks:
        yield from ([check.name, "", quote.text, place_of(quote)] for quote in check.quotes)


def _flattened(table: Table) -> tuple[dict[str, int], list[Row]]:
    """The notes under a row become its last column."""
    across = _CHARACTERS_ACROSS * 2 // 3 if any(table.notes) else _CHARACTERS_ACROSS
    columns = {
        name: width * across // 100 for name, width in zip(table.header, table.widths, strict=True)
    }
    if any(table.notes):
        columns["Comments"] = 90
    rows = zip(table.rows, table.notes, strict=True)
    return columns, [[_text(cell) for cell in (*row, notes)][: len(columns)] for row, notes in rows]


def _text(cell: Cell) -> str:
    return "\n".join(map(str, cell))


def _add_table(sheet: Worksheet, columns: dict[str, int], rows: Sequence[Row]) -> None:
    _append(sheet, list(columns))
    top = sheet.max_row
    for row in rows:
        _append(sheet, row)
    wrapped, font = Alignment("left", "top", wrap_text=True), Font(_FONT, 10)
    for number, cells in enumerate(sheet.iter_rows(min_row=top), top):
        for cell in cells:
            cell.alignment, cell.font, cell.border = wrapped, font, _RULE
        sheet.row_dimensions[number].height = _height([c.value for c in cells], columns.values())
    for cell, width in zip(sheet[top], columns.values(), strict=False):
        cell.font, cell.fill = Font(_FONT, 10, bold=True, color="FFFFFF"), _HEADING
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = f"A{top + 1}"
    sheet.auto_filter.ref = f"A{top}:{get_column_letter(len(columns))}{sheet.max_row}"
    sheet.page_margins.left = sheet.page_margins.right = 0.4
    sheet.oddFooter.center.text = "&A, page &P"
    sheet.print_title_rows = f"{top}:{top}"
    sheet.page_setup.orientation, sheet.page_setup.paperSize = "landscape", sheet.PAPERSIZE_A4
    sheet.page_setup.fitToHeight, sheet.sheet_properties.pageSetUpPr.fitToPage = 0, True


def _height(values: list[object], widths: Iterable[int]) -> float:
    """LibreOffice does not fit a row to its text unless it is told the height."""
    lines = (
        sum(len(wrap(paragraph, width)) or 1 for paragraph in str(value).splitlines())
        for value, width in zip(values, widths, strict=False)
    )
    return min(max(lines) * _LINE_POINTS + 4, _TALLEST_ROW_POINTS)


def _append(sheet: Worksheet, row: Row) -> None:
    cells: list[str | date] = []
    overflow = []
    for value in row:
        if isinstance(value, str) and len(value) > _LONGEST_CELL:
            value, *rest = wrap(value, _LONGEST_CELL, replace_whitespace=False)
            overflow += rest
        cells.append(value)
    sheet.append(
        [safe_cell(printable(v)) if isinstance(v, str) else v for v in (*cells, *overflow)]
    )
