import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from checklists.cells import original_text, safe_cell
from checklists.errors import ChecklistError
from checklists.files import read_checklist, read_checklist_file, write_checklist
from checklists.files.notation import read_lines, typed_settings, write_line
from checklists.services.sources import BUNDLED
from checklists.spec.parts import digest
from checklists.spec.rules import RangeRule

HEADER = ["Requirement id", "Category", "Requirement text", "Mandatory", "Validation type"]
ROWS = [
    [*HEADER, "Fields", "Rules", "Field definitions"],
    ["W-1", "Planting", "Trees suit the château’s site", "Yes", "document_presence", "", "", ""],
    [
        *("W-2", "Planting", "Stocking is dense, and even", "No", "structured_field", "stocking"),
        *("range: field=stocking; minimum=1100", "stocking: type=number; unit=stems/ha"),
    ],
]


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_workbook(rows, prepare=lambda workbook: None):
    workbook, content = Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    prepare(workbook)
    workbook.save(content)
    return content.getvalue()


def read(content, name="woodland.csv"):
    return read_checklist(content, file_name=name)


def problems(content, name="woodland.csv"):
    with pytest.raises(ChecklistError) as refusal:
        read(content, name)
    return refusal.value.problems


def changed(row, column, text):
    rows = [list(each) for each in ROWS]
    rows[row - 1][ord(column) - ord("A")] = text
    return rows


def test_a_clean_sheet_gives_its_requirements_rules_and_fields():
    checklist = read(as_csv(ROWS))
    first, second = checklist.requirements
    assert checklist.methodology_id == "woodland"
    assert (first.mandatory, second.mandatory) == (True, False)
    assert second.rules == [RangeRule(field="stocking", minimum=1100)]
    assert checklist.field("stocking").unit == "stems/ha"


def with_lists_sheet(workbook):
    workbook.create_sheet("Read me", 0).append(["Type", "Scope"])
    hidden = workbook.create_sheet("Old")
    hidden.append(HEADER)
    hidden.sheet_state = "hidden"


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ROWS, delimiter=";"),
        as_csv(ROWS, "utf-16", delimiter="\t"),
        as_csv(ROWS, "utf-8-sig", lineterminator="\r"),
        as_csv(ROWS, "cp1252"),
        as_csv([["Woodland checklist, 2025"], [], *ROWS], delimiter=";"),
        as_csv([[cell.upper() for cell in ROWS[0]], *ROWS[1:]]),
        as_csv([ROWS[0], [], ROWS[1], [""] * 8, ROWS[0], ROWS[2], [" "]]),
        as_csv([["", *reversed(row)] for row in ROWS]),
        as_csv([[f" {cell}\xa0" for cell in row] for row in ROWS]),
        as_csv([[*row, "Notes"] for row in ROWS]),
        as_csv(changed(2, "E", "Document Presence")),
        as_csv(changed(2, "D", "TRUE")),
        as_csv(changed(3, "G", "Range: Field = Stocking; Minimum = 1100;")),
        as_workbook([["Woodland checklist"], [], *ROWS], with_lists_sheet),
        as_workbook(changed(2, "D", True), lambda book: book.active.merge_cells("B2:B3")),
    ],
    ids=range(15),
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(content):
    assert read(content) == read(as_csv(ROWS))


@pytest.mark.parametrize(
    ("row", "column", "text", "cause"),
    [
        (2, "A", "", "A value is needed"),
        (3, "A", "w-1", "used twice"),
        (2, "D", "Perhaps", "neither Yes nor No"),
        (2, "E", "automatic", "not one of"),
        (3, "F", "stocking, depth", "No field is named “depth”"),
        (3, "G", "range: field=stocking; minimum=1,100", "not a plain number"),
        (3, "G", "range: field=stocking; minimum=nan", "finite"),
        (3, "G", "range: field=stocking; minimun=5", "no such key"),
        (3, "G", "range: field=stocking; minimum=5; maximum=4", "above the maximum"),
        (3, "G", "range: field=stocking", "a minimum, a maximum or both"),
        (3, "G", "pattern: field=stocking; pattern=(", "not a regular expression"),
        (3, "G", "pattern: field=stocking; pattern=a|b", "double quotes"),
        (3, "G", "vibes: field=stocking", "not a kind of rule"),
        (3, "G", "stocking > 1100", "not in the form"),
        (3, "H", "stocking: type=density", "not one of"),
    ],
)
def test_an_error_names_its_row_and_column(row, column, text, cause):
    [problem] = problems(as_csv(changed(row, column, text)))
    assert problem.startswith(f"Row {row}, column {column} (")
    assert cause in problem


def test_a_misspelt_heading_is_refused_rather_than_its_rules_dropped():
    [problem] = problems(as_csv(changed(1, "G", "Rulse")))
    assert problem.startswith("Row 3, column G (Rulse): This is under no known heading")


def test_an_unclosed_quote_does_not_swallow_the_rows_below():
    content = b'id,type,text\nA,manual,"Ask\nB,manual,Ask again\n'
    assert "Row 2" in problems(content)[0]


def test_a_formula_without_a_result_is_not_taken_for_an_empty_cell():
    [problem] = problems(as_workbook(changed(3, "G", "=A1")))
    assert "cell G3" in problem


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.csv", "empty"),
        (b"just,some\nother,table", "a.csv", "No header row"),
        (as_csv(ROWS[:1]), "a.csv", "at least one requirement"),
        (b"PK\x03\x04 cut short", "a.xlsx", "damaged"),
        (b"\x89PNG\x00\x00\xff", "a.csv", "not a JSON, CSV or xlsx"),
        (
            b"id,text\r\nA,The plan names its\x00 owner",
            "a.csv",
            "Line 2, character 21: there is an",
        ),
        (b'{"requirements": [,]}', "a.json", "Line 1, column 19"),
        (b"[]", "a.json", "JSON object"),
        (b"[" * 100_000, "a.json", "nested too deeply"),
        (b'{"version": "1", "version": "2"}', "a.json", "given twice"),
        (b'{"protocol": "\\u0000"}', "a.json", "no character"),
        (b'{"requirements": [{"requirement_id": "A"}]}', "a.json", "Requirement 1 (A), require"),
        (b" " * 2_000_001, "a.csv", "at most 2 MB"),
    ],
    ids=range(13),
)
def test_what_is_no_checklist_is_refused_with_its_cause(content, name, cause):
    assert cause in problems(content, name)[0]


def test_a_version_typed_as_a_number_keeps_its_spelling():
    content = write_checklist(read(as_csv(ROWS)), format="json").replace(b'n": "1"', b'n": 1.10')
    assert read(content, "a.json").version == "1.10"


@pytest.mark.parametrize("format", ["json", "csv", "xlsx"])
def test_an_export_imports_as_the_same_checklist(format):
    for original in [read(as_csv(ROWS)), *map(read_checklist_file, BUNDLED.glob("*.json"))]:
        again = read(write_checklist(original, format=format), f"other.{format}")
        assert again == original
        assert digest(again) == digest(original)


def test_no_exported_cell_starts_a_formula_and_the_text_comes_back():
    checklist = read(as_csv(changed(2, "C", "=1+1")))
    workbook = write_checklist(checklist, format="xlsx")
    cell = load_workbook(io.BytesIO(workbook)).active["C2"]
    assert (cell.value, cell.data_type) == ("'=1+1", "s")
    assert b",'=1+1," in write_checklist(checklist, format="csv")
    assert read(workbook).requirements[0].requirement_text == "=1+1"


@given(st.text("'=+-@ \ta1"))
def test_a_safe_cell_can_be_undone(text):
    assert not safe_cell(text).lstrip().startswith(tuple("=+-@"))
    assert original_text(safe_cell(text)) == text


@given(st.lists(st.text('a;|"=:\n \\', min_size=1).filter(str.strip), max_size=3))
def test_any_words_survive_the_notation(words):
    rule = RangeRule(field="stocking", maximum=2.5, unless_declared=words)
    lines = read_lines(write_line(rule, head="kind") + "\n" + write_line(rule, head="kind"))
    assert [RangeRule(**typed_settings(RangeRule, each)) for _, each in lines] == [rule, rule]


@settings(max_examples=150)
@given(
    st.sampled_from(["csv", "json"]), st.integers(0, 900), st.integers(0, 9), st.binary(max_size=4)
)
def test_a_damaged_file_is_read_whole_or_refused(format, start, length, noise):
    clean = write_checklist(read(as_csv(ROWS)), format=format)
    try:
        checklist = read(clean[:start] + noise + clean[start + length :], f"a.{format}")
    except ChecklistError as error:
        assert error.problems
    else:
        assert json.loads(write_checklist(checklist, format="json"))["requirements"]


def test_a_far_cell_that_is_only_formatted_does_not_make_a_sheet_too_large():
    workbook = Workbook()
    workbook.active.append(["Requirement id", "Category", "Requirement text", "Validation type"])
    workbook.active.append(["R1", "Land", "Name the owner.", "manual"])
    workbook.active.cell(60_000, 30).number_format = "0"
    saved = io.BytesIO()
    workbook.save(saved)
    assert len(read_checklist(saved.getvalue(), file_name="list.xlsx").requirements) == 1
