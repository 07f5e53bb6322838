import re

from reviews.reports.content import Report
from reviews.reports.layout import Cell, Line, Style, Table, layout_of

_MARKUP = re.compile(r"[\\`*_\[\]<>|#~&$]|^[-+=]|(?<=:)/(?=/)|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_WRAPPERS = {Style.STRONG: "**{}**", Style.MACHINE: "*{}*", Style.BULLET: "- {}"}


def render(report: Report) -> bytes:
    layout = layout_of(report)
    parts = [f"# {_text(layout.title)}"]
    for section in layout.sections:
        parts += [f"## {section.heading}", *map(_line, section.lines)]
        if section.table:
            parts.append(_table(section.table))
    return ("\n\n".join(parts) + "\n").encode()


def _table(table: Table) -> str:
    header = table.header or [""] * len(table.widths)
    rows = [header, ["---"] * len(header), *([_cell(cell) for cell in row] for row in table.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: Cell) -> str:
    return "<br>".join(map(_line, cell))


def _line(line: Line) -> str:
    return _WRAPPERS.get(line.style, "{}").format(_text(line.text))


def _text(text: str) -> str:
    """Whatever a document or a person wrote stays text: no link, image, tag or table break."""
    return "<br>".join(_MARKUP.sub(r"\\\g<0>", part.strip()) for part in text.splitlines())
