import pytest

from reviews.pipeline.calculations.headings import GUESS, likeness
from tests.reviews.pipeline.calculations.sums import judged, no_meaning, workbook

SUM = {"kind": "column", "formula": "total = sum([height])", "key": "tree id"}
JOIN = {"kind": "join", "key": "tree id", "compare": ["height"]}
TREES = "Tree id | Height\nOAK-101 | 2\nOAK-102 | 3\nASH-250 | 4"


@pytest.mark.parametrize(
    "sheet",
    [
        TREES,
        "TreeID | Hght (cm)\nA | 200\nB | 300\nC | 400",
        "Tree id | Height m\nA | 2,5\nB | 2,5\nC | 4,0",
        "Tree id | Kind | Height\n | | [mm]\nA | oak | 2,000\nB | oak | 3,000\nC | ash | 4,000",
        "Tree id | Height\nA | 2\nB | 3\nSubtotal | 5\nTree id | Height\nC | 4\nGrand total | 9",
        "Tree id | Kind | Height\nA | oak | 2\nB | oak | 3\nC | ash | 4\nTotals\noak | 2 | 5",
        "Tree id | Kind | Height\nA | oak | 2\nB | oak | 3\nC | ash | 4\n | all | 9",
        "Tree id | Kind | Height\nA | oak | 2\nB | oak | 3\nC | ash | 4\n | | 30\n | | 30",
    ],
    ids=["plain", "unit", "commas", "row of units", "subtotals", "summary", "bare total", "filler"],
)
def test_only_rows_of_data_are_summed_in_the_fields_unit(sheet):
    found = judged(SUM, {"trees": workbook(sheet)}, total=9)
    assert (found.status, found.calculations[0].rows_checked) == ("pass", 3)


@pytest.mark.parametrize("heading", ["Height", "Height (cm)"])
def test_a_unit_that_is_typed_in_a_cell_is_converted(heading):
    sheet = f"Tree id | {heading}\nA | 2 m\nB | 300cm\nC | 4,000 mm"
    assert judged(SUM, {"trees": workbook(sheet)}, total=9).status == "pass"


def test_a_minus_may_follow_its_figure_and_a_dash_is_no_unit():
    sheet = "Tree id | Kind | Height cm\n | | -\nA | oak | 700\nB | oak | 300\nC | ash | 100-"
    assert judged(SUM, {"trees": workbook(sheet)}, total=9).status == "pass"


def test_each_table_must_add_up_but_a_repeated_sheet_counts_once():
    resorted = "Tree id | Height\nASH-250 | 4\nOAK-101 | 2\nOAK-102 | 3"
    sent = {"a": workbook(TREES, resorted), "b": workbook(TREES.replace("| 4", "| 5"))}

    found = judged(SUM, sent, total=9)

    assert found.status == "fail"
    assert [(each.holds, each.result) for each in found.calculations] == [
        (False, "10"),
        (True, "9"),
    ]
    assert found.calculations[0].inputs[1].citations[0].cells == "B2:B4"


def test_a_table_in_two_files_is_summed_as_one():
    sent = {"a": workbook(TREES), "b": workbook("Tree id | Height\nELM-1 | 1\nELM-2 | 2")}
    assert judged(SUM, sent, total=12).status == "pass"


@pytest.mark.parametrize(
    "sheet",
    [
        "Tree id | Girth\nA | 4\nB | 5",
        "Tree id | Height (kg)\nA | 4\nB | 5",
        "Tree id | Height\nA | 4\nB | 5\nC | <0.1",
        "Tree id | Height\nA | 4\nB | 5\nC | #REF!",
        "Tree id | Height\nA | 4\nB | 3\nC | 2 kg",
        "Tree id | Height\nA | 4\nB | 3\nC | 2 m or more",
        "Tree id | Height\nA | 1\nA | 2\nB | 2\nB | 4",
    ],
    ids=[
        "no column",
        "another measure",
        "a cell without a figure",
        "an error",
        "a cell of another measure",
        "a bound",
        "several rows a key",
    ],
)
def test_what_cannot_be_summed_does_not_pass(sheet):
    assert judged(SUM, {"trees": workbook(sheet)}, total=9).status == "needs_review"


def test_a_column_found_by_meaning_alone_warns_and_says_so():
    def closeness(texts, queries):
        return [0.9 if (text, queries[0]) == ("altura", "height") else 0 for text in texts]

    found = judged(SUM, {"trees": workbook(TREES.replace("Height", "Altura"))}, closeness, total=8)

    assert found.status == "warning"
    assert "“Altura”" in found.calculations[0].note


def test_a_tables_own_total_is_checked():
    rule = {"kind": "column", "formula": "total([height]) = sum([height])"}
    found = judged(rule, {"trees": workbook(f"{TREES}\nTotal | 10\nAverage | 3")})
    assert (found.status, found.calculations[0].difference) == ("fail", "1")


def test_a_formula_for_every_row_lists_the_rows_that_fail():
    rule = {"kind": "column", "formula": "[cost] = [hours] * [day rate] / 8", "key": "job"}
    sheet = (
        "Job | Hours | Day rate | Cost\nDig | 4 | 80 | 40\nFence | 8 | 80 | 88\nMow | n/a | 80 | 9"
    )

    found = judged(rule, {"costs": workbook(sheet)})

    faults = found.calculations[0].faults
    assert found.status == "fail"
    assert [(each.row, each.citations[0].cells) for each in faults] == [
        ("Fence", "A3:D3"),
        ("Mow", "A4:D4"),
    ]
    assert "Fence: 88 against 8 × 80 ÷ 8 = 80" in found.message


@pytest.mark.parametrize(
    ("other", "problems"),
    [
        ("oak-102 | 3.0\nASH-250 | 4\nOAK-101 | 2", []),
        ("OAK-101 | 2\nOAK-102 | 3", ["ASH-250 is missing from the second"]),
        ("OAK-101 | 2\nOAK-102 | 3\nASH-205 | 4", ["ASH-250 seems to be ASH-205 in the second"]),
        ("OAK-101 | 2\nOAK-102 | 3.5\nASH-250 | 4", ["OAK-102 differs in height (3 against 3.5)"]),
        (
            "OAK-101 | 2\nOAK-102 | 3\nOAK-102 | 3\nASH-250 | 4",
            ["OAK-102 stands 2 times in the second"],
        ),
    ],
)
def test_a_join_reports_rows_that_are_missing_mistyped_different_or_doubled(other, problems):
    found = judged(JOIN, {"a": workbook(TREES), "b": workbook(f"Tree ID | Height (m)\n{other}")})

    assert [f"{each.row} {each.problem}" for each in found.calculations[0].faults] == problems
    assert found.status == ("fail" if problems else "pass")


def test_one_table_is_not_a_join():
    assert judged(JOIN, {"a": workbook(TREES, TREES)}).status == "needs_review"


@pytest.mark.parametrize(
    ("heading", "name", "is_sure"),
    [
        ("DBH", "diameter breast height", True),
        ("PlotRef", "plot reference", True),
        ("Crwn_Wdth", "crown width", True),
        ("Crown width (CW)", "crown width", True),
        ("Mean crown width", "crown width", False),
        ("Tmin", "tree mean", False),
    ],
)
def test_headings_are_known_by_their_abbreviations(heading, name, is_sure):
    assert (likeness(heading, [name], no_meaning) > GUESS) == is_sure
