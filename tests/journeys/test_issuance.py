import pytest
from django.urls import reverse
from playwright.sync_api import expect

from checklists.services.versions import copy_to_draft
from tests import factories, issuances
from tests.issuances import FIRST, report
from tests.journeys.test_checklist_admin import click, fill

pytestmark = pytest.mark.journey


def test_a_project_goes_from_its_registration_through_two_issuances(
    new_page, sign_in, scan, worker, reviewer, approver
):
    registration = factories.approved(reviewer, approver)
    issuances.version()
    page, approving = sign_in(new_page(), reviewer), sign_in(new_page(), approver)

    def start_next(files):
        page.goto(registration.get_absolute_url())
        click(page, "Project")
        click(page, "Start the next review")
        page.get_by_label("Choose files").set_input_files(
            [{"name": name, "mimeType": "text/plain", "buffer": files[name]} for name in files]
        )
        expect(page.get_by_role("link", name=[*files][-1], exact=True)).to_be_visible()
        review = registration.project.reviews.first()
        factories.run(review)
        page.goto(f"{review.get_absolute_url()}?row=GAIN")
        return review

    def approve(review, credits):
        issuances.submit(review, reviewer)
        approving.goto(f"{review.get_absolute_url()}moves/approve/")
        expect(approving.get_by_text(f"The report claims {credits} credits")).to_be_visible()
        fill(approving, {"Credits approved": str(credits)})
        click(approving, "Approve")
        expect(approving.get_by_text("is now approved")).to_be_visible()

    first = start_next(FIRST)
    working = page.get_by_role("region", name="Working")
    working.get_by_role("row", name="Opening baseline").get_by_role("link").click()
    expect(page.locator("#viewer .marked").filter(has_text="1000")).to_be_visible()
    scan(page)
    approve(first, 100)

    second = start_next({"report.md": report(2024, 1200, gain=80)})
    expect(working).to_contain_text("Approved for 2023")
    approve(second, 60)

    click(page, "Project")
    expect(page.get_by_role("row", name="2023")).to_contain_text("1,120 t")
    expect(page.get_by_role("row", name="Credits approved in all")).to_contain_text("160")
    expect(page.get_by_role("row", name="Credits to issue")).to_contain_text("45")
    scan(page)
    exported = page.request.get(f"{second.get_absolute_url()}report.md").text()
    assert exported.startswith("# Credit issuance review of Invented Meadow")
    assert "opening baseline: 1,120 t (Approved for 2023)" in exported


def test_an_admin_adds_a_formula_and_a_column_rule_and_tries_them(
    page, sign_in, scan, worker, admin, reviewer
):
    plots = b"Plot,Standing stock (kg)\nNorth,500000\nSouth,610000\nTotal,1110000\n"
    checklist = issuances.version()
    files = {"2022/report.md": FIRST["baseline.md"], "2023/report.md": FIRST["monitoring.md"]}
    factories.reviewed(reviewer, files=files | {"2023/plots.csv": plots}, checklist=checklist)
    draft = copy_to_draft(version=checklist, actor=admin)
    gain = draft.requirements.get(code="GAIN")
    sign_in(page, admin).goto(reverse("admin:edit_requirement", args=[gain.pk]))

    click(page, "Formula")
    fill(page, {"Formula": "gain <= 5 * emisions"})
    click(page, "Save")
    expect(page.get_by_text("At character 13")).to_contain_text("the nearest is emissions")
    scan(page)
    fill(page, {"Formula": "gain <= 5 * emissions"})
    click(page, "Save")
    click(page, "Column")
    fill(page, {"Formula": "stock = sum([stock])", "Key": "plot"})
    click(page, "Save")
    expect(page.get_by_text("the stock must equal the sum of stock")).to_be_visible()

    page.goto(draft.get_absolute_url())
    click(page, "Try on a submission")
    click(page, "Try on Invented Meadow")
    outcome = page.get_by_role("row", name="GAIN")
    expect(outcome).to_contain_text("5 × 20 = 100 t")
    expect(outcome).to_contain_text("1,110 t, a difference of 10")
