import pytest

from checklists.spec.kinds import DocumentKind
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.validation import validate
from reviews.pipeline.validation.names import Likeness, compare
from tests.reviews.pipeline.values.drafting import (
    boundary,
    checklist_of,
    document,
    evidence_in,
    facts_of,
    finding_for,
    title,
    values_in,
)

TENURE = checklist_of(
    {"kind": "document", "any_of": ["land_title"], "description": "a land title"},
    {"kind": "agreement", "field": "owner_name"},
    {"kind": "agreement", "field": "area_hectares", "required": False},
    fields=["owner_name", "tenure_type"],
    type="cross_document",
)
PLAN = "# Ownership\nThe land is owned by Tom Finch.\nThe project area is 100 ha."


def held_by(name, number="AB12345"):
    return title(f"1 (02.06.2011) PROPRIETOR: {name} of Mill Farm, Oxford OX1 2AB.", number=number)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Nick Finch", "NICHOLAS JOHN FINCH", Likeness.SAME),
        ("Bill Finch", "William Finch", Likeness.SAME),
        ("Liz Finch", "Elizabeth Mary Finch", Likeness.SAME),
        ("T. J. Finch", "Thomas John Finch", Likeness.SAME),
        ("TJ Finch", "Thomas John Finch", Likeness.SAME),
        ("Sir Thomas Finch OBE", "Thomas Finch", Likeness.SAME),
        ("Finch, Thomas", "Tom Finch", Likeness.SAME),
        ("NOVÁK Jiří", "Jiri Novak", Likeness.SAME),
        ("Søren O'Neill", "Soren ONeill", Likeness.SAME),
        ("Hill Farms Ltd.", "HILL FARMS LIMITED", Likeness.SAME),
        ("Hill Farms", "The Hill Farms L.L.P.", Likeness.SAME),
        ("J Finch & Sons", "J. Finch and Sons Limited", Likeness.SAME),
        ("Mr & Mrs T Finch", "Thomas John Finch", Likeness.SAME),
        ("A & T J Finch", "Thomas John Finch", Likeness.SAME),
        ("A & B Finch", "Thomas John Finch", Likeness.NEAR),
        ("John Smith", "Joan Smith", Likeness.NEAR),
        ("Nick Finch", "Nicola Finch", Likeness.NEAR),
        ("Julia Finch", "Julie Finch", Likeness.NEAR),
        ("Francis Finch", "Frances Finch", Likeness.NEAR),
        ("John Finch", "Ian Finch", Likeness.NEAR),
        ("Finch", "Thomas Finch", Likeness.NEAR),
        ("Mr Finch", "Thomas Finch", Likeness.NEAR),
        ("Mr T Finch", "Mrs T Finch", Likeness.NEAR),
        ("Tom Finch Jr", "Thomas Finch", Likeness.NEAR),
        ("Tom Paul Finch", "Tom Peter Finch", Likeness.NEAR),
        ("Tom Finch", "Tom Fynch", Likeness.NEAR),
        ("Tom Finch", "Tom Finch Ltd", Likeness.NEAR),
        ("Tom Finch", "Finch Farms Ltd", Likeness.NEAR),
        ("Hill Farms Ltd", "Hill Farms LLP", Likeness.NEAR),
        ("Hill Farms No 1 Ltd", "Hill Farms No 2 Ltd", Likeness.NEAR),
        ("Tom Finch", "Tom Marlow", Likeness.DIFFERENT),
        ("Tom James", "James Marlow", Likeness.DIFFERENT),
        ("Christopher Hall", "Christopher Webb", Likeness.DIFFERENT),
        ("Hill Farms Ltd", "Marsh Farms Ltd", Likeness.DIFFERENT),
        ("", "Tom Finch", Likeness.DIFFERENT),
    ],
)
def test_names_are_compared_by_their_parts(one, other, expected):
    assert compare(one, other) is compare(other, one) is expected


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (
            "ADA FINCH and THOMAS JOHN\nFINCH of Mill Farm, Oxford OX1 2AB.",
            ["Ada Finch", "Thomas John Finch"],
        ),
        (
            "ADA FINCH of 1 Mill Lane, Oxford OX1\n2AB and TOM REED of 2 High St, Bath BA1 1AA.",
            ["Ada Finch", "Tom Reed"],
        ),
        (
            "ADA FINCH, TOM REED and EVE MCKAY all of Mill Farm.",
            ["Ada Finch", "Tom Reed", "Eve McKay"],
        ),
        (
            "HILL AND DALE FARMS LIMITED (Co. Regn. No.\n01234567) of PO BOX 12, Oxford.",
            ["Hill and Dale Farms Limited"],
        ),
        (
            "J.R. FINCH & SONS (KENT) LLP (LLP Regn. No. OC1) of Kent.",
            ["J.R. Finch & Sons (Kent) LLP"],
        ),
        ("ADA FINCH care of Reed and Moss LLP, 1 High St, Bath and of DX 123 BATH.", ["Ada Finch"]),
        (
            "ADA FINCH of Mill Farm and TOM REED of Bath as trustees of the A B FINCH WILL TRUST.",
            ["Ada Finch", "Tom Reed"],
        ),
        ("The Honourable ADA FINCH-REED of Mill Farm.", ["Ada Finch-Reed"]),
        (
            "THE RIGHT HONOURABLE TOM REED BARON MOSS of Moss Hall.",
            ["The Right Honourable Tom Reed Baron Moss"],
        ),
        ("Ada Finch of Mill Farm, Oxford and Tom Reed of Bath.", ["Ada Finch", "Tom Reed"]),
        (
            "ADA FINCH of Mill Farm, Oxford\n2 (01.02.2012) RESTRICTION: No sale without TOM REED "
            "of Bath.",
            ["Ada Finch"],
        ),
    ],
)
def test_the_proprietors_in_a_register_entry(entry, expected):
    assert values_in(title(f"1 (02.06.2011) PROPRIETOR: {entry}"), "owner_name") == expected


def test_sellers_and_lenders_are_not_owners():
    register = document(
        "A copy of the register follows this note.\n---\nTitle number AB12345\n"
        "A: Property Register\n1 A Conveyance of 4 acres was made between (1) TOM FINCH (Vendor).\n"
        "B: Proprietorship Register\n---\nTitle number AB12345\n"
        "B: Proprietorship Register continued\n1 (02.06.2011) PROPRIETOR: EVE MOSS of Bath.\n"
        "C: Charges Register\n---\n3 (17.08.2015) Proprietor: TOM FINCH of Oxford.",
        DocumentKind.LAND_TITLE,
    )
    assert values_in(register, "owner_name") == ["Eve Moss"]
    assert finding_for(TENURE, PLAN, register).status is Status.FAIL


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Landlord: Eve Moss\nTenant: Tom Finch", ["Eve Moss", "Tom Finch"]),
        (
            'This lease is made between Eve Moss of Moss Hall, Bath ("the Landlord") and Tom '
            'Finch of Mill Farm, Oxford ("the Tenant").',
            ["Eve Moss", "Tom Finch"],
        ),
        (
            "I, Tom Finch, of Mill Farm, confirm that I am the sole owner of the land.",
            ["Tom Finch"],
        ),
        ("I, Eve Moss, solicitor, confirm that Tom Finch is the owner of the land.", ["Tom Finch"]),
        (
            "Registered Owner(s) : TOM FINCH of Mill Farm, Oxford.\nLender(s) : Oak Bank PLC",
            ["Tom Finch"],
        ),
    ],
)
def test_the_holders_in_other_papers(text, expected):
    assert values_in(document(text, DocumentKind.LAND_TITLE), "owner_name") == expected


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


def test_an_owner_in_the_contact_table_is_a_declared_party():
    plan = "Contact Person | Eve Moss\nRole | Land Steward\n" + PLAN
    assert finding_for(TENURE, plan, held_by("EVE MOSS")).status is Status.PASS


def test_a_name_in_some_other_paper_does_not_stand_in_for_the_plans_owner():
    sheet = document("Owner | Eve Moss", DocumentKind.RECORDS)
    assert finding_for(TENURE, PLAN, sheet, held_by("EVE MOSS")).status is Status.FAIL


def test_a_title_whose_owner_cannot_be_made_out_goes_to_a_person():
    assert finding_for(TENURE, PLAN, title("1 ...")).status is Status.NEEDS_REVIEW


def test_a_second_version_of_the_plan_corroborates_nothing():
    finding = finding_for(TENURE, PLAN + "\nThe deeds are attached.", PLAN + "\nPrivate version.")
    assert finding.status is Status.WARNING
    assert "nothing corroborates it" in finding.message


def test_no_title_fails_unless_one_is_said_to_be_attached():
    assert finding_for(TENURE, PLAN).status is Status.FAIL
    assert finding_for(TENURE, PLAN + "\nNo deeds are attached.").status is Status.FAIL


def test_land_that_is_declared_owned_and_is_leased_is_a_warning():
    lease = document("This lease is of Mill Farm.\nTenant: Tom Finch", DocumentKind.LAND_TITLE)
    assert finding_for(TENURE, PLAN, lease).status is Status.WARNING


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


def test_a_farm_is_not_held_to_the_total_area_of_a_shared_plan():
    plan = document(
        "# Ownership\nThe land is owned by Eve Moss and Tom Finch.\nProject area: 900 ha"
    )
    own = [held_by("THOMAS FINCH"), boundary(40)]
    evidence = [found for source in (plan, *own) for found in evidence_in(source, TENURE)]
    files = [facts_of(plan, shared=True), *map(facts_of, own)]
    finding = validate(TENURE.requirements[0], TENURE, evidence, files)
    assert finding.status is Status.PASS
    assert "Eve Moss" not in finding.message


@pytest.mark.parametrize(
    ("kind", "expected"),
    [(DocumentKind.LAND_TITLE, Status.NOT_CHECKED), (DocumentKind.OTHER, Status.PASS)],
)
def test_an_unreadable_file_spoils_a_match_only_if_it_is_a_title(kind, expected):
    unread = FileFacts(document="", name="Scan.pdf", kind=kind, failure="It is damaged.")
    assert finding_for(TENURE, PLAN, held_by("TOM FINCH"), more_files=[unread]).status is expected


@pytest.mark.parametrize(("measured", "status"), [(96, "pass"), (82, "pass"), (70, "fail")])
def test_of_a_gross_and_a_net_area_one_must_agree(measured, status):
    plan = "The land is owned by Tom Finch.\n# Project area\nGross 96.4 ha; net of ponds 82.1 ha."
    assert finding_for(TENURE, plan, held_by("TOM FINCH"), boundary(measured)).status == status


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("Signed: T. Finch", "pass"),
        ("Signed: ________", "needs_review"),
        ("DRAFT", "needs_review"),
        ("Signature: [to be signed]", "needs_review"),
        ("I no longer own the lower fields.", "needs_review"),
    ],
)
def test_an_attestation_must_be_signed_and_in_force(ending, status):
    text = f"Landowner attestation\nI, Tom Finch, confirm that I own the land.\n{ending}"
    assert finding_for(TENURE, PLAN, document(text, DocumentKind.LAND_TITLE)).status == status


@pytest.mark.parametrize(
    ("term", "ends"),
    [
        ("The term is 21 years from 29 September 2003.", "28 September 2024"),
        ("Term : five years commencing on 29 February 2020", "28 February 2025"),
        ("The tenancy runs from 1 May 2020 to 30 April 2030.", "30 April 2030"),
        ("This lease expires on 30 December 2031.", "30 December 2031"),
        ("Start date: 1 May 2019\nEnd date: 30 April 2027", "30 April 2027"),
        ("Commencement date: 1 May 2021\nTerm: 3 years", "30 April 2024"),
        ("The term is ten years from 1 January 2022.", None),
        ("The term is 999 years from 25 March 1920.", None),
        ("The term ends on 1 May 2025.\nThe term is extended until 1 May 2040.", None),
        ("Under this lease the rent-free period ends on 1 May 2023.", None),
        ("The freehold is subject to a term of 5 years from 1 May 2020.", None),
    ],
)
def test_a_lease_must_last_as_long_as_crediting(term, ends):
    plan = (
        "Project plan\n# Ownership\nThe land is leased to Tom Finch.\n"
        "# Crediting period\n01/01/2022 to 31/12/2031."
    )
    lease = document(f"Tenancy agreement\n{term}\nTenant: Tom Finch", DocumentKind.LAND_TITLE)
    if "freehold" in term:
        plan = plan.replace("leased to", "owned by")
        lease = title(term, "1 PROPRIETOR: TOM FINCH of Bath.")
    finding = finding_for(TENURE, plan, lease)
    assert finding.status is (Status.WARNING if ends else Status.PASS)
    assert not ends or f"ends on {ends}, and crediting on 31 December 2031" in finding.message


def test_titles_with_the_same_owners_are_told_together():
    finding = finding_for(TENURE, PLAN, held_by("TOM FINCH", "AB10"), held_by("TOM FINCH", "AB20"))
    assert "title AB10 and title AB20 name Tom Finch" in finding.message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The deeds are in two names:\n• Tom Finch (north)\n• Eve Moss, for the rest", 2),
        ("There are two registered owners:\nTom Finch\nEve Moss\nOak Bank has a charge.", 2),
        ("The land is held as follows:\n1. Tom Finch, 40 ha\n2. Eve Moss, 60 ha", 2),
        ("The neighbouring owners are these:\n• Tom Finch\n• Eve Moss", 0),
        ("The credits will be held in two names:\n• Tom Finch\n• Eve Moss", 0),
    ],
)
def test_owners_can_be_declared_in_a_list(text, expected):
    assert values_in(f"# Ownership\n{text}", "owner_name") == ["Tom Finch", "Eve Moss"][:expected]


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        ("Title to the farm is in the name of Tom Finch.", "pass", "Tom Finch"),
        ("The fields are the property of Tom Finch.", "pass", "Tom Finch"),
        ("Tom Finch inherited the farm in 1990 and still owns it.", "pass", "Tom Finch"),
        ("The land is owned by Oak Farm (Tom Finch).", "pass", "Tom Finch"),
        ("Tom Finch farms the land but does not own it.", "needs_review", "No owner is declared"),
        ("The land is owned by Mill Farms.", "needs_review", "the same party"),
        ("The land is owned by Oak Farms.", "fail", "No declared owner"),
        ("The land is leased from Tom Finch.", "warning", "no lease"),
        (
            "The upper fields are owned by Tom Finch. The lower fields are owned by Eve Moss.",
            "warning",
            "held by Eve Moss",
        ),
    ],
)
def test_what_the_plan_declares_is_compared_with_the_freehold(answer, status, words):
    finding = finding_for(TENURE, f"# Ownership\n{answer}", held_by("THOMAS FINCH"))
    assert finding.status == status
    assert words in finding.message


@pytest.mark.parametrize(
    "aside",
    [
        "Until 2019 the owner, Eve Moss, grew potatoes.",
        "The land to the north is owned by Eve Moss.",
        "Eve Moss owns the neighbouring farm.",
        "The shooting rights over the land are held by Eve Moss.",
        "Risk of fire is the present concern.",
    ],
)
def test_others_in_the_ownership_section_are_not_declared(aside):
    assert values_in(f"{PLAN}\n{aside}", "owner_name") == ["Tom Finch"]


@pytest.mark.parametrize(
    "answer",
    [
        "The freehold has been in the hands of Tom Finch since 1998.",
        "Tom Finch bought the farm from Eve Moss in 2019.",
        "Tom Finch has freehold title to the whole area.",
        "The land is owned by the trustees of the Mill Will Trust, Tom Finch.",
    ],
)
def test_more_ways_to_hold_land(answer):
    assert values_in(f"# Ownership\n{answer}", "owner_name") == ["Tom Finch"]


@pytest.mark.parametrize(
    ("owner", "proprietor"),
    [
        ("Finch Brothers, a partnership of Tom Finch and Ian Finch", "IAN FINCH"),
        ("the Wildlife Trust for Mill Vale", "THE WILDLIFE TRUST FOR MILL VALE"),
        ("Mill Ltd (company number 123)", "MILL LIMITED (OE ID: OE012345)"),
    ],
)
def test_partnerships_trusts_and_companies(owner, proprietor):
    plan = f"# Ownership\nThe land is owned by {owner}."
    assert finding_for(TENURE, plan, held_by(proprietor)).status is Status.PASS


def test_those_for_whom_an_executor_acts_are_not_proprietors():
    entry = "PROPRIETOR: EVE MOSS of Bath as executor of ADA FINCH and TOM FINCH"
    assert values_in(title(entry), "owner_name") == ["Eve Moss"]


def test_two_given_names_in_another_order_may_be_another_person():
    assert compare("Henry James", "James Henry") is Likeness.NEAR


@pytest.mark.parametrize(
    ("cited", "status"),
    [("title AB12345", Status.PASS), ("titles AB12345 and AB777001", Status.WARNING)],
)
def test_each_title_that_the_plan_cites_is_wanted(cited, status):
    plan = f"# Ownership\nThe land is owned by Tom Finch under {cited}."
    assert finding_for(TENURE, plan, held_by("TOM FINCH")).status is status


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
    ("ending", "expected"),
    [
        (" (deceased).", Status.NEEDS_REVIEW),
        (", who died last spring.", Status.NEEDS_REVIEW),
        (". He passed away in 2023.", Status.NEEDS_REVIEW),
        (" and is being sold.", Status.NEEDS_REVIEW),
        (". It is all arable. The farm is now on the market.", Status.NEEDS_REVIEW),
        (". His father, who died in 1998, left it to him.", Status.PASS),
        (". If the land is sold, the buyer takes on the project.", Status.PASS),
        (". Credits are being sold to a bank.", Status.PASS),
        (". No part of the farm is for sale.", Status.PASS),
    ],
)
def test_land_that_is_changing_hands_goes_to_a_person(ending, expected):
    plan = f"# Ownership\nThe land is owned by Tom Finch{ending}"
    assert finding_for(TENURE, plan, held_by("THOMAS FINCH")).status is expected
