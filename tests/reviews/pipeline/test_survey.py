"""What a document says of itself. Kinds that take meaning to tell are in test_real_models.py."""

import pytest

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Box, Form, Page, Reading, Word
from documents.reading.reader import read_file
from reviews.pipeline.survey import survey
from tests import stand_in
from tests.reviews.pipeline.drafting import boundary, document, facts_of, survey_of, title

BODY = "\n".join(
    f"# {heading}\nSee below."
    for heading in ("Crediting period", "Additionality", "Leakage", "Monitoring plan")
)


def surveyed(text, form=Form.PRINT):
    return survey_of(document(text, form=form, models=stand_in.MODELS))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Project Plan\nMill Farm", "project_plan"),
        (f"Mangroves of the Delta\n{BODY}", "project_plan"),
        ("Soil Project\nBaseline Report 2022\nSoil sampling", "baseline_report"),
        ("Registry Review\nReviewed by the registry agent\nReview outcome", "finished_review"),
        ("A: Property Register\nB: Proprietorship Register\nTitle absolute", "land_title"),
        ("Official copy of title plan\nTitle number AB12345\nScale 1:2500", "map"),
        ("Mill Farm\nAerial photograph 2009", "map"),
        ("Cropping history\n! Field | Crop\nTop | Wheat\nLow | Beans", "records"),
        ("Invoice 12\nPlease pay within thirty days.", "other"),
        ("", "other"),
    ],
)
def test_a_document_is_classified_by_its_content(text, kind):
    assert surveyed(text).kind == kind


@pytest.mark.parametrize(
    ("columns", "row", "kind"),
    [
        (
            "Harvest year,Field,Crop,Tillage,Yield",
            "2019,Top Piece,Field beans,Ploughed,4",
            "records",
        ),
        ("Year,Field,Contractor,Invoice,Amount", "2019,Top Piece,Finch Fencing,12,300", "other"),
    ],
)
def test_a_sheet_with_no_title_is_known_by_its_columns(tmp_path, columns, row, kind):
    (tmp_path / "sheet.csv").write_text("\n".join([columns, *[row] * 8]))
    assert survey("sha", read_file(tmp_path / "sheet.csv"), models=stand_in.MODELS).kind == kind


def test_a_first_heading_of_one_word_makes_no_rulebook():
    assert not surveyed("Methodology\nDefinitions\nThe project proponent must dig.").is_rulebook


def test_a_rulebook_is_of_no_kind_and_gives_no_id():
    found = surveyed("Program guide\nDefinitions\nThe project proponent must quote VCS 1234.")
    assert (found.kind, found.is_rulebook, found.project_ids) == ("other", True, [])


def test_an_outline_is_a_boundary_and_a_title_has_its_number():
    assert facts_of(boundary(4)).survey.kind is DocumentKind.BOUNDARY
    register = title("Title absolute", "PROPRIETOR: ADA FINCH", number="XY987")
    assert facts_of(register).survey.title_numbers == ["XY987"]


def test_project_details_are_proposed_from_the_plan():
    text = (
        "Project Plan: 1134Mill22\nProject Name | Mill Farm (1234Mill22)\n"
        "Location of the project: Kent, England.\n"
        "# Project Proponent\nOrganisation Name | Soil Works Ltd"
    )
    assert surveyed(text).details == {
        "name": "Mill Farm",
        "registry_id": "1234Mill22",
        "proponent": "Soil Works Ltd",
        "location": "Kent, England",
    }


@pytest.mark.parametrize(
    ("rows", "years"),
    [
        ([",2019,,2020,", "Field,Crop,Yield,Crop,Yield", "Top,Wheat,9,Oats,6"], [2019, 2020]),
        ([",2019,,2020,", "Field,Crop,Yield,Crop,Yield", "Top,,,Oats,6"], [2020]),
        (["Records 2016-2020", "Field,2019,2020", "Top,,", "Low,,"], []),
        (["Year,Field,Crop", "2019,Top,Wheat", "2020,Top,"], [2019]),
        (["Year,Field,Crop", "2019,Top,n/a", "2020,Top,Oats"], [2020]),
        (["Year,Field,Crop,Seed kg", "2021,Top,Oats,2018", "2021.0,Low,Oats,1990"], [2021]),
        (["Date,Field,Crop", "15/08/19,Top,Oats", "15-Aug-20,Top,Oats"], [2019, 2020]),
        (["Harvest 2019", "Field,Crop,Yield", "Top,Wheat,9"], [2019]),
    ],
)
def test_a_year_in_a_sheet_counts_only_if_it_has_entries(rows, years):
    words = [
        Word(text, Box(0, 0, 1, 1), line=number, cell=f"{column}{number}")
        for number, row in enumerate(rows, start=1)
        for column, text in zip("ABCDE", row.split(","), strict=False)
        if text
    ]
    reading = Reading("csv", [Page(1, words, form=Form.SHEET)])
    assert survey("sha", reading, models=stand_in.MODELS).years == years


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("Land cover 2021\nBase map: Crown copyright and database right 2009", [2021]),
        (
            "Cropping history 2018-2022\n! Field | Crop | Year\n"
            "Top | Wheat | 2021\nTop | Oats | 2022",
            [2021, 2022],
        ),
    ],
)
def test_neither_a_copyright_nor_a_title_adds_years(text, years):
    assert surveyed(text).years == years
