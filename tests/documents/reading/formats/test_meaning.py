"""Struck text, raised marks, equations and rounded cells read alike in every format."""

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment

from documents.reading.model import STRUCK
from documents.reading.raised import with_marks_apart
from tests.documents.reading.formats.office_samples import (
    email,
    opendocument,
    presentation,
    spreadsheet,
    xml_workbook,
)
from tests.documents.reading.formats.samples import paragraph, read, run, saved, word_file

# "Buffer 2014² per cent of 9 m²", with the 20 struck out.
PIECES = [
    ("Buffer ", ""),
    ("20", "s"),
    ("14", ""),
    ("2", "sup"),
    (" per cent of 9 m", ""),
    ("2", "sup"),
]


def marked(plain, struck, raised):
    forms = {"": plain, "s": struck, "sup": raised}
    return "".join(forms[look].replace("…", text) for text, look in PIECES)


def rich_xlsx():
    fonts = {"": {}, "s": {"strike": True}, "sup": {"vertAlign": "superscript"}}
    book = openpyxl.Workbook()
    book.active["A1"] = CellRichText(*(TextBlock(InlineFont(**fonts[k]), t) for t, k in PIECES))
    return saved(book)


def rich_xls():
    looks = {"": "", "s": "struck_out on", "sup": "escapement superscript"}
    book = xlwt.Workbook()
    pieces = [(text, xlwt.easyfont(looks[look])) for text, look in PIECES]
    book.add_sheet("Plan").write_rich_text(0, 0, pieces)
    return saved(book)


HTML = marked("…", "<s>…</s>", "<sup>…</sup>")
ODF = marked("…", '<span style-name="struck">…</span>', '<span style-name="raised">…</span>')
RTF = "{\\rtf1 " + marked("…", "{\\strike …}", "\\super …\\nosupersub ") + "\\par}"
MARKED = {
    "docx": word_file(
        paragraph(
            marked(run("…"), run("…", "<strike/>"), run("…", '<vertAlign val="superscript"/>'))
        )
    ),
    "xlsx": rich_xlsx(),
    "xls": rich_xls(),
    "xml workbook": xml_workbook(
        f"<Cell><Data>{marked('…', '<S>…</S>', '<Sup>…</Sup>')}</Data></Cell>"
    ),
    "odt": opendocument("text", f"<p>{ODF}</p>"),
    "ods": spreadsheet(f"<table-cell><p>{ODF}</p></table-cell>"),
    "ods with a type of line alone": spreadsheet(
        f"<table-cell><p>{ODF.replace('struck', 'lined')}</p></table-cell>"
    ),
    "odp": opendocument("presentation", f"<page><frame><p>{ODF}</p></frame></page>"),
    "pptx": presentation(
        marked(
            "<r><t>…</t></r>",
            '<r><rPr strike="sngStrike"/><t>…</t></r>',
            '<r><rPr baseline="30000"/><t>…</t></r>',
        )
    ),
    "rtf": RTF,
    "markdown": marked("…", "~~…~~", "<sup>…</sup>"),
    "html": f"<html><p>{HTML}</p>",
    "html with a style sheet": "<html><style>span.a{text-decoration:line-through}</style>"
    + marked("…", '<span class="a">…</span>', '<span style="vertical-align:super">…</span>'),
    "eml": email(html=HTML, headers={}),
    "docx with inserted HTML": ("chunk", f"<html><p>{HTML}</p></html>"),
    "docx with inserted RTF": ("chunk", RTF),
}


@pytest.mark.parametrize("name", MARKED)
def test_struck_text_is_set_aside_and_raised_marks_join_no_figure(tmp_path, name):
    content = MARKED[name]
    if isinstance(content, tuple):
        content = word_file('<altChunk id="image"/>', picture=content[1])

    reading = read(tmp_path, content)

    (page,) = reading.pages
    words = with_marks_apart(page.words)
    assert name.startswith(reading.format)
    assert " ".join(word.text for word in words) == "Buffer 14 per cent of 9 m²"
    assert [word.mark for word in words if word.mark] == ["²"]
    assert [(each.reason, each.text.removeprefix("A1: ")) for each in page.hidden] == [
        (STRUCK, "20")
    ]


def rounded_xlsx():
    book = openpyxl.Workbook()
    book.active["A1"] = 0.104
    book.active["A1"].number_format = "0%"
    return saved(book)


def rounded_xls():
    book = xlwt.Workbook()
    book.add_sheet("Plan").write(0, 0, 0.104, xlwt.easyxf(num_format_str="0%"))
    return saved(book)


ROUNDED = {
    "xlsx": rounded_xlsx(),
    "xls": rounded_xls(),
    "ods": spreadsheet('<table-cell value-type="percentage" value="0.104"><p>10%</p></table-cell>'),
    "xml": xml_workbook('<Cell StyleID="whole"><Data Type="Number">0.104</Data></Cell>'),
    "html": '<table><tr><td x:num="0.104">10%</td></tr></table>',
}


@pytest.mark.parametrize("name", ROUNDED)
def test_a_rounded_cell_keeps_its_stored_value(tmp_path, name):
    (word,) = read(tmp_path, ROUNDED[name]).pages[0].words
    assert (word.text, word.stored) == ("10%", "10.4%")


@pytest.mark.parametrize(("value", "stored"), [("64499", "64.499k"), ("64000", "")])
def test_a_cell_shown_in_thousands_is_stored_in_thousands(tmp_path, value, stored):
    cell = f'<table-cell value-type="float" value="{value}"><p>64k</p></table-cell>'
    (word,) = read(tmp_path, spreadsheet(cell)).pages[0].words
    assert (word.text, word.stored) == ("64k", stored)


def commented_xlsx():
    book = openpyxl.Workbook()
    book.active.append(["20%"])
    book.active["A1"].comment = Comment("Now 15%", "Ada")
    return saved(book)


NOTE = "<annotation><p>Now 15%</p></annotation>"
COMMENTED = {
    "docx": word_file(
        paragraph(run("20%") + '<r><commentReference id="1"/></r>'),
        comments=f'<comment id="1">{paragraph("Now 15%")}</comment>',
    ),
    "xlsx": commented_xlsx(),
    "odt": opendocument("text", f"<p>{NOTE}20%</p>"),
    "ods": spreadsheet(f"<table-cell>{NOTE}<p>20%</p></table-cell>"),
    "rtf": r"{\rtf1 20%{\*\annotation Now 15%}\par}",
}


@pytest.mark.parametrize("name", COMMENTED)
def test_a_comment_touches_its_words_and_is_not_among_them(tmp_path, name):
    (page,) = read(tmp_path, COMMENTED[name]).pages
    assert page.text == "20%"
    assert [(note.text, note.words) for note in page.annotations] == [("Now 15%", [0])]


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (run("12") + f"<f><num>{run('1')}</num><den>{run('2')}</den></f>", "12½"),
        (run("b=") + f"<f><num>{run('a+15')}</num><den>{run('100')}</den></f>", "b = (a+15)/100"),
        (f"<sSup><e>{run('10')}</e><sup>{run('6')}</sup></sSup>", "10⁶"),
        (f"<sSub><e>{run('5')}</e><sub>{run('2')}</sub></sSub>", "5_2"),
        (run("20", "<strike/>") + run("15%"), "15%"),
    ],
)
def test_the_figures_of_an_equation_stay_apart(tmp_path, equation, text):
    assert read(tmp_path, word_file(paragraph(f"<oMath>{equation}</oMath>"))).pages[0].text == text
