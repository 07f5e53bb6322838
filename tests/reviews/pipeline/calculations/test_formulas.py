import pytest
from hypothesis import given
from hypothesis import strategies as st

from checklists.sentences import rule_sentence
from checklists.spec.fields import FieldSpec
from checklists.spec.formulas import FormulaError, parse_formula
from checklists.spec.parts import parse_rule, with_field_renamed
from checklists.spec.problems import rule_problems
from reviews.pipeline.validation import validate
from tests.reviews.pipeline.calculations.sums import (
    FIELDS,
    checklist,
    files_of,
    judged,
    stated,
    workbook,
)

KNOWN = {each["name"]: FieldSpec(**each) for each in FIELDS}


def formula(text, **more):
    return {"kind": "formula", "formula": text, **more}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (
            "total = gain - los",
            "At character 16 (“los”): no field is named “los”; the nearest is loss",
        ),
        ("total = (gain - loss", "At character 9 (“(gain - loss”): a bracket has no partner"),
        ("total = gain ** 9", "At character 9 (“gain ** 9”): only numbers, names"),
        ("total = 1,000 * gain", "no commas"),
        ("total = gain -", "At the end"),
        ("gain - loss", "nothing is compared"),
        ("1 = 1", "no field or column"),
        ("total = gain = loss", "At character 14"),
        ("total = open(gain)", "no such function"),
        ("total = gain.real", "only numbers, names"),
        ("total = 'a'", "At character 9"),
        ("total = sum([height])", "columns belong in a column rule"),
        ("total = previous(gain - loss)", "previous takes one field"),
        ("total = " + "1+" * 300 + "1", "at most 500 characters"),
        ("total = " + "-" * 200 + "1", "too long a chain"),
    ],
)
def test_a_bad_formula_is_refused_with_its_place(text, problem):
    [found] = rule_problems(parse_rule(formula(text)), KNOWN)
    assert problem in found.message


@given(st.lists(st.sampled_from([*"()[]=<>+-*/,. 1é", " or ", "sum", "previous", "gain", "e9"])))
def test_any_text_is_either_parsed_or_refused(pieces):
    try:
        assert parse_formula("".join(pieces))[0].terms
    except FormulaError as error:
        assert str(error).startswith("At ")


@pytest.mark.parametrize(
    ("rule", "values", "status"),
    [
        (formula("total = gain − loss"), (0.3, 0.4, 0.1), "pass"),
        (formula("total = gain - loss"), (90.02, 100, 10), "fail"),
        (formula("total = gain - loss", tolerance_percent=1), (90.9, 100, 10), "pass"),
        (formula("total = floor(gain / loss)"), (3, 0.3, 0.1), "pass"),
        (formula("total = round(gain × loss, 1)"), (0.3, 0.5, 0.5), "pass"),
        (formula("total < gain - loss"), (90, 100, 10), "fail"),
        (formula("total ≥ gain - loss"), (91, 100, 10), "pass"),
        (formula("total = gain or total = gain - loss"), (90, 100, 10), "pass"),
        (formula("total = gain or total = gain - loss"), (90, 100, None), "needs_review"),
        (formula("total = gain / loss"), (1, 1, 0), "needs_review"),
        (formula("total = gain * loss"), (1, 1e200, 1e200), "needs_review"),
    ],
)
def test_a_formula_is_worked_out(rule, values, status):
    assert (
        judged(rule, **dict(zip(("total", "gain", "loss"), values, strict=True))).status == status
    )


def test_the_working_gives_each_input_with_its_citation_and_the_difference():
    found = judged(formula("total = gain - loss"), total=95, gain=100, loss=10)

    [working] = found.calculations
    assert (working.stated, working.result, working.difference) == ("95", "90", "5")
    assert [each.citations[0].quote for each in working.inputs] == [
        "total 95",
        "gain 100",
        "loss 10",
    ]
    assert "100 − 10 = 90, a difference of 5" in found.message


def test_a_missing_input_is_named():
    found = judged(formula("total = gain - loss"), total=100, gain=100, loss=None)
    assert found.status == "needs_review"
    assert "no value was found for the loss" in found.message


@pytest.mark.parametrize(
    "flaw", [{"doubt": "it is smudged"}, {"bound": "at least"}, {"other_end": 3}]
)
def test_an_input_in_doubt_passes_nothing(flaw):
    spec = checklist(formula("total = gain"), fields=["total", "gain"])
    evidence = [stated(spec, "total", 5), stated(spec, "gain", 5, **flaw)]
    files = files_of(spec, {"report": workbook("Report")})
    assert validate(spec.requirements[0], spec, evidence, files).status == "needs_review"


@pytest.mark.parametrize(
    "rule",
    [formula("total > gain"), {"kind": "agreement", "field": "total", "tolerance_percent": 0.1}],
    ids=["an input", "a close agreement"],
)
@pytest.mark.parametrize(
    ("again", "agrees"), [(900.47, True), (900.5, True), (900, True), (903.46, False)]
)
def test_a_figure_that_must_be_exact_differs_by_no_more_than_its_rounding(rule, again, agrees):
    spec = checklist(rule, fields=["total", "gain"])
    evidence = [stated(spec, "total", 900.46), stated(spec, "gain", 5)]
    evidence.append(stated(spec, "total", again, "ledger"))
    files = files_of(spec, {"report": workbook("Report"), "ledger": workbook("Ledger")})
    assert (validate(spec.requirements[0], spec, evidence, files).status == "pass") == agrees


def test_dates_subtract_to_days():
    found = judged(formula("surveyed - planted <= 30"), surveyed="2024-03-02", planted="2024-01-31")
    assert (found.status, found.calculations[0].stated) == ("fail", "31")


def test_a_formula_is_said_as_a_sentence_and_follows_a_renamed_field():
    rule = parse_rule(formula("total = total_gain - previous(total)"))
    assert rule_sentence(with_field_renamed(rule, "total", "stock")) == (
        "The stock must equal total gain − previous stock, to within 0.01."
    )
