import datetime as dt

import openpyxl
import pytest
import xlwt
from openpyxl.styles import Font

from documents.reading import limits
from documents.reading.formats.sheets.display import shown
from documents.reading.model import Form, Method, UnreadableFile
from tests.documents.reading.formats.samples import blocks, hidden, read, rows, saved

TABLE = [["Field", "Sown", "Share"], ["Oak", "3 Apr 2022", "12.5%"], ["Total", None, "100%"]]


def workbook(*lines):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    return book


def new_kind():
    book = workbook(
        ["Sowing record"],
        [],
        TABLE[0],
        ["Oak", dt.date(2022, 4, 3), 0.125, "scratch"],
        ["Withdrawn"],
        ["Total", None, 1],
    )
    sheet = book.active
    sheet.title, sheet["A1"].font = "Fields", Font(b=True)
    for name, number_format in {"B4": "d mmm yyyy", "C4": "0.0%", "C6": "0%"}.items():
        sheet[name].number_format = number_format
    sheet.merge_cells("A6:B6")
    sheet.row_dimensions[5].hidden = sheet.column_dimensions["D"].hidden = True
    choices = book.create_sheet("Choices")
    choices["A1"], choices.sheet_state = "Freehold", "hidden"
    return saved(book)


def old_kind():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Fields")
    sheet.write(0, 0, "Sowing record", xlwt.easyxf("font: bold on"))
    for column, label in enumerate(TABLE[0]):
        sheet.write(2, column, label)
    for row, column, value, number_format in [
        (3, 0, "Oak", "General"),
        (3, 1, dt.date(2022, 4, 3), "d mmm yyyy"),
        (3, 2, 0.125, "0.0%"),
        (3, 3, "scratch", "General"),
        (4, 0, "Withdrawn", "General"),
        (5, 2, 1, "0%"),
    ]:
        sheet.write(row, column, value, xlwt.easyxf(num_format_str=number_format))
    sheet.write_merge(5, 5, 0, 1, "Total")
    sheet.row(4).hidden = sheet.col(3).hidden = True
    choices = book.add_sheet("Choices")
    choices.write(0, 0, "Freehold")
    choices.visibility = 1
    return saved(book)


@pytest.mark.parametrize("make", [new_kind, old_kind])
def test_a_workbook_is_read_as_it_is_shown(tmp_path, make):
    reading = read(tmp_path, make())

    (page,), (table,) = reading.pages, reading.tables
    assert (page.label, page.form) == ("Fields", Form.SHEET)
    assert blocks(reading)[0] == ("heading", "Sowing record")
    assert (rows(table), table.header_rows, table.rows[2][0].span) == (TABLE, 1, 2)
    assert [word.cell for word in page.words if word.text == "12.5%"] == ["C4"]
    assert hidden(reading) == {
        ("a hidden row", "A5: Withdrawn"),
        ("a hidden column", "D4: scratch"),
    }
    assert reading.notes == ['The sheet "Choices" is hidden, and is not evidence.']


@pytest.mark.parametrize("make", [new_kind, old_kind])
def test_a_truncated_workbook_says_so(tmp_path, make):
    with pytest.raises(UnreadableFile, match="truncated"):
        read(tmp_path, make()[:2000])


def test_a_formula_with_no_stored_value_is_reported(tmp_path):
    book = workbook(["Oak", 4], ["Total", "=SUM(B1:B1)"])
    book.create_sheet("Sums")["A1"] = "=1+1"

    reading = read(tmp_path, saved(book))

    assert reading.pages[0].text == "Oak 4\nTotal"
    assert "formulas with no stored value (1, from B2)" in reading.notes[0]
    assert [page.method for page in reading.pages] == [Method.TEXT, Method.FAILED]


def test_white_text_is_not_evidence(tmp_path):
    book = workbook(["Buffer", "20%"])
    book.active["B1"].font = Font(color="FFFFFF")
    assert hidden(read(tmp_path, saved(book))) == {("white text", "B1: 20%")}


def test_each_table_of_a_sheet_has_its_own_header(tmp_path):
    details = [["Farm", "Long Meadow"], ["Owner", "Ada Quill"]]
    yields = [[None, 2021, None, 2022], ["Field", "Crop", "Yield", "Crop", "Yield"]]
    yields += [["Oak", "Rye", 4, "Oats", 5], [], ["Ash", "Rye", 6, "Oats", 7]]
    stock = [["Animal", "Head", "Days"], ["Ewes", 40, 90]]

    tables = read(tmp_path, saved(workbook(*details, [], *yields, [], *stock))).tables

    assert [(len(table.rows), table.header_rows) for table in tables] == [(2, 0), (4, 2), (2, 1)]


def test_a_stray_format_in_the_last_corner_costs_nothing(tmp_path):
    book = workbook(["Oak", 4])
    book.active["XFD1048576"].font = Font(b=True)
    assert read(tmp_path, saved(book)).pages[0].text == "Oak 4"


def test_too_many_cells_are_refused_not_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 3)
    with pytest.raises(UnreadableFile, match="more than 3 filled cells"):
        read(tmp_path, saved(workbook([1, 2], [3, 4])))


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (82.0, "General", "82"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (2.675, "0.00", "2.68"),
        (0.2, "0%", "20%"),
        (20, '0"%"', "20%"),
        (82.08, '0.0# "ha"', "82.08 ha"),
        (82.08, 'General" ha"', "82.08 ha"),
        (-5, "#,##0_);[Red](#,##0)", "(5)"),
        (-5, "0;[Red]0", "-5"),
        (0, '_-* #,##0_-;-* #,##0_-;_-* "-"_-', "0"),
        (1500, "[$€-407] #,##0", "€ 1,500"),
        (42, "00000", "00042"),
        (1_500_000, '0.0,,"m"', "1.5m"),
        (0.00012, "0.0E+00", "0.00012"),
        (True, "General", "TRUE"),
        (dt.datetime.fromisoformat("2022-04-03"), "mm-dd-yy", "2022-04-03"),
        (dt.date(2022, 4, 3), "[$-809]d\\ mmmm\\ yyyy;@", "3 April 2022"),
        (dt.date(2022, 4, 3), "mmm-yy", "Apr-22"),
    ],
)
def test_values_follow_their_format(value, number_format, text):
    assert shown(value, number_format) == text
