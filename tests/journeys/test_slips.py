"""What hands do by accident: a double click, a reload, the Back button."""

import pytest
from playwright.sync_api import expect

from checklists.services import versions
from reviews.models import Review
from tests import factories

pytestmark = pytest.mark.journey


@pytest.fixture
def review(page, sign_in, reviewer):
    sign_in(page, reviewer)
    return factories.reviewed(reviewer)


def test_a_double_click_does_not_also_approve_the_next_row(page, review):
    page.goto(f"{review.get_absolute_url()}?row=BUFFER")
    page.locator("#approve").click()
    expect(page.get_by_text("1 of 4 decided")).to_be_visible()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.locator("#open-submission").click()
    expect(page.get_by_text("The submission as a whole")).to_be_visible()
    page.reload()
    assert review.decisions.count() == 1


def test_a_form_is_not_sent_again_while_its_answer_is_awaited(page, review):
    def answer_nothing(route):
        route.fetch(max_redirects=0)
        route.fulfill(status=204)

    page.goto("/reviews/new/")
    page.route("**/reviews/new/", answer_nothing)
    with page.expect_response("**/reviews/new/"):
        page.get_by_label("Project name").press("Enter")
    page.get_by_label("Project name").press("Enter")
    page.goto("/")
    assert Review.objects.count() == 2


def test_a_request_outlasts_a_look_elsewhere_a_reload_and_a_stray_click(page, review, scan):
    page.goto(f"{review.get_absolute_url()}requests/new/")
    page.get_by_label("BUFFER").first.check()
    page.get_by_label("Question on BUFFER").fill("Which pool?")
    page.get_by_role("link", name="Findings").click()
    page.go_back()
    page.get_by_role("button", name="Send the request").click()
    page.get_by_role("button", name="Make a new link").click()
    page.get_by_role("dialog").get_by_role("button", name="Make a new link").click()
    page.wait_for_load_state()
    page.reload()
    expect(page.get_by_text("Which pool?")).to_be_visible()
    expect(page.get_by_label("The proponent's link")).to_have_count(0)

    page.get_by_role("button", name="Revoke").click()
    scan(page)
    page.get_by_role("button", name="Cancel").click()
    assert review.requests.get().is_open
    page.get_by_role("button", name="Revoke").click()
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("Revoked", exact=True)).to_be_visible()


def test_a_requirement_is_removed_only_once_that_is_confirmed(page, sign_in, admin):
    draft = versions.copy_to_draft(version=factories.version(), actor=admin)
    sign_in(page, admin).goto(draft.get_absolute_url())
    page.get_by_role("link", name="NEIGHBOURS").click()
    page.get_by_role("button", name="Remove").dblclick()
    assert draft.requirements.count() == 4
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Removed NEIGHBOURS")).to_be_visible()
