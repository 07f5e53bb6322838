"""JSON, XML, web pages, Rich Text, OpenDocument, slides, old Word files and HEIC photos."""

import io
import json
import subprocess
import zipfile
from pathlib import Path

import pytest

from documents.reading import limits
from documents.reading.detect import Format, detect
from documents.reading.formats import converted, flow
from documents.reading.formats.sheets import grid
from documents.reading.images import ImageFile
from documents.reading.model import ReadOptions, UnreadableFile
from tests.documents.reading.formats.office_samples import (
    binary_workbook,
    opendocument,
    presentation,
    spreadsheet,
)
from tests.documents.reading.formats.samples import (
    blocks,
    hidden,
    paragraph,
    read,
    rows,
    saved,
    word_file,
    zipped,
)
from tests.documents.reading.formats.test_sheets import new_kind, workbook

FIELDS = [["name", "soil carbon"], ["Oak", "2.50"], ["Ash", "3"]]
RECORDS = '{"name": "Oak", "soil": {"carbon": 2.50}}', '{"name": "Ash", "soil": {"carbon": 3}}'


@pytest.mark.parametrize(
    "content",
    [
        f"[{','.join(RECORDS)}]",
        "\n".join(RECORDS),
        f'{{"features": [{",".join(RECORDS)}]}}',
        '[["name", "soil carbon"], ["Oak", 2.50], ["Ash", 3]]',
        '<farm><field name="Oak"><soil carbon="2.50"/></field>'
        "<field><name>Ash</name><soil><carbon>3</carbon></soil></field></farm>",
    ],
    ids=["json", "json lines", "a key that GeoJSON has too", "rows", "xml"],
)
def test_records_that_repeat_are_a_table(tmp_path, content):
    (table,) = read(tmp_path, content).tables
    assert rows(table) == FIELDS


def test_nested_data_stands_under_its_names_and_no_value_is_lost(tmp_path):
    content = (
        '{"buffer": 20, "buffer": 15, "farms": [{"id": 1, "plots": [{"ha": 4, "wet": true}]}]}'
    )
    assert blocks(read(tmp_path, content)) == [
        *(("table_row", "buffer 20"), ("table_row", "buffer 15")),
        *(("heading", "farms"), ("heading", "farms 1"), ("table_row", "id 1")),
        *(("heading", "plots"), ("table_row", "ha wet"), ("table_row", "4 true")),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "[Draft] Our plan",
        "{name} will sign",
        "<insert name> will sign",
        "From: Ada\nTo: Tom\n\nHello",
    ],
)
def test_text_that_only_opens_like_data_is_text(tmp_path, text):
    assert read(tmp_path, text).format == "text"


MERGED = [["Field", "Year", "Yield"], ["Oak", "2021", "4"], [None, "2022", "5"]]
TABLES = {
    "html": "<table><tr><th>Field<th>Year<th>Yield<tr><td rowspan=2>Oak<td>2021<td>4"
    "<tr><td>2022<td>5<tr style='display: none'><td>1999<td>0</table>",
    "rtf": "{\\rtf1 "
    + "".join(
        "\\trowd\\intbl " + "".join(f"{cell or ''}\\cell " for cell in row) + "\\row "
        for row in MERGED
    )
    + "\\pard}",
}
ODF_TABLE = "<table>{}</table>".format(
    "".join(
        "<table-row>{}</table-row>".format(
            "".join(
                f"<table-cell><p>{c}</p></table-cell>" if c else "<covered-table-cell/>"
                for c in row
            )
        )
        for row in MERGED
    )
)
TABLES |= {"odt": opendocument("text", ODF_TABLE), "ods": opendocument("spreadsheet", ODF_TABLE)}


@pytest.mark.parametrize("name", TABLES)
def test_a_cell_merged_downwards_moves_no_other(tmp_path, name):
    (table,) = read(tmp_path, TABLES[name]).tables
    assert (rows(table), table.header_rows) == (MERGED, 1)


def test_rich_text_in_its_code_pages(tmp_path):
    content = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset238 CE;}}{\info{\title No}}"
        r"{\header Draft}\outlinelevel0 Owners\par\pard Jo\'e3o, {\f1 Dvo\'f8\'e1k}, \u321?ukasz"
        r"{\deleted  and Tom}{\*\unknown never}\par}"
    )
    reading = read(tmp_path, content)
    assert set(blocks(reading)) == {
        ("running", "Draft"),
        ("heading", "Owners"),
        ("answer", "João, Dvořák, Łukasz"),
    }
    assert hidden(reading) == {("deleted in a tracked change", "and Tom")}


def test_opendocument_text_with_a_footnote_and_a_tracked_deletion(tmp_path):
    note = "<note><note-citation>1</note-citation><note-body><p>Renewable.</p></note-body></note>"
    body = "<tracked-changes><changed-region><deletion><p>20</p></deletion></changed-region>"
    body += f'</tracked-changes><h outline-level="2">Period</h><p>Years:<s/>10{note}</p>'
    reading = read(tmp_path, opendocument("text", body))
    assert reading.pages[0].text == "Period\nYears: 10¹\nRenewable."
    assert hidden(reading) == {("deleted in a tracked change", "20")}


def test_headings_by_style_and_by_outline_number(tmp_path):
    styled = r"{\rtf1{\stylesheet{Normal;}{\s1\b heading 1;}}\s1 Land\par\pard Ours.\par}"
    assert blocks(read(tmp_path, styled)) == [("heading", "Land"), ("answer", "Ours.")]
    numbered = opendocument("text", '<h outline-level="3">Land</h><h outline-level="3">Risk</h>')
    assert read(tmp_path, numbered).pages[0].text == "1.1.1 Land\n1.1.2 Risk"


RTF_BOX = r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres%d\ffdefres0}}}{\fldrslt }}"
FORMS = {
    "rtf": f"{{\\rtf1 {RTF_BOX % 1}Owned {RTF_BOX % 25}Leased}}",
    "odt": opendocument(
        "text",
        '<forms><form><checkbox id="a" current-state="checked"/></form></forms><p>'
        '<control control="a"/>Owned <fieldmark type="vnd.FORMCHECKBOX"/>Leased</p>',
    ),
    "html": "<p><input type=checkbox checked>Owned <input type=radio>Leased",
}


@pytest.mark.parametrize("name", FORMS)
def test_an_option_that_is_not_ticked_shows_so(tmp_path, name):
    assert read(tmp_path, FORMS[name]).pages[0].text == "☒ Owned ☐ Leased"


@pytest.mark.parametrize("data", ["name,area\n{},{}", '[{{"name": "{}", "area": "{}"}}]'])
def test_loose_accents_wide_figures_and_a_fence_change_nothing(tmp_path, data):
    fenced = "```data\n" + data.format("Jose\u0301", "４７．５") + "\n```\n"
    assert rows(read(tmp_path, fenced).tables[0]) == [["name", "area"], ["José", "47.5"]]


def test_an_opendocument_sheet_repeats_hides_and_dates_its_cells(tmp_path):
    cells = '<table-cell number-columns-repeated="2"><p>4</p></table-cell>'
    cells += '<table-cell value-type="date" date-value="2022-04-03"><p>04/03/22</p></table-cell>'
    body = f'<table name="Plan"><table-row>{cells}</table-row><table-row visibility="collapse">'
    body += (
        '<table-cell><p>Old</p></table-cell></table-row><table-row number-rows-repeated="999999">'
    )
    body += '<table-cell number-columns-repeated="16384"/></table-row></table>'
    reading = read(
        tmp_path, opendocument("spreadsheet", f'{body}<table name="X" style-name="gone"/>')
    )
    assert [page.text for page in reading.pages] == ["4 4 2022-04-03"]
    assert hidden(reading) == {("a hidden row", "A2: Old")}


def test_each_slide_is_a_page_and_a_hidden_one_is_no_evidence(tmp_path):
    reading = read(tmp_path, presentation("<r><t>One</t></r>", "<r><t>Two</t></r>", hidden=[1]))
    assert [page.text for page in reading.pages] == ["", "Two"]
    assert hidden(reading) == {("a hidden slide", "One")}


def test_a_strict_workbook_reads_as_any_other(tmp_path):
    with zipfile.ZipFile(io.BytesIO(new_kind())) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    old, new = "schemas.openxmlformats.org/{}/2006/", "purl.oclc.org/ooxml/{}/"
    for kind in ("spreadsheetml", "officeDocument"):
        parts = {
            name: xml.replace(old.format(kind), new.format(kind)) for name, xml in parts.items()
        }
    assert read(tmp_path, zipped(parts)).pages[0].text == read(tmp_path, new_kind()).pages[0].text


def test_without_libreoffice_a_binary_workbook_gives_its_values_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(converted, "program", lambda: None)
    reading = read(tmp_path, binary_workbook("Area", 47.5))
    assert reading.pages[0].text == "Area 47.5"
    assert "Only this workbook's values" in reading.notes[0]


@pytest.mark.skipif(not converted.program(), reason="LibreOffice is not installed")
def test_an_old_word_file_is_read_where_libreoffice_is_installed(tmp_path, monkeypatch):
    (tmp_path / "plan.rtf").write_text(r"{\rtf1 Buffer {\strike 20}15%\par}")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [converted.program(), profile, "--headless", "--convert-to", "doc", "plan.rtf"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    content = (tmp_path / "plan.doc").read_bytes()

    reading = read(tmp_path, content)

    assert (reading.format, reading.pages[0].text) == ("doc", "Buffer 15%")
    monkeypatch.setattr(converted, "program", lambda: None)
    with pytest.raises(UnreadableFile, match="only where LibreOffice is installed"):
        read(tmp_path, content)


def test_a_heic_photo_is_a_picture():
    path = Path(__file__).with_name("grey.heic")
    assert detect(path) is Format.IMAGE
    with ImageFile(path, ReadOptions()) as photo:
        assert photo.render(1, 0.1).getpixel((5, 5)) == pytest.approx((128, 128, 128), abs=3)


FIVE = "one two three four five"
TOO_LONG = {
    "docx": word_file(paragraph(FIVE)),
    "odt": opendocument("text", f"<p>{FIVE}</p>"),
    "pptx": presentation(f"<r><t>{FIVE}</t></r>"),
    "rtf": f"{{\\rtf1 {FIVE}}}",
    "html": f"<p>{FIVE}</p>",
    "json": json.dumps({"all": [1, 2, 3, 4, 5, 6]}),
    "text": FIVE,
    "csv": "a,b,c\n1,2,3\n",
    "xlsx": saved(workbook([1, 2, 3, 4, 5])),
    "ods": spreadsheet('<table-cell number-columns-repeated="5"><p>4</p></table-cell>'),
}


@pytest.mark.parametrize("name", TOO_LONG)
def test_a_file_past_a_limit_is_refused_before_any_of_it_is_laid_out(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_WORDS", 4)
    monkeypatch.setattr(limits, "MAX_CELLS", 4)
    monkeypatch.delattr(flow._Typesetter, "_add_word")
    monkeypatch.delattr(grid.SheetCell, "__init__")
    with pytest.raises(UnreadableFile, match="more than 4 "):
        read(tmp_path, TOO_LONG[name])
