"""What the carbon pack makes of figures and of papers of tenure."""

import pytest

from checklists.spec.kinds import DocumentKind
from tests.reviews.pipeline.drafting import (
    TENURE,
    checklist_of,
    document,
    finding_for,
    held_by,
    values_in,
)

OWNED = "# Ownership\nThe land is [[owned]] by [[Tom Finch]]."
LEASED = "Project plan\n# Ownership\nThe land is [[leased]] to [[Tom Finch]].\n"
CREDITING = "# Crediting period\n[[01/01/2022 to 31/12/2031@crediting period]]."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The buffer is [[16%]]: [[9%]] to the term pool and [[7%]] to the risk pool.", [16]),
        ("The buffer has two pools, of [[10%]] and of [[5%]].", [15]),
        ("The buffer is [[20%]] and then [[15%]].", [20, 15]),
        ("The buffer is [[20%]], and [[80%]] is issued.", [20]),
    ],
)
def test_a_buffers_parts_count_as_their_sum_and_never_alone(answer, expected):
    plan = document(f"# Buffer pool\n{answer}", shows={"two separate": "two pools"})
    assert values_in(plan, "buffer_pool_percentage") == expected


def test_a_share_that_is_too_large_for_a_buffer_does_not_pass():
    checklist = checklist_of({"kind": "range", "field": "buffer_pool_percentage", "minimum": 20})
    finding = finding_for(checklist, "# Buffer pool\nThe farmer is issued [[90%]].")
    assert (finding.status, "what the project keeps" in finding.message) == ("needs_review", True)


@pytest.mark.parametrize(("change", "fall"), [("14%", 14), ("-14%", 14), ("+14%", -14)])
def test_a_change_in_yield_is_read_as_a_fall(change, fall):
    assert values_in(f"Leakage | [[{change}]]", "leakage_percentage") == [fall]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It runs from [[1 May 2023 to 30 April 2033@period]].", ["2023-05-01"]),
        ("It is [[ten years@period]] from [[1 May 2024@first day]].", ["2024-05-01"]),
        ("It is [[ten years@period]] from the start.", ["2022-05-09"]),
        ("It is [[ten years@period]].", []),
    ],
)
def test_the_first_day_of_crediting_can_be_implied(text, expected):
    text = f"The project start date is [[9 May 2022@start]].\n# Crediting period\n{text}"
    plan = document(text, shows={"begins on the project start": "from the start"})
    assert values_in(plan, "crediting_start_date") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Project ID | 5533", ["5533"]),
        ("Registered as VCS 1234, and before that as GS5678.", ["VCS 1234", "GS5678"]),
        ("Project ID: 2023", []),
        ("Under VCS 2007.1, title AB123456, EPSG:4326, ISO 14064-2.", []),
    ],
)
def test_project_ids_are_read_in_the_registries_forms(text, expected):
    assert values_in(text, "project_id") == expected


@pytest.mark.parametrize(
    ("sequel", "status", "words"),
    [
        ("It is all arable. He passed away in 2023.", "needs_review", "have died"),
        ("It is now on the market.", "needs_review", "changing hands"),
        ("He only farms it.", "needs_review", "not to own"),
        ("It is all arable.", "pass", "on every title"),
        ("\n# History\nThe founder passed away in 1900.", "pass", "on every title"),
    ],
)
def test_an_owner_who_may_no_longer_hold_the_land_goes_to_a_person(sequel, status, words):
    admissions = {"is dead": "passed away", "for sale": "market", "does not own": "only farms"}
    plan = document(f"{OWNED} {sequel}", shows=admissions)
    finding = finding_for(TENURE, plan, held_by("THOMAS FINCH"))
    assert (finding.status, words in finding.message) == (status, True)


def test_any_of_two_owners_may_be_the_one_who_has_died():
    text = "# Ownership\nThe land is owned by [[Ada Finch]] and the late [[Tom Finch]]."
    plan = document(text, shows={"Tom Finch is dead": "the late"})
    assert finding_for(TENURE, plan, held_by("THOMAS FINCH")).status == "needs_review"


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("Signed: T. Finch", "pass"),
        ("Signed: ________", "needs_review"),
        ("DRAFT", "needs_review"),
        ("Signed: [to follow]", "needs_review"),
        ("I no longer own the lower land.", "needs_review"),
    ],
)
def test_an_attestation_must_be_signed_and_in_force(ending, status):
    paper = document(
        f"Attestation of land ownership\n[[I, Tom Finch]], confirm that I own it.\n{ending}",
        DocumentKind.LAND_TITLE,
        shows={"no longer": "no longer"},
        puts_off={"is signed": "to follow"},
    )
    assert finding_for(TENURE, OWNED, paper).status == status


def lease(term):
    text = f"Tenancy agreement\nTenure type: [[lease]]\nTenant: [[Tom Finch@tenant]]\n{term}"
    return document(text, DocumentKind.LAND_TITLE)


@pytest.mark.parametrize(
    ("term", "ends"),
    [
        ("It is for [[21 years]] from [[29 September 2003]].", "28 September 2024"),
        ("It is for [[five years]] from [[29 February 2020@start]].", "28 February 2025"),
        ("It runs from [[1 May 2020 to 30 April 2030]].", "30 April 2030"),
        ("It expires on [[30 December 2031@end]].", "30 December 2031"),
        ("Commencement: [[1 May 2021@start]]\nTerm: [[3 years]]", "30 April 2024"),
        ("It is for [[ten years]] from [[1 January 2022@start]].", None),
        ("It is for [[999 years]] from [[25 March 1920@start]].", None),
        ("It ends on [[1 May 2025@end]].\nIt is extended until [[1 May 2040@end]].", None),
    ],
)
def test_a_lease_must_last_as_long_as_crediting(term, ends):
    finding = finding_for(TENURE, LEASED + CREDITING, lease(term))
    assert finding.status == ("warning" if ends else "pass")
    assert not ends or f"ends on {ends}, and crediting on 31 December 2031" in finding.message


@pytest.mark.parametrize(
    ("plan", "term"),
    [
        (LEASED + CREDITING, "It runs from year to year."),
        (LEASED, "It ends on [[1 May 2040@end]]."),
    ],
)
def test_a_lease_that_cannot_be_compared_with_crediting_goes_to_a_person(plan, term):
    finding = finding_for(TENURE, plan, lease(term))
    assert (finding.status, "lasts as long" in finding.message) == ("needs_review", True)


def test_the_leases_in_a_freehold_title_are_other_peoples():
    register = held_by("TOM FINCH", notes="The Freehold land is let until [[1 May 2025@end]].")
    assert finding_for(TENURE, f"Project plan\n{OWNED}\n{CREDITING}", register).status == "pass"
