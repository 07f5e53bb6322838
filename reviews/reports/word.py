from io import BytesIO

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor
from docx.table import _Cell

from reviews.reports.content import Report
from reviews.reports.layout import Cell, Line, Style, Table, layout_of

_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = Mm(297), Mm(210), Mm(16)
_INK, _MUTED, _MACHINE = (RGBColor.from_string(each) for each in ("1C2128", "5B6470", "1F4E8C"))
# Named styles, so that an editor can restyle the report in Word.
_STYLES = {
    Style.PLAIN: "Normal",
    Style.STRONG: "Label",
    Style.BULLET: "List Bullet",
    Style.NOTE: "Note",
    Style.MACHINE: "Machine text",
    Style.QUOTE: "Quoted evidence",
    Style.HASH: "Hash",
}


def render(report: Report) -> bytes:
    layout, document = layout_of(report), docx.Document()
    _set_styles(document)
    _set_page(document, layout.title)
    document.add_heading(layout.title, level=0)
    for section in layout.sections:
        heading = document.add_heading(section.heading)
        heading.paragraph_format.page_break_before = section.new_page
        for line in section.lines:
            document.add_paragraph(line.text, _STYLES[line.style])
        if section.table:
            _add_table(document, section.table)
    content = BytesIO()
    document.save(content)
    return content.getvalue()


def _set_styles(document: Document) -> None:
    styles = document.styles
    normal = styles["Normal"]
    normal.font.name, normal.font.size = "Arial", Pt(9)
    normal.paragraph_format.space_before = normal.paragraph_format.space_after = Pt(2)
    normal.paragraph_format.line_spacing = 1
    for name in _STYLES.values():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = normal
    for name, size in (("Title", 19), ("Heading 1", 13)):
        styles[name].font.size, styles[name].font.color.rgb = Pt(size), _INK
    styles["Heading 1"].paragraph_format.space_before = Pt(14)
    styles["Label"].font.bold = True
    styles["Note"].font.size, styles["Note"].font.color.rgb = Pt(8), _MUTED
    styles["Machine text"].font.italic, styles["Machine text"].font.color.rgb = True, _MACHINE
    styles["Quoted evidence"].paragraph_format.left_indent = Pt(6)
    styles["Hash"].font.name, styles["Hash"].font.size = "Courier New", Pt(7)


def _set_page(document: Document, title: str) -> None:
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title[:255], "Assay", ""
    page = document.sections[0]
    page.orientation = WD_ORIENT.LANDSCAPE
    page.page_width, page.page_height = _PAGE_WIDTH, _PAGE_HEIGHT
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    page.footer_distance = Mm(8)
    footer = page.footer.paragraphs[0]
    footer.text, footer.style = f"{title}, page ", "Note"
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))


def _add_table(document: Document, table: Table) -> None:
    grid = document.add_table(0, len(table.widths), "Table Grid")
    grid.autofit = False
    for column, width in zip(grid.columns, table.widths, strict=True):
        column.width = Emu((_PAGE_WIDTH - 2 * _MARGIN) * width // 100)
    if table.header:
        header = grid.add_row()
        header._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # Repeats on each page.
        for cell, name in zip(header.cells, table.header, strict=True):
            _fill(cell, [Line(name, Style.STRONG)])
            shade = {qn("w:val"): "clear", qn("w:fill"): "EEF1F4"}
            cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shade))
    for cells, unbroken in zip(table.rows, table.unbroken, strict=True):
        row = grid.add_row()
        if unbroken:
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        for cell, lines in zip(row.cells, cells, strict=True):
            _fill(cell, lines)


def _fill(cell: _Cell, lines: Cell) -> None:
    for number, line in enumerate(lines):
        paragraph = cell.add_paragraph() if number else cell.paragraphs[0]
        paragraph.text, paragraph.style = line.text, _STYLES[line.style]
