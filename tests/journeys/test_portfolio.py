from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from checklists.services import resolve_checklist
from reviews.models import Decision, Review
from tests import factories as make
from tests import farms, portfolio

pytestmark = pytest.mark.journey


def test_a_manager_finds_overdue_work_and_gives_it_to_someone_else(
    page, new_page, sign_in, scan, manager
):
    sign_in(page, manager).goto("/portfolio/")
    expect(page.get_by_role("heading", name="No reviews to count yet")).to_be_visible()
    scan(page)

    away, free, today = make.user("away"), make.user("free"), timezone.localdate()
    portfolio.seed(make.version(), 20, batch_size=2)
    Review.objects.update(due_date=None)
    for name, days in (("Late Meadow", -9), ("Late Orchard", -1), ("Timely Farm", 5)):
        review = make.opened(away, files={}, name=name)
        Review.objects.filter(pk=review.pk).update(due_date=today + timedelta(days=days))
    page.reload()
    expect(page.get_by_role("link", name="2 Overdue", exact=True)).to_be_visible()
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        scan(page)

    page.get_by_role("link", name="2 overdue with away").click()
    expect(page.get_by_role("rowheader")).to_have_text(["Late Meadow", "Late Orchard"])
    page.get_by_label("Tick all on this page").check()
    expect(page.get_by_text("2 ticked")).to_be_visible()
    scan(page)
    page.get_by_label("Reviewer", exact=True).select_option(label="free")
    page.get_by_label("Due date").fill(str(today + timedelta(days=7)))
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_text("Assigned 2 reviews.")).to_be_visible()
    expect(page.get_by_role("heading", name="No review fits")).to_be_visible()

    page.get_by_role("link", name="Portfolio").click()
    expect(page.get_by_role("link", name="0 Overdue", exact=True)).to_be_visible()
    theirs = sign_in(new_page(), free)
    theirs.goto("/")
    expect(theirs.get_by_role("rowheader")).to_have_text(["Late Orchard", "Late Meadow"])
    scan(theirs)


def test_a_reviewer_imports_farms_looks_into_a_clash_and_confirms_the_rest(
    page, sign_in, scan, reviewer, worker, tmp_path
):
    resolve_checklist(name_or_path=None, actor=None)
    three = [farms.Farm(1), farms.Farm(2, farms.Defect.SAME_TITLE), farms.Farm(3)]
    folder = farms.write(tmp_path / "vale", farms.files_of(three))
    forgotten = (folder / "Farm 3").rename(tmp_path / "Farm 3")

    sign_in(page, reviewer).goto("/batches/")
    page.get_by_role("link", name="Import a batch").click()
    page.get_by_label("Name").fill("Invented Vale")
    page.get_by_role("button", name="Continue to the folders").click()
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.get_by_role("heading", name="2 folders, and 1 file beside them")).to_be_visible()
    page.get_by_label("Choose a folder").set_input_files(forgotten)
    expect(page.get_by_role("heading", name="3 folders, and 1 file beside them")).to_be_visible()
    scan(page)
    page.get_by_label("Farms that share one plan").check()
    page.get_by_role("button", name="Open and run the reviews").click()

    confirm = page.get_by_role("button", name="Confirm 10 clean cells")
    expect(confirm).to_be_visible()
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        scan(page)
    page.get_by_role("link", name="Clash: Farm 1").click()
    expect(page.get_by_text("Farm 2 also claims title XX100001.")).to_be_visible()
    expect(page.get_by_role("blockquote").filter(has_text="PROPRIETOR: EDWIN")).to_be_visible()
    page.get_by_role("link", name="Batch", exact=True).click()
    confirm.click()
    expect(page.get_by_text("Cells: 2 flagged, 0 clean, 10 decided")).to_be_visible()
    assert Decision.objects.count() == 10
