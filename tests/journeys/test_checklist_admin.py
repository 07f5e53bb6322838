import pytest
from playwright.sync_api import expect

from checklists.selectors import current_version
from tests import factories

pytestmark = pytest.mark.journey

WOODLAND_PLAN = b"""# Project Plan

Project name: Invented Wood

## 1 Planting

Oak and birch will be planted on 40 ha in rows 3 m apart.

Planting density: 900 stems per hectare
"""

SPANISH_PLAN = """# Plan del proyecto

Nombre del proyecto: Monte Inventado

## 1 Plantación

Se plantarán encinas y quejigos en 40 hectáreas, en hileras separadas 3 metros entre sí.

## 2 Protección frente a los ciervos

Toda la parcela quedará rodeada por una valla de 120 cm de altura, que se revisará cada primavera.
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
    expect(outcome).to_contain_text("The planting density is 900 stems per hectare;")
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


def test_an_admins_own_unit_is_found_in_a_spanish_plan_that_uses_another(
    real_models, page, sign_in, scan, admin
):
    sign_in(page, admin).goto("/admin/")
    click(page, "New checklist")
    fill(page, {"Name": "Deer fencing", "Checklist id": "fencing"})
    click(page, "Start a draft")
    click(page, "Define a field")
    fill(page, {"Name": "Fence height", "Unit": "feet", "Description": "How tall the fence is"})
    page.get_by_label("Type", exact=True).select_option("Number")
    click(page, "Save")
    expect(page.get_by_text("Understood as foot.")).to_be_visible()

    click(page, "Add a requirement")
    fill(page, {"Requirement id": "F-1", "Requirement": "The deer fence is at least 6 feet high."})
    page.get_by_label("Type", exact=True).select_option("A value is stated")
    page.get_by_label("Fence height").check()
    click(page, "Save")
    expect(page.get_by_text("must be at least 6 feet, or there is a warning.")).to_be_visible()
    page.get_by_role("button", name="Adopt as a rule").click()
    expect(page.get_by_role("link", name="must be at least 6 feet.")).to_be_visible()

    click(page, "Deer fencing 1 (draft)")
    click(page, "Add a requirement")
    words = "The plan names the tree species and says how deer are kept out."
    fill(page, {"Requirement id": "F-2", "Requirement": words})
    click(page, "Save")
    click(page, "Confirm these parts")
    fill(page, {"Parts": "The tree species are named.\nThe young trees are watered in summer."})
    click(page, "Save")
    click(page, "Compare and publish")
    click(page, "Publish")
    expect(page.get_by_text("published by admin")).to_be_visible()

    for height, status, feet in [("200 cm", "pass", 6.56), ("120 cm", "fail", 3.94)]:
        files = {"plan.md": SPANISH_PLAN.replace("120 cm", height).encode()}
        review = factories.reviewed(admin, files=files, checklist=current_version("fencing"))
        finding = review.rows.get(code="F-1").finding.record
        assert finding.status == status, finding.message
        assert finding.values["fence_height"][0].value.value == pytest.approx(feet, abs=0.01)

    page.goto(f"{review.get_absolute_url()}?row=F-1")
    expect(page.get_by_role("region", name="Finding")).to_contain_text(
        "at least 6 feet is required"
    )
    expect(page.get_by_role("region", name="Evidence")).to_contain_text("120 cm de altura")

    page.goto(f"{review.get_absolute_url()}?row=F-2")
    watering = page.get_by_role("list", name="Parts").get_by_role("listitem").last
    expect(watering).to_contain_text("Not found")
    watering.get_by_text("Change").click()
    scan(page)
    click(page, "Absent")
    expect(watering).to_contain_text("admin marked it absent.")
    expect(page.get_by_role("region", name="Finding")).to_contain_text("Fail")
