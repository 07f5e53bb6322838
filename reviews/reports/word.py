from io import BytesIO

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.image.image import Image
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Length, Mm, Pt, RGBColor
from docx.table import _Cell, _Row
from docx.text.paragraph import Paragraph

from reviews.reports.blocks import Cell, Cover, Layout, Line, Style, Table
from reviews.reports.layout import layout_of
from reviews.reports.records import Report

_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = Mm(210), Mm(297), Mm(18)
_TEXT_WIDTH = Emu(_PAGE_WIDTH - 2 * _MARGIN)
_INK, _MUTED, _ACCENT, _SHADE, _RULE = "1A2321", "55615D", "0D5F58", "F1F4F2", "C5CBC7"
# Named styles, so that an editor can restyle the report in Word.
_STYLES = {
    Style.PLAIN: "Normal",
    Style.STRONG: "Label",
    Style.GOOD: "Approval",
    Style.BAD: "Refusal",
    Style.BULLET: "List Bullet",
    Style.NOTE: "Note",
    Style.MACHINE: "Machine text",
    Style.QUOTE: "Quoted evidence",
    Style.PLACE: "Place of a quote",
    Style.HASH: "Hash",
    Style.BAR: "Bar of a chart",
}
# By style: size in points, colour, and whether it is bold.
_FONTS = {
    "Title": (24, _INK, True),
    "Subtitle": (14, _ACCENT, False),
    "Heading 1": (13, _ACCENT, True),
    "Heading 2": (10, _INK, True),
    "Column heading": (8.5, "FFFFFF", True),
    "Label": (8.5, _INK, True),
    "Approval": (8.5, "1B6535", True),
    "Refusal": (8.5, "A8261D", True),
    "Note": (7.5, _MUTED, False),
    "Place of a quote": (7.5, _MUTED, False),
    "Machine text": (8.5, "1F4E8C", False),
    "Hash": (7, _INK, False),
    "Bar of a chart": (8, _ACCENT, False),
}


def render(report: Report, logo: bytes = b"") -> bytes:
    return draw(layout_of(report), logo)


def draw(layout: Layout, logo: bytes = b"") -> bytes:
    document = docx.Document()
    _set_styles(document)
    _set_page(document, layout, logo)
    _add_cover(document, layout.cover, logo)
    for section in layout.sections:
        heading = document.add_heading(section.heading, section.level)
        heading.paragraph_format.page_break_before = section.new_page
        for line in section.lines:
            paragraph = _write(document.add_paragraph(), line)
            if line.style not in (Style.QUOTE, Style.PLACE):
                paragraph.paragraph_format.space_after = Pt(4)
            if section.table:
                paragraph.paragraph_format.keep_with_next = True
        if section.table:
            _add_table(document, section.table)
    content = BytesIO()
    document.save(content)
    return content.getvalue()


def _set_styles(document: Document) -> None:
    styles = document.styles
    normal = styles["Normal"]
    normal.font.name, normal.font.size = "Arial", Pt(8.5)
    normal.paragraph_format.space_before = normal.paragraph_format.space_after = Pt(1.5)
    normal.paragraph_format.line_spacing = 1
    for name in (*_STYLES.values(), *_FONTS):
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = normal
    for name, (size, colour, bold) in _FONTS.items():
        style = styles[name]
        style.element.get_or_add_rPr().clear()  # Word's theme would choose other fonts.
        font = style.font
        font.name, font.size, font.bold = "Arial", Pt(size), bold
        font.color.rgb = RGBColor.from_string(colour)
    for name, before, after in (("Heading 1", 14, 4), ("Heading 2", 9, 2), ("Subtitle", 80, 6)):
        spacing = styles[name].paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
    styles["Machine text"].font.italic = True
    styles["Hash"].font.name = styles["Bar of a chart"].font.name = "Courier New"
    styles["Quoted evidence"].paragraph_format.keep_with_next = True
    styles["Place of a quote"].paragraph_format.space_after = Pt(4)
    for name in ("Quoted evidence", "Place of a quote"):
        styles[name].paragraph_format.left_indent = Pt(8)
    for unwanted in styles.element.xpath(".//w:pBdr | .//w:contextualSpacing"):
        unwanted.getparent().remove(unwanted)
    for border in styles["Table Grid"].element.xpath(".//w:tblBorders/*"):
        border.set(qn("w:color"), _RULE)


def _set_page(document: Document, layout: Layout, logo: bytes) -> None:
    properties = document.core_properties
    properties.title, properties.comments = layout.title[:255], ""
    properties.author = layout.cover.team[:255] or "Assay"
    page = document.sections[0]
    page.page_width, page.page_height = _PAGE_WIDTH, _PAGE_HEIGHT
    page.left_margin = page.right_margin = page.bottom_margin = _MARGIN
    page.top_margin = Mm(22)
    page.header_distance = page.footer_distance = Mm(8)
    page.different_first_page_header_footer = True
    header = _left_and_right(page.header.paragraphs[0], layout.cover.team)
    _add_logo(header, logo, Mm(40), Mm(7))
    footer = _left_and_right(page.footer.paragraphs[0], layout.title)
    number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    number.append(footer.add_run("1")._r)
    footer._p.append(number)


def _add_cover(document: Document, cover: Cover, logo: bytes) -> None:
    team = _left_and_right(document.add_paragraph(), cover.team)
    team.runs[0].font.size = Pt(12)
    _add_logo(team, logo, Mm(60), Mm(22))
    document.add_paragraph(cover.kind, "Subtitle")
    document.add_heading(cover.subject, level=0)
    status = _write(document.add_paragraph(), cover.status)
    status.runs[0].font.size, status.paragraph_format.space_after = Pt(11), Pt(28)
    for row in _add_table(document, cover.facts):
        for paragraph in (each for cell in row.cells for each in cell.paragraphs):
            paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(5)
            paragraph.runs[0].font.size = Pt(10)


def _left_and_right(paragraph: Paragraph, left: str) -> Paragraph:
    """What is added to it next stands at the right margin."""
    paragraph.text, paragraph.style = f"{left}\t", "Note"
    paragraph.paragraph_format.tab_stops.add_tab_stop(_TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    return paragraph


def _add_logo(paragraph: Paragraph, logo: bytes, width: Length, height: Length) -> None:
    if logo:
        image = Image.from_blob(logo)
        fitted = min(width, height * image.px_width // image.px_height)
        paragraph.add_run().add_picture(BytesIO(logo), width=Emu(fitted))


def _add_table(document: Document, table: Table) -> list[_Row]:
    grid = document.add_table(0, len(table.widths), "Table Grid")
    grid.autofit = False
    for column, width in zip(grid.columns, table.widths, strict=True):
        column.width = Emu(_TEXT_WIDTH * width // 100)
    if table.header:
        header = grid.add_row()
        header._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # Repeats on each page.
        for cell, name in zip(header.cells, table.header, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.text, paragraph.style = name, "Column heading"
            paragraph.paragraph_format.keep_with_next = True
            _shade(cell, _ACCENT)
    for cells, notes, unbroken in zip(table.rows, table.notes, table.unbroken, strict=True):
        rows = [grid.add_row()]
        for column, (cell, lines) in enumerate(zip(rows[0].cells, cells, strict=True)):
            _fill(cell, lines, keep_with_next=bool(notes))
            if any(table.notes) or not (table.header or column):
                _shade(cell, _SHADE)
        if notes:
            rows.append(grid.add_row())
            first, *_, last = rows[1].cells
            _fill(first.merge(last), notes)
        for row in rows if unbroken else []:
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
    return list(grid.rows)


def _shade(cell: _Cell, colour: str) -> None:
    shade = {qn("w:val"): "clear", qn("w:fill"): colour}
    cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shade))


def _fill(cell: _Cell, lines: Cell, *, keep_with_next: bool = False) -> None:
    for number, line in enumerate(lines):
        _write(cell.add_paragraph() if number else cell.paragraphs[0], line)
    for paragraph in cell.paragraphs if keep_with_next else []:
        paragraph.paragraph_format.keep_with_next = True


def _write(paragraph: Paragraph, line: Line) -> Paragraph:
    if line.style is not Style.PLAIN:
        # By id, since python-docx searches all the styles each time that it is given a name.
        paragraph._p.style = _STYLES[line.style].replace(" ", "")
    if line.lead:
        paragraph.add_run(f"{line.lead} ").bold = True
    paragraph.add_run(line.text)
    return paragraph
