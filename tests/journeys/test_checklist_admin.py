import pytest
from playwright.sync_api import expect

from checklists.selectors import current_version
from tests import factories

pytestmark = pytest.mark.journey

WOODLAND_PLAN = b"""# Project Plan

Project name: Invented Wood

## 1 Planting

Oak and birch will be planted on 40 ha in rows 3 m apart.
The planting density is 900 stems per hectare.
"""


def click(page, name):
    page.get_by_role("link", name=name, exact=True).or_(
        page.get_by_role("button", name=name, exact=True)
    ).click()


def fill(page, answers):
    for label, answer in answers.items():
        page.get_by_label(label, exact=True).fill(answer)


def test_an_admin_makes_tries_and_publishes_a_checklist_for_another_standard(
    page, sign_in, scan, worker, admin, reviewer
):
    factories.reviewed(reviewer, files={"plan.md": WOODLAND_PLAN}, name="Invented Wood")
    sign_in(page, admin).goto("/admin/")
    scan(page)
    click(page, "New checklist")
    fill(page, {"Name": "Woodland creation", "Checklist id": "woodland"})
    click(page, "Start a draft")

    click(page, "Define a field")
    fill(page, {"Name": "Planting density", "Unit": "stems per hectare"})
    fill(page, {"Description": "How closely the trees are planted"})
    page.get_by_label("Type", exact=True).select_option("Number")
    click(page, "Save")

    click(page, "Add a requirement")
    fill(page, {"Requirement id": "W-1", "Requirement": "Trees are planted densely enough."})
    page.get_by_label("Type", exact=True).select_option("A value is stated")
    page.get_by_label("Planting density").check()
    click(page, "Save")
    scan(page)
    click(page, "Range")
    fill(page, {"Minimum": "1100", "Maximum": "100"})
    click(page, "Save")
    expect(page.get_by_text("The minimum is above the maximum")).to_be_visible()
    scan(page)
    fill(page, {"Maximum": ""})
    click(page, "Save")

    click(page, "Woodland creation 1 (draft)")
    scan(page)
    click(page, "Try on a submission")
    click(page, "Try on Invented Wood")
    outcome = page.get_by_role("row", name="W-1")
    expect(outcome).to_contain_text("Fail")
    expect(outcome).to_contain_text("The planting density is 900 stems per hectare.")
    scan(page)

    click(page, "Compare and publish")
    click(page, "Publish")
    expect(page.get_by_text("published by admin")).to_be_visible()
    expect(page.get_by_role("link", name="Add a requirement")).to_have_count(0)

    dense = WOODLAND_PLAN.replace(b"900", b"1,600")
    for plan, status, density in [(WOODLAND_PLAN, "fail", 900), (dense, "pass", 1600)]:
        woodland = current_version("woodland")
        review = factories.reviewed(reviewer, files={"plan.md": plan}, checklist=woodland)
        finding = review.rows.get().finding.record
        assert finding.status == status
        assert finding.values["planting_density"][0].value.value == density
