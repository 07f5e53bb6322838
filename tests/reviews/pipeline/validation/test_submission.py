"""Checks of the submission as a whole."""

import pytest

from checklists.spec.kinds import DocumentKind
from documents.reading.model import HiddenText
from reviews.pipeline.findings import Status
from reviews.pipeline.validation import check_submission
from tests.reviews.pipeline.drafting import DAMAGED, document, facts_of, title

FILLER = " ".join(f"word{number}" for number in range(300))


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
    assert {found.status for found in check_submission([DAMAGED])} == {Status.NOT_CHECKED}
    assert "Scan.pdf (It is damaged)" in check("unread_pages", DAMAGED, "Text").message


def test_a_submission_without_a_plan_is_told_so():
    invoice = facts_of(document("Invoice", DocumentKind.OTHER))
    assert check("project_plan", invoice).status is Status.WARNING
