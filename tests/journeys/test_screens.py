"""The workspace and the managers' forms on small screens, by finger, and over a slow link."""

import pytest
from playwright.sync_api import expect

from reviews.models import Review
from reviews.views.lists import PAGE_SIZE
from tests import factories as make
from tests.journeys.test_workspace import word

pytestmark = pytest.mark.journey

PLAN = "4997 Invented Meadow Soil Organic Carbon Project, public copy of the plan for 2022.md"


@pytest.fixture
def review(reviewer, transactional_db):
    return make.reviewed(reviewer, files={PLAN: make.plan("15%"), "title.md": make.title()})


def test_a_laptop_tells_long_names_apart_and_opens_a_values_page(
    new_page, sign_in, reviewer, transactional_db
):
    folder, endings = "Land Registry/Titles of the home farm", ("XX100200.md", "XX300400.md")
    files = {
        f"{folder}/Official Copy (Register) of the freehold of Invented Meadow - {ending}": (
            make.title().replace(b"XX100200", ending[:-3].encode())
        )
        for ending in endings
    }
    review = make.reviewed(reviewer, files=files | {PLAN: make.plan("15%")})
    page = sign_in(new_page(viewport={"width": 1366, "height": 768}), reviewer)
    for address, heading in (("mapping/", "thead th"), ("?row=TENURE", ".source")):
        page.goto(review.get_absolute_url() + address)
        for ending in endings:
            shown = page.locator(heading).get_by_text(ending).first
            shown.scroll_into_view_if_needed()
            expect(shown).to_be_in_viewport(ratio=0.99)
            assert shown.evaluate("name => name.scrollWidth <= name.clientWidth")

    page.goto(f"{review.get_absolute_url()}?row=BUFFER")
    page.get_by_label("File", exact=True).select_option(
        label="Official Copy (… Invented Meadow - XX300400.md"
    )
    expect(page.locator("#stage")).to_contain_text("XX300400")
    page.locator(".value summary strong").first.click()
    expect(page.locator("#stage .marked", has_text="15%")).to_be_in_viewport()


def test_a_tablet_shows_a_tapped_quote_and_a_finger_selects_words(
    new_page, sign_in, reviewer, review
):
    page = new_page(viewport={"width": 768, "height": 1024}, has_touch=True)
    sign_in(page, reviewer).goto(f"{review.get_absolute_url()}?row=BUFFER")
    expect(page.locator(".source").get_by_text("2022.md").first).to_be_in_viewport(ratio=1)
    for target in (".passage blockquote", ".value summary strong"):
        page.get_by_label("File", exact=True).select_option(label="title.md")
        expect(page.locator("#stage")).to_contain_text("PROPRIETOR")
        page.locator(target).first.tap()
        expect(page.locator("#stage .marked", has_text="15%")).to_be_in_viewport()
    word(page, "All").tap()
    word(page, "neighbours").tap()
    expect(page.locator("#selection output")).to_have_text("All six neighbours")
    page.get_by_role("button", name="Add as evidence").tap()
    expect(page.locator(".passage", has_text="selected these words")).to_contain_text("All six")


def test_a_comment_typed_ahead_of_a_slow_link_goes_whole_to_the_row_that_comes(
    page, sign_in, reviewer, review
):
    sign_in(page, reviewer).goto(f"{review.get_absolute_url()}?row=BUFFER")
    comment, held = page.get_by_role("textbox", name="Comment"), []
    page.route("**/reviews/**", lambda route: held.append(route))

    def press_and_type_ahead(key, arrives):
        with page.expect_request("**/reviews/**"):
            page.keyboard.press(key)
        page.keyboard.type("cAsk ")
        held.pop().continue_()
        expect(page.locator("#row .eyebrow").first).to_contain_text(arrives)
        page.keyboard.type("the farm")
        page.keyboard.press("Escape")

    press_and_type_ahead("j", "MONITORING")
    expect(comment).to_have_value("Ask the farm")
    press_and_type_ahead("x", "TENURE")
    expect(comment).to_have_value("Ask the farm")
    assert review.decisions.get().comment == "Ask the farm"
    page.unroute_all()
    page.locator("#row-list a", has_text="BUFFER").click()
    expect(page.locator("#row .eyebrow").first).to_contain_text("BUFFER")
    expect(comment).to_have_value("")


def test_assigning_keeps_unsaved_details_and_spares_an_unticked_review(
    page, sign_in, manager, reviewer
):
    checklist = make.version()
    *_, review = (make.opened(files={}, checklist=checklist) for _ in range(PAGE_SIZE + 2))
    sign_in(page, manager).goto(f"{review.get_absolute_url()}details/")
    page.get_by_label("Location").fill("Invented Vale")
    page.get_by_label("Due date").fill("2030-01-15")
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_text("The assignment is saved.")).to_be_visible()
    expect(page.get_by_label("Location")).to_have_value("Invented Vale")
    page.get_by_role("button", name="Save the details").click()
    expect(page.get_by_text("details are saved.")).to_be_visible()
    assert Review.objects.get(project__location="Invented Vale") == review

    page.goto("/")
    page.get_by_label("Tick all on this page").check()
    page.get_by_label(f"All {PAGE_SIZE + 2} in this list").check()
    page.locator(f"[name=reviews][value='{review.pk}']").uncheck()
    expect(page.get_by_text(f"{PAGE_SIZE + 1} ticked: all but 1")).to_be_visible()
    page.get_by_label("Reviewer", exact=True).select_option(label="reviewer")
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_text(f"Assigned {PAGE_SIZE + 1} reviews.")).to_be_visible()
    assert Review.objects.get(reviewer=None) == review
