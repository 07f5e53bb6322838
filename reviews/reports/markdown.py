import re

from reviews.reports.blocks import Cell, Line, Style, Table
from reviews.reports.layout import layout_of
from reviews.reports.records import Report

_MARKUP = re.compile(r"[\\`*_\[\]<>|#~&$]|^[-+=]|(?<=:)/(?=/)|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_WRAPPERS = {
    **dict.fromkeys((Style.STRONG, Style.GOOD, Style.BAD), "**{}**"),
    Style.MACHINE: "*{}*",
    Style.BAR: "`{}`",
    Style.BULLET: "- {}",
}


def render(report: Report) -> bytes:
    layout = layout_of(report)
    parts = [f"# {_text(layout.title)}", _text(layout.cover.team), _table(layout.cover.facts)]
    for section in layout.sections:
        parts += [f"#{'#' * section.level} {_text(section.heading)}", *map(_line, section.lines)]
        if section.table:
            parts.append(_table(section.table))
    return ("\n\n".join(part for part in parts if part) + "\n").encode()


def _table(table: Table) -> str:
    """Markdown has no cell that spans a table, so the notes under a row become its last column."""
    header, cells = table.header or [""] * len(table.widths), table.rows
    if any(table.notes):
        header = [*header, "Comments"]
        cells = [[*row, notes] for row, notes in zip(cells, table.notes, strict=True)]
    rows = [header, ["---"] * len(header), *([_cell(cell) for cell in row] for row in cells)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: Cell) -> str:
    return "<br>".join(map(_line, cell))


def _line(line: Line) -> str:
    text = _WRAPPERS.get(line.style, "{}").format(_text(line.text)) if line.text else ""
    return f"**{_text(line.lead)}** {text}" if line.lead else text


def _text(text: str) -> str:
    """Whatever a document or a person wrote stays text: no link, image, tag or table break."""
    return "<br>".join(_MARKUP.sub(r"\\\g<0>", part.strip()) for part in text.splitlines())
