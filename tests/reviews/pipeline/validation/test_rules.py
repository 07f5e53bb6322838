"""From the values in a plan to a rule's verdict."""

import pytest

from checklists.spec.kinds import DocumentKind
from reviews.pipeline.findings import Status
from tests.reviews.pipeline.drafting import checklist_of, document, finding_for

FIELD = "buffer_pool_percentage"
BUFFER = checklist_of({"kind": "range", "field": FIELD, "minimum": 20, "maximum": 100})
LEAKAGE = checklist_of(
    {
        "kind": "range",
        "field": "leakage_percentage",
        "maximum": 10,
        "unless_declared": ["de minimis"],
    }
)
START = checklist_of(
    {"kind": "date_distance", "field": "project_start_date", "other_field": "crediting_start_date"},
    {"kind": "agreement", "field": "project_start_date", "required": False},
)
VERSION = checklist_of(
    {"kind": "version", "field": "methodology_version", "current": "1.2", "severity": "warning"}
)
ID = checklist_of({"kind": "pattern", "field": "project_id", "pattern": r"C\d\d-\d{3}"})
STARTED = "The project started on [[{}@start]]."
CREDITING = "\nThe crediting period is [[1 January 2022 to 31 December 2031@crediting period]]."


@pytest.mark.parametrize(
    ("checklist", "text", "status", "words"),
    [
        (BUFFER, "The buffer is [[20%]].", "pass", "is 20%, and at least 20% is required"),
        (BUFFER, "The buffer is [[19.9%]].", "fail", "is 19.9%; at least 20% is required"),
        (BUFFER, "The buffer is at least [[20%]].", "pass", "at least 20%"),
        (BUFFER, "The buffer is up to [[20%]].", "needs_review", "only as at most 20%"),
        (BUFFER, "The buffer is up to [[15%]].", "fail", "at most 15%"),
        (BUFFER, "The buffer is [[15-25%]].", "needs_review", "15% to 25%"),
        (BUFFER, "The buffer is up to [[20-30%]].", "needs_review", "at most 20% to 30%"),
        (BUFFER, "The buffer is at least [[20-30%]].", "pass", "at least 20% to 30%"),
        (BUFFER, "The buffer may be {{20%}}.", "needs_review", "with a reservation"),
        (BUFFER, "The buffer may be {{12%}}.", "fail", "is 12%"),
        (BUFFER, "The class requires a 20% buffer.", "needs_review", "No value was found"),
        (LEAKAGE, "Leakage is de minimis.", "pass", "de minimis"),
        (LEAKAGE, "Leakage is not de minimis.", "needs_review", "at most 10% is required"),
        (LEAKAGE, "Leakage is de minimis. Yields fell by [[11%]].", "fail", "is 11%"),
        (LEAKAGE, "Leakage is de minimis. Yields fell by [[8-15%]].", "needs_review", "8% to 15%"),
        (LEAKAGE, "Leakage is [[2-4%]].", "pass", "2% to 4%"),
        (LEAKAGE, "Leakage is less than [[2%]].", "pass", "at most 2%"),
        (LEAKAGE, "Yields fell by more than [[10%]].", "needs_review", "at least 10%"),
        (START, STARTED.format("1 May 2022") + CREDITING, "pass", "120 days from"),
        (START, STARTED.format("2 May 2022") + CREDITING, "fail", "121 days from"),
        (START, STARTED.format("02/06/2022") + CREDITING, "needs_review", "or 6 February"),
        (START, STARTED.format("30 February 2022") + CREDITING, "fail", "not a day"),
        (START, STARTED.format("January 2022") + CREDITING, "needs_review", "no day"),
        (START, STARTED.format("1 May 2022"), "needs_review", "which was not found"),
        (VERSION, "Methodology version: [[1.2.0]]", "pass", "the current one"),
        (VERSION, "Methodology version: [[1.20]]", "warning", "the current one is 1.2"),
        (ID, "Project ID: C06-001", "pass", "has the form"),
        (ID, "Project ID: C6-1", "fail", "does not have the form"),
    ],
)
def test_rules(checklist, text, status, words):
    finding = finding_for(checklist, text)
    assert finding.status == status
    assert words in finding.message


@pytest.mark.parametrize(
    ("second", "status"), [(20, "pass"), (25, "warning"), (15, "needs_review")]
)
def test_a_value_that_stands_twice_with_different_figures_is_a_finding(second, status):
    finding = finding_for(BUFFER, f"The buffer is [[20%]].\n---\nThe buffer is [[{second}%]].")
    assert finding.status == status
    assert {cited.page for cited in finding.citations} == {1, 2}
    assert {cited.value.value for cited in finding.values[FIELD]} == {20, second}


def test_the_value_that_breaks_a_limit_is_shown_first():
    finding = finding_for(BUFFER, "The buffer is [[20%]], falling to [[12%]] later.")
    assert [cited.value.value for cited in finding.values[FIELD]] == [12, 20]


@pytest.mark.parametrize(("day", "status"), [("1 March 2022", "pass"), ("1 June 2022", "fail")])
def test_dates_agree_across_documents_within_120_days(day, status):
    report = document(f"Project start date: [[{day}@start]]", DocumentKind.MONITORING_REPORT)
    finding = finding_for(START, STARTED.format("2 January 2022") + CREDITING, report)
    assert finding.status == status
    assert len(finding.values["project_start_date"]) == 2


def test_a_figure_in_a_stray_file_passes_only_where_no_plan_was_sent():
    stray = document("A buffer of [[20%]] is held in the budget.", DocumentKind.OTHER)
    assert finding_for(BUFFER, "The farm grows oats.", stray).status is Status.NEEDS_REVIEW
    assert finding_for(BUFFER, stray).status is Status.PASS


def test_a_declaration_that_is_put_off_is_none():
    text = "We will find out whether leakage is de minimis."
    plan = document(text, puts_off={"de minimis": "find out"})
    assert finding_for(LEAKAGE, plan).status is Status.NEEDS_REVIEW


def test_a_good_figure_does_not_pass_beside_an_admission():
    checklist = checklist_of(
        {"kind": "range", "field": FIELD, "minimum": 20},
        criteria={"defeats": ["No contribution is made to the buffer."]},
    )
    text = "# Buffer pool\nThe buffer is [[20%]]. The owner has opted out."
    finding = finding_for(checklist, document(text, shows={"No contribution": "opted out"}))
    assert finding.status is Status.NEEDS_REVIEW
    assert finding.citations[0].quote == "The owner has opted out."


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("[[01/01/2032 to 31/12/2041@permanence]].", "pass"),
        ("[[Ten years@permanence]].", "pass"),
        ("[[01/01/2022 to 31/12/2031@permanence]].", "fail"),
        ("[[Ten years@permanence]], concurrent with crediting.", "needs_review"),
    ],
)
def test_permanence_must_follow_crediting(answer, status):
    checklist = checklist_of({"kind": "after_crediting", "field": "permanence_period_years"})
    text = f"Project plan{CREDITING}\n# Permanence period\n{answer}"
    plan = document(text, shows={"at the same time": "concurrent"})
    assert finding_for(checklist, plan).status == status
