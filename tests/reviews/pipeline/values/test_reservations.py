"""A right figure that is no promise, and a promise that gives no figure."""

import pytest

from reviews.pipeline.findings import Status
from tests.reviews.pipeline.values.drafting import checklist_of, finding_for, values_in

RULES = {
    "Crediting period": {"field": "crediting_period_years", "minimum": 10, "maximum": 10},
    "Permanence period": {"field": "permanence_period_years", "minimum": 10},
    "Buffer pool": {"field": "buffer_pool_percentage", "minimum": 20},
    "Leakage": {
        "field": "leakage_percentage",
        "maximum": 10,
        "unless_declared": ["negligible", "no leakage", "zero"],
    },
}
YIELDS = "! Crop | Yield before | Yield now | Change\nRye | 5.0 | {}\nOats | 7.0 | 6.8 | -3%\n"


def status_of(heading, answer):
    checklist = checklist_of({"kind": "range", **RULES[heading]})
    return finding_for(checklist, f"# {heading}\n{answer}").status


@pytest.mark.parametrize(
    ("heading", "answer"),
    [
        ("Crediting period", "10 years (to be confirmed)."),
        ("Crediting period", "The farm has been managed by the family for 10 years."),
        ("Crediting period", "Ten years is usual, but we will be credited for only seven."),
        ("Crediting period", "Ten years, ending on 31 May 2029. It began on 1 June 2023."),
        ("Permanence period", "The owner declined the ten-year permanence commitment."),
        ("Permanence period", "A permanence period of 10 years does not apply here."),
        ("Buffer pool", "Insurance was bought in lieu of the 20% buffer contribution."),
        ("Permanence period", "The permanence period is 10 years. This has since been withdrawn."),
        ("Buffer pool", "The buffer contribution is capped at 20%."),
        ("Crediting period", "We asked for ten years and the registry granted eight."),
        ("Buffer pool", "The 20% buffer will be funded only if prices rise."),
        ("Buffer pool", "The project pays a 20% levy. It makes no buffer contribution."),
        ("Leakage", "Milk sales dropped sharply. Leakage is negligible."),
        ("Buffer pool", "No credits will be set aside, despite the 20% rule."),
        ("Permanence period", "Ten years is for future owners, and this one gives no undertaking."),
        ("Buffer pool", "Soil carbon is expected to rise by 20%."),
        ("Leakage", "Leakage is estimated at 8% to 14%."),
        ("Crediting period", "The crediting period is 10 years, later corrected to 7."),
        ("Crediting period", "Ten years. It is not renewed. Correction: this should read seven."),
        ("Buffer pool", "The buffer is 20%. This figure was later lowered to 15%."),
        ("Permanence period", "Ten years. That was an error; it is three."),
        ("Leakage", "Leakage is 4%. On recalculation it came to 14%."),
        ("Leakage", "We hope to show that leakage is negligible."),
        ("Leakage", "Leakage is not expected to be measured."),
        ("Leakage", YIELDS.format("3.9 | -22%") + "Leakage is negligible."),
    ],
)
def test_these_do_not_pass(heading, answer):
    assert status_of(heading, answer) is not Status.PASS


@pytest.mark.parametrize(
    ("heading", "answer"),
    [
        ("Crediting period", "The class allows 5 to 20 years. This project has chosen 10."),
        ("Crediting period", "! Phase | Length\nCrediting | 10 years\nPermanence | 15 years"),
        ("Permanence period", "There are eight years of crediting and ten years of permanence."),
        ("Crediting period", "The crediting period is 10 years, and renewal is optional."),
        ("Crediting period", "Removals will be quantified annually for 10 years."),
        ("Permanence period", "After crediting ends, the carbon is protected for another decade."),
        ("Buffer pool", "The buffer is 20%, and no exemption is sought."),
        ("Leakage", "No activity-shifting or market leakage is expected."),
        ("Leakage", "Leakage is not expected, as production is kept up."),
        ("Crediting period", "Ten years, with a verification in year five."),
        ("Leakage", "The project does not cause any leakage."),
        ("Leakage", "Leakage: None."),
        ("Crediting period", "10 years. The monitoring interval was changed to 3 years."),
        ("Buffer pool", "The buffer is 20%. It may be reduced to 10% after a review."),
        ("Buffer pool", "A 20% buffer is applied, to cover reversals that might occur."),
        ("Buffer pool", "20% of credits are held in the buffer pool and cannot be used or sold."),
        ("Permanence period", "Ten years, during which the land cannot be withdrawn."),
        ("Leakage", "Leakage is 3%, so a deduction is not applied."),
        ("Leakage", "Leakage emissions: 0 tCO2e"),
        ("Leakage", "Leakage is estimated at 2% to 4%."),
        ("Leakage", YIELDS.format("4.9 | -2%")),
    ],
)
def test_these_pass(heading, answer):
    assert status_of(heading, answer) is Status.PASS


def test_a_reservation_does_not_excuse_a_broken_limit():
    assert status_of("Buffer pool", "The buffer is provisionally 12%.") is Status.FAIL


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Credits will be claimed for ten years, 1 May 2023 to 30 April 2033.", ["2023-05-01"]),
        (
            "The project start date is 9 May 2022.\n"
            "# Crediting period\nTen years from the project start date.",
            ["2022-05-09"],
        ),
        (
            "# Crediting period\nThe plan was agreed on 2 May 2021. It covers 1 May 2024 to "
            "30 April 2034.",
            ["2024-05-01"],
        ),
        ("# Crediting period\nThe project ceases 20 years after its start on 1 May 2040.", []),
    ],
)
def test_the_first_day_of_crediting_can_be_implied(text, expected):
    assert values_in(text, "crediting_start_date") == expected


def test_permanence_counted_from_the_start_does_not_follow_crediting():
    field = {"field": "permanence_period_years"}
    checklist = checklist_of({"kind": "range", **field}, {"kind": "after_crediting", **field})
    plan = "The permanence period is 10 years from the project start date."
    assert "runs during the crediting period" in finding_for(checklist, plan).message


def test_the_version_of_another_document_in_the_same_sentence():
    plan = "# Methodology\nWe use version 2.1 of the methodology and version 1.5 of the standard."
    assert values_in(plan, "methodology_version") == ["2.1"]


def test_a_version_in_a_list_of_documents():
    table = "! Type | Title | Version\nMethodology | Soil carbon | 2.1\nTool | Risk rating | 4.2"
    assert values_in(table, "methodology_version") == ["2.1"]
