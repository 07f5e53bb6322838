"""A long project description gives its figures among many that measure something else."""

import pytest

from reviews.pipeline.findings import Status
from tests.reviews.pipeline.values.drafting import checklist_of, finding_for, values_in

AREA = "The project area is 9,400 ha. "


def assert_passes_with(field, text, expected):
    assert values_in(text, field) == [expected]
    assert finding_for(checklist_of(fields=[field]), text).status is Status.PASS


@pytest.mark.parametrize(
    "text",
    [
        AREA + "The largest parcel of the project area is 800 ha.",
        AREA + "A concession overlaps the project area by 190 ha.",
        AREA + "The project area lost about 40 ha to fire. The project area has 230 ha of swamp.",
        AREA + "The project area is part of a 450 km2 reserve.",
        AREA + "Without action, the project area would be reduced to 5,900 ha.",
        AREA + "\n! Year | Project area (ha) | Belt (ha)\n2021 | 60 | 9\nTotal | 60 | 9",
        "Area under the first project activity instance is 9,400 ha.",
        "# Project area\nTotal farm size: 12,000 ha\nProject area: 9,400 ha",
        "In all, 9,400 ha of cropland are enrolled in the project.",
        AREA + "The grouped project area is the whole valley (131,000 ha).",
        "The ranch has 9,400 ha of forest (project area) and 510 ha of pasture.",
        "The project will comprise 9,400 ha. The total area owned by the firm is 31,000 ha.",
        "The first instance covers an area of 9,400 hectares.",
        "The eligible area is 9,400 ha. The non-eligible area is 3,400 ha.",
        "The project covers 28,000 ha of project zone, where the project area is 9,400 ha.",
    ],
)
def test_the_area_among_its_parts_and_surroundings(text):
    assert_passes_with("area_hectares", text, 9400)


@pytest.mark.parametrize(
    "words",
    ["size of the project area is", "project area stands at", "project area has shrunk to"],
)
def test_a_second_plain_statement_of_the_area_is_kept(words):
    assert values_in(f"{AREA}The {words} 7,000 ha.", "area_hectares") == [9400, 7000]


def test_a_bare_answer_is_kept_beside_a_labelled_one():
    assert set(values_in(f"# Project area\n7,000 ha.\n{AREA}", "area_hectares")) == {9400, 7000}


def test_an_exact_area_comes_before_a_rounded_one():
    assert values_in(f"The project area is about 9,000 ha. {AREA}", "area_hectares") == [9400, 9000]


def test_a_country_is_no_project_area():
    assert values_in("Stoves go to all Ghana, a total area of 238,500 km2.", "area_hectares") == []


@pytest.mark.parametrize(
    "text",
    [
        "The project adopts a 7*3 years crediting period. It is 7 years at first.",
        "Seven years, renewable twice. The total crediting period is 21 years.",
        "The crediting period is 7 years, although the baseline is valid for 10 years.",
        "Seven years. Reductions are shown for the first 3 years of the crediting period.",
        "It shall be either seven years, renewable, or ten years. We chose seven years.",
        "Seven years. The land right lasts for 70 years, which covers the crediting period.",
        "Seven years. The project is expected to operate for 30 years.",
        "Seven years, to be renewed twice, making it 21 years.",
        "Seven years. We will harvest at 28 years.",
        "Seven years. Records are kept for the crediting period plus two years.",
    ],
)
def test_the_crediting_period_among_other_lengths(text):
    assert_passes_with("crediting_period_years", f"# Project crediting period\n{text}", 7)


@pytest.mark.parametrize(
    "text",
    [
        "On 20 April 2019 the bureau gave notice. The project start date is 16 May 2019.",
        "16 May 2019. Validation is due within five years of the start date, i.e. 15 May 2024.",
        "The project start date was defined as May 16, 2019.",
        "The start date is 16 May 2019, the day on which logging was suspended.",
        "The start date is 16/05/2019 (provisional acceptance of the plant).",
    ],
)
def test_the_start_among_other_events(text):
    assert_passes_with("project_start_date", f"# Project start date\n{text}", "2019-05-16")


@pytest.mark.parametrize(
    "text",
    [
        "The project applies a 13 percent non-permanence buffer.",
        "Credits were set against a risk factor of 13%.",
        "The overall risk rating is 13, so 13% of the reductions are deducted.",
        "The overall risk rating is 12.5. The buffer contribution is 13%.",
    ],
)
def test_a_buffer_given_as_a_risk(text):
    assert_passes_with("buffer_pool_percentage", text, 13)
