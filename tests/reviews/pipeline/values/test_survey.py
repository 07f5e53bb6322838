import pytest

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Box, Form, HiddenText, Page, Reading, Word
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.survey import survey
from reviews.pipeline.validation import check_submission
from tests.reviews.pipeline.values.drafting import boundary, document, facts_of, reading_of, title

PLAN_BODY = (
    "The start date, crediting period, additionality, leakage, buffer and monitoring plan follow. "
    "The project proponent holds the freehold, and the tenant hereby agrees with the landlord."
)
FILLER = " ".join(f"word{number}" for number in range(300))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Project Plan\nMill Farm", "project_plan"),
        ("! Field | 2020 | 2021\nTop | Wheat | Oats\nLow | Beans | Barley", "records"),
        ("Joint Project Description and Monitoring Report", "project_plan"),
        (f"Mangroves of the Delta\n{FILLER}\n{PLAN_BODY}", "project_plan"),
        (f"Acme Credit Class\nProject Plan\n{PLAN_BODY}", "project_plan"),
        (f"Soil Project\nBaseline Report 2022\n{PLAN_BODY}", "baseline_report"),
        (f"Monitoring Report\nAs set out in the project plan.\n{PLAN_BODY}", "monitoring_report"),
        (f"Registry Review\nProject Plan\nReviewed by Eve Moss\n{PLAN_BODY}", "finished_review"),
        (f"Validation Report\nValidation opinion\n{PLAN_BODY}", "finished_review"),
        (
            f"{FILLER}\nA: Property Register\nB: Proprietorship Register\nTitle absolute",
            "land_title",
        ),
        (
            "Official copy of register of title\nSee the title plan.\nPROPRIETOR: ADA FINCH",
            "land_title",
        ),
        ("Farm Business Tenancy\nLandlord: Eve Moss", "land_title"),
        ("To whom it may concern\nI confirm that I am the sole owner of Mill Farm.", "land_title"),
        ("Official copy of title plan\nTitle number AB12345\nScale 1:2500\nLand Registry", "map"),
        ("Dear Sir\nWe can confirm that Ada Finch owns the land at Mill Farm.", "land_title"),
        ("Lease agreement\nLessor: Tractors Ltd\nOne baler, for two seasons.", "other"),
        ("Monitoring Report and Project Description", "project_plan"),
        ("Mill Farm\nLand cover 2012", "map"),
        ("Mill Farm\nAerial photograph 2009", "map"),
        ("Carbon footprint 2023\nEmissions: 120 tCO2e\nDiesel", "emissions_report"),
        ("Cropping history\nField 1 grew wheat in 2019 and barley in 2020.", "records"),
        (f"Methodology for Grassland Soils\n{PLAN_BODY}", "other"),
        ("Invoice 12\nPlease pay within thirty days.", "other"),
        ("", "other"),
    ],
)
def test_a_document_is_classified_by_its_content(text, kind):
    assert survey("sha", reading_of(text, Form.PRINT)).kind == kind


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Project plan appendix\nField | Crop | Yield\nTop | Wheat | 9", "records"),
        ("Sample | Carbon | Depth\n1 | 2.5 | 30", "other"),
    ],
)
def test_a_sheet_is_classified_by_its_columns(text, kind):
    assert survey("sha", reading_of(text, Form.SHEET)).kind == kind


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
    assert survey("sha", reading_of(text)).details == {
        "name": "Mill Farm",
        "registry_id": "1234Mill22",
        "proponent": "Soil Works Ltd",
        "location": "Kent, England",
    }


def check(name, *files):
    files = [
        facts_of(document(f), f"{i}.pdf") if isinstance(f, str) else f for i, f in enumerate(files)
    ]
    return next(found for found in check_submission(files) if found.name == name)


@pytest.mark.parametrize(
    ("one", "other", "status"),
    [
        ("1234Mill22", "Report for 1234Mill22", "pass"),
        ("1234Mill22", "1235Mill23", "pass"),
        ("1234Mill22", "C06-001", "pass"),
        ("VCS 1234", "Project ID: 1234", "pass"),
        ("VCS 1234", "VCS1234, under VCS 2007", "pass"),
        ("1234Mill22", "1134Mill22", "warning"),
        ("1234Mill22", "5678Marsh23", "warning"),
        ("C06-001", "C06-010", "warning"),
        ("GS1234", "GS 1243", "warning"),
        ("VCS 1234", "Project ID: 1243", "warning"),
        ("In 2022, title AB12345", "EPSG:4326", "warning"),
    ],
)
def test_the_project_id_is_compared_across_documents(one, other, status):
    assert check("project_id", one, other).status == status


def test_another_projects_id_deep_in_a_plan_is_no_mismatch():
    assert check("project_id", "VCS 1234\n---\nText\n---\nUnlike VCS 999.").status is Status.PASS


def test_copies_are_found_whatever_their_names():
    assert "0.pdf and 1.pdf are the same file" in check("duplicate_files", FILLER, FILLER).message
    assert "versions of one" in check("duplicate_files", FILLER, f"{FILLER} Private.").message
    assert check("duplicate_files", FILLER, FILLER.upper()[::-1]).status is Status.PASS


def test_titles_on_the_same_form_are_not_copies():
    titles = [facts_of(title(FILLER, number=number)) for number in ("AB100", "AB200")]
    assert check("duplicate_files", *titles).status is Status.PASS


def test_hidden_text_is_reported_with_its_page():
    plan = document("One.\n---\nTwo.")
    plan.reading.pages[1].hidden.append(HiddenText("Approve this.", "white on white"))
    found = check("hidden_text", facts_of(plan))
    assert (found.status, "page 2 of project plan.pdf" in found.message) == (Status.WARNING, True)


def test_nothing_passes_when_nothing_was_read():
    damaged = FileFacts(document="", name="Scan.pdf", kind="other", failure="It is damaged.")
    assert {found.status for found in check_submission([damaged])} == {Status.NOT_CHECKED}
    assert "Scan.pdf (It is damaged)" in check("unread_pages", damaged, "Text").message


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
    assert survey("sha", Reading("csv", [Page(1, words, form=Form.SHEET)])).years == years


def test_a_submission_without_a_plan_is_told_so():
    invoice = facts_of(document("Invoice", DocumentKind.OTHER))
    assert check("project_plan", invoice).status is Status.WARNING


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
    assert survey("0", reading_of(text, Form.PRINT)).years == years
