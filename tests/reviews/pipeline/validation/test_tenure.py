"""The parties and the area that a plan declares, against its titles and outlines."""

import pytest

from checklists.spec.kinds import DocumentKind
from reviews.pipeline.findings import FileFacts, Status
from tests.reviews.pipeline.drafting import TENURE, boundary, document, finding_for, held_by, title

PLAN = "# Ownership\nThe land is [[owned]] by [[Tom Finch]].\nThe project area is [[100 ha]]."


@pytest.mark.parametrize(
    ("owners", "expected"),
    [
        (["THOMAS FINCH"], Status.PASS),
        (["EVE MOSS and THOMAS FINCH", "THOMAS JOHN FINCH"], Status.PASS),
        (["THOMAS FINCH", "EVE MOSS"], Status.WARNING),
        (["THOMAS FINCH", "TINA FINCH"], Status.WARNING),
        (["TINA FINCH"], Status.NEEDS_REVIEW),
        (["EVE MOSS", "OAK ESTATES LIMITED"], Status.FAIL),
    ],
)
def test_titles_are_matched_one_by_one(owners, expected):
    titles = [held_by(owner, f"AB{100 + index}") for index, owner in enumerate(owners)]
    assert finding_for(TENURE, PLAN, *titles).status is expected


def test_a_warning_names_the_titles_that_did_not_match_even_within_one_file():
    both = document(
        "Title number AB100\nB: Proprietorship Register\n1 PROPRIETOR: TOM FINCH of Bath.\n"
        "C: Charges Register\n---\n"
        "Title number AB200\nB: Proprietorship Register\n1 PROPRIETOR: EVE MOSS of Bath.",
        DocumentKind.LAND_TITLE,
    )
    finding = finding_for(TENURE, PLAN, both)
    assert finding.status is Status.WARNING
    assert "1 of 2 titles, but title AB200 names Eve Moss" in finding.message


def test_titles_with_the_same_owners_are_told_together():
    finding = finding_for(TENURE, PLAN, held_by("TOM FINCH", "AB10"), held_by("TOM FINCH", "AB20"))
    assert "title AB10 and title AB20 name Tom Finch" in finding.message


def test_a_name_in_some_other_paper_does_not_stand_in_for_the_plans_owner():
    sheet = document("Owner | [[Eve Moss]]", DocumentKind.RECORDS)
    assert finding_for(TENURE, PLAN, sheet, held_by("EVE MOSS")).status is Status.FAIL


def test_a_title_whose_owner_cannot_be_made_out_goes_to_a_person():
    assert finding_for(TENURE, PLAN, title("1 ...")).status is Status.NEEDS_REVIEW


@pytest.mark.parametrize(
    ("measured", "expected"),
    [
        ([105], Status.PASS),
        ([105.1], Status.FAIL),
        ([94], Status.FAIL),
        ([60, 41], Status.PASS),
        ([50, 50.1], Status.PASS),
        ([101, 101.01], Status.PASS),
        ([100, 30], Status.FAIL),
    ],
)
def test_stated_and_measured_areas_agree_within_five_percent(measured, expected):
    finding = finding_for(TENURE, PLAN, held_by("TOM FINCH"), *map(boundary, measured))
    assert finding.status is expected


@pytest.mark.parametrize(("measured", "status"), [(96, "pass"), (82, "pass"), (70, "fail")])
def test_of_a_gross_and_a_net_area_one_must_agree(measured, status):
    plan = "Owner: [[Tom Finch]]\n# Project area\nGross [[96.4 ha]]; net of ponds [[82.1 ha]]."
    assert finding_for(TENURE, plan, held_by("TOM FINCH"), boundary(measured)).status == status


@pytest.mark.parametrize(
    ("cited", "status"),
    [("title AB12345", Status.PASS), ("titles AB12345 and AB777001", Status.WARNING)],
)
def test_each_title_that_the_plan_cites_is_wanted(cited, status):
    plan = f"# Ownership\nThe land is owned by [[Tom Finch]] under {cited}."
    assert finding_for(TENURE, plan, held_by("TOM FINCH")).status is status


@pytest.mark.parametrize(
    ("kind", "expected"),
    [(DocumentKind.LAND_TITLE, Status.NOT_CHECKED), (DocumentKind.OTHER, Status.PASS)],
)
def test_an_unreadable_file_spoils_a_match_only_if_it_is_a_title(kind, expected):
    unread = FileFacts(document="", name="Scan.pdf", kind=kind, failure="It is damaged.")
    assert finding_for(TENURE, PLAN, held_by("TOM FINCH"), more_files=[unread]).status is expected


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("Title_2.pdf", Status.NOT_CHECKED),
        ("north fields.kml", Status.NOT_CHECKED),
        ("Titles/invoice.pdf", Status.PASS),
    ],
)
def test_a_file_that_will_not_open_is_judged_by_its_name(name, status):
    locked = FileFacts(document="", name=name, kind="other", failure="It is damaged.")
    finding = finding_for(TENURE, PLAN, held_by("TOM FINCH"), boundary(100), more_files=[locked])
    assert finding.status is status


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        ("The land is owned by [[Mill Farms]].", "needs_review", "the same party"),
        ("The land is owned by [[Oak Farms]].", "fail", "No declared owner"),
        ("Tom Finch has a dog.", "needs_review", "No owner is declared"),
        ("The land may pass to {{Tom Finch}}.", "needs_review", "with a reservation"),
        ("The land is [[leased]] from [[Tom Finch]].", "warning", "no lease"),
        (
            "The upper land is owned by [[Tom Finch]]. The lower land is owned by [[Eve Moss]].",
            "warning",
            "held by Eve Moss",
        ),
    ],
)
def test_what_the_plan_declares_is_compared_with_the_freehold(answer, status, words):
    finding = finding_for(TENURE, f"# Ownership\n{answer}", held_by("THOMAS FINCH"))
    assert finding.status == status
    assert words in finding.message


def test_an_agent_in_the_contact_table_is_no_declared_owner():
    plan = f"# Contacts\nContact person | Eve Moss\nRole | Land agent\n{PLAN}"
    assert finding_for(TENURE, plan, held_by("EVE MOSS")).status is Status.FAIL


@pytest.mark.parametrize(
    ("proprietor", "status"),
    [
        ("MILL LIMITED", "pass"),
        ("MILL LIMITED (Co. Regn. No. 01234567)", "pass"),
        ("OAK HOLDINGS LIMITED (Co. Regn. No. 01234567)", "pass"),
        ("MILL LIMITED (Co. Regn. No. 07654321)", "needs_review"),
        ("OAK HOLDINGS LIMITED (Co. Regn. No. 07654321)", "fail"),
    ],
)
def test_company_numbers_decide_where_both_are_given(proprietor, status):
    plan = "# Ownership\nThe land is owned by [[Mill Ltd]] (company number 1234567)."
    assert finding_for(TENURE, plan, held_by(proprietor)).status == status


@pytest.mark.parametrize(
    "text",
    [
        "Warranty deed\nEve Moss, grantor, conveys the land to [[{}]], grantee.",
        "Nota simple\nTitular: [[{}]]\nHipoteca a favor de Banco Robles",
        "List vlastnictví\nVlastník | [[{}]]\nZástavní právo | Eva Malá",
    ],
)
@pytest.mark.parametrize(("holder", "status"), [("FINCH Tom", "pass"), ("Ana Ruiz", "fail")])
def test_a_title_of_another_country_is_read_by_meaning(text, holder, status):
    paper = document(text.format(holder), DocumentKind.LAND_TITLE)
    assert finding_for(TENURE, PLAN, paper).status == status


def test_no_title_fails_unless_one_is_said_to_be_attached():
    assert finding_for(TENURE, PLAN).status is Status.FAIL
    text = f"Project plan\n{PLAN}\nThe title deeds are attached."
    plan, copy = (
        document(each, shows={"title deeds": "are attached"}) for each in (text, f"{text} Private.")
    )
    finding = finding_for(TENURE, plan, copy)
    assert finding.status is Status.WARNING
    assert "is not among the files" in finding.message
    assert "nothing corroborates it" in finding.message


def test_land_that_is_declared_owned_and_is_leased_does_not_pass():
    lease = document("This [[lease]] is of land.\nTenant: [[Tom Finch]]", DocumentKind.LAND_TITLE)
    finding = finding_for(TENURE, PLAN, lease)
    assert finding.status is not Status.PASS
    assert "declared as owned, but land title.pdf shows a lease" in finding.message


def test_a_farm_is_not_held_to_the_total_area_of_a_shared_plan():
    plan = document("The land is owned by [[Eve Moss and Tom Finch]].\nProject area: [[900 ha]]")
    finding = finding_for(TENURE, plan, held_by("THOMAS FINCH"), boundary(40), shared=[plan])
    assert finding.status is Status.PASS
    assert "Eve Moss" not in finding.message
