import pytest

from reviews.pipeline.calculations.period_values import for_this_period
from reviews.pipeline.validation import validate
from reviews.pipeline.validation.monitoring_periods import check_periods
from tests.reviews.pipeline.calculations.sums import checklist, files_of, stated, workbook

GROWTH = {"kind": "formula", "formula": "gain = total - earlier_total"}
AGREE = {"kind": "agreement", "field": "earlier_total", "required": False, "tolerance_percent": 0}
SPEC = checklist(GROWTH, AGREE, fields=["gain", "total", "earlier_total"], kind="issuance")


def figures(base):
    return "Plot | Mass\n" + "\n".join(f"P | {base + number * 1.37:.2f}" for number in range(8))


def report(period, day, base, *more):
    return workbook(f"Reporting period: {period}\n\nSurveyed on {day}", figures(base), *more)


# Each year was surveyed in the next, so dates alone would give the wrong year.
REPORTS = {
    "old/report a": report("2021", "14/02/2022", 100),
    "new/report b": report("1 January 2022 to 31 December 2022", "20/02/2023", 200),
}


def test_files_go_with_a_period_by_figures_then_dates_and_only_then_by_folder():
    ids = "\n".join(f"S{number}0417 | x" for number in range(8))
    sent = {
        "old/model": workbook(figures(200)),
        "old/laboratory": workbook(f"Sample | Received\n{ids}\nS | 28/02/2023"),
        "old/plan": workbook(f"Sample | Note\n{ids}"),
        "old/letter": workbook("Dear reviewer"),
        "letter": workbook("Dear registry"),
    }
    files = files_of(SPEC, REPORTS | sent)

    assert [file.periods_back for file in files] == [1, 0, 0, 0, 0, 1, None]
    check = check_periods(files, None)
    assert check.status == "warning"
    assert "The period of letter could not be told" in check.message


def test_figures_of_different_periods_are_no_conflict_and_the_earlier_answers_nothing():
    files = files_of(SPEC, REPORTS)
    evidence = [
        stated(SPEC, "total", 100, "report a"),
        stated(SPEC, "total", 130, "report b"),
        stated(SPEC, "gain", 30, "report b"),
    ]
    evidence = for_this_period(evidence, files)

    found = validate(SPEC.requirements[0], SPEC, evidence, files)

    assert found.status == "pass"
    assert {name: [each.value.value for each in cited] for name, cited in found.values.items()} == {
        "gain": [30],
        "total": [130],
        "earlier_total": [100],
    }
    assert (evidence[-1].citation.document, evidence[-1].stance) == ("report a", "context")


@pytest.mark.parametrize(
    ("carried", "has_earlier_report", "status"),
    [(100, True, "pass"), (100, False, "pass"), (110, True, "fail"), (110, False, "fail")],
)
def test_a_row_for_an_earlier_year_is_that_periods(carried, has_earlier_report, status):
    history = workbook(f"Year | Total\n2021 | {carried}\n2022 | 130", "Reporting period: 2022")
    earlier = {"report a": REPORTS["old/report a"]} if has_earlier_report else {}
    evidence = [
        stated(SPEC, "total", carried, "report b", words=[2, 3]),
        stated(SPEC, "total", 130, "report b", words=[4, 5]),
        stated(SPEC, "gain", 30, "report b"),
        *(stated(SPEC, "total", 100, name) for name in earlier),
    ]
    files = files_of(SPEC, earlier | {"report b": history})
    assert validate(SPEC.requirements[0], SPEC, evidence, files).status == status


@pytest.mark.parametrize(
    "copy",
    [
        {"newer/report b": REPORTS["new/report b"]},
        {"newer/report c": report("2023", "20/02/2024", 200)},
    ],
    ids=["a copied folder", "another year on the same figures"],
)
def test_a_period_of_copies_has_not_been_reported(copy):
    spec = checklist({"kind": "period"}, kind="issuance")
    found = validate(spec.requirements[0], spec, [], files_of(spec, REPORTS | copy))
    assert found.status == "fail"
    assert "been reported" in found.message
