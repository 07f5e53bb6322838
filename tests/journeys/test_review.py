"""A reviewer, a proponent and an approver take one submission from upload to its exports."""

import re

import pytest
from playwright.sync_api import expect

from reviews.models import Review
from tests import factories

pytestmark = pytest.mark.journey

EXPORTS = {
    "Word report": b"PK",
    "PDF report": b"%PDF",
    "Markdown report": b"",
    "JSON report": b"{",
    "Checklist spreadsheet": b"PK",
    "Archive with originals and trail": b"PK",
}


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()


def open_row(page, code):
    page.locator("#row-list").get_by_role("link", name=code).click()
    expect(page.locator("#row .eyebrow").first).to_contain_text(code)


def test_from_upload_to_exports(new_page, sign_in, scan, worker, reviewer, approver, tmp_path):
    factories.version()
    page = new_page()
    upload_a_folder(page, scan, tmp_path)
    read_the_findings(page, scan)
    link = ask_the_proponent(page, scan)
    answer(new_page(), scan, link)
    decide_the_second_round(page, scan)

    second_person = sign_in(new_page(), approver)
    second_person.emulate_media(color_scheme="dark")
    approve(second_person, scan)
    export(second_person)

    review = Review.objects.get()
    assert (review.state, review.approver, review.rounds.count()) == ("approved", approver, 2)


def upload_a_folder(page, scan, tmp_path):
    folder = tmp_path / "Meadow"
    (folder / "Titles").mkdir(parents=True)
    (folder / "plan.md").write_bytes(factories.plan(buffer="15%"))
    (folder / "Titles" / "title.md").write_bytes(factories.title())
    (folder / "Thumbs.db").write_bytes(b"clutter")

    page.goto("/")
    page.get_by_label("Username or email").fill("reviewer")
    page.get_by_label("Password").fill("correct horse")
    press(page, "Sign in")
    expect(page.get_by_text("No reviews yet")).to_be_visible()
    scan(page)
    follow(page, "New review")
    scan(page)
    press(page, "Continue to the files")
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.locator("#files tbody th")).to_have_count(2)
    expect(page.get_by_role("link", name="Titles/title.md", exact=True)).to_be_visible()
    expect(page.locator(".arrivals li", has_text="Thumbs.db")).to_contain_text("Ignored")
    scan(page)
    press(page, "Run the review")


def read_the_findings(page, scan):
    expect(page.locator(".finding")).to_contain_text("15%")
    expect(page.get_by_role("heading", level=1)).to_have_text("Invented Meadow")
    expect(page.locator(".passage blockquote").first).to_contain_text("will put 15%")
    expect(page.locator("#stage .marked", has_text="15%")).to_be_in_viewport()
    scan(page)
    page.keyboard.press("x")
    expect(page.locator("#row-list a", has_text="BUFFER")).to_contain_text("Not approved")
    open_row(page, "NEIGHBOURS")
    page.keyboard.press("a")
    expect(page.get_by_text("2 of 4 decided")).to_be_visible()


def ask_the_proponent(page, scan):
    follow(page, "Requests")
    follow(page, "Draft a request")
    expect(page.get_by_label("Question on BUFFER")).to_have_value(re.compile("15%"))
    scan(page)
    press(page, "Send the request")
    link = page.get_by_label("The proponent's link").input_value()
    scan(page)
    return link[link.index("/respond/") :]


def answer(page, scan, link):
    page.goto(link)
    expect(page.locator("main")).not_to_contain_text("NEIGHBOURS")
    page.get_by_label("Your answer on BUFFER").fill("That was a slip. It is 20%.")
    page.reload()  # The reviewer must still get the answer that was typed.
    mended = {"name": "plan.md", "mimeType": "text/markdown", "buffer": factories.plan()}
    page.get_by_label("Choose files").set_input_files(mended)
    expect(page.get_by_label("plan.md Replaces").locator(":checked")).to_have_text("plan.md")
    scan(page)
    press(page, "Send the answer")
    expect(page.get_by_text("Your answer has arrived")).to_be_visible()
    scan(page)


def decide_the_second_round(page, scan):
    page.goto("/notifications/")
    scan(page)
    follow(page, "has replied")
    expect(page.locator("#row-list a", has_text="BUFFER")).to_contain_text("Stale decision")
    expect(page.locator("#row-list a", has_text="NEIGHBOURS")).to_contain_text("Approved")
    follow(page, "Rounds")
    expect(page.locator("main li", has_text="BUFFER")).to_contain_text("Decision is stale")
    scan(page)
    follow(page, "Findings")
    expect(page.get_by_text("That was a slip.")).to_be_visible()
    for decided in (2, 3, 4):
        page.keyboard.press("a")
        expect(page.get_by_text(f"{decided} of 4 decided")).to_be_visible()
    follow(page, "Submit for approval")
    scan(page)
    press(page, "Submit for approval")
    expect(page.locator(".review-head")).to_contain_text("Awaiting approval")


def approve(page, scan):
    page.goto("/")
    scan(page)
    follow(page, "Invented Meadow")
    expect(page.get_by_text("The submission as a whole")).to_be_visible()
    scan(page)
    open_row(page, "TENURE")
    scan(page)
    page.get_by_text("Next step").click()
    page.get_by_role("link", name="Approve", exact=True).click()
    press(page, "Approve")
    expect(page.locator(".review-head .badge")).to_have_text("Approved")
    for name in ("Mapping", "Details", "Audit trail", "Files", "title.md", "Open"):
        follow(page, name)
        scan(page)


def export(page):
    page.get_by_text("Export", exact=True).click()
    for name, signature in EXPORTS.items():
        with page.expect_download() as download:
            follow(page, name)
        content = download.value.path().read_bytes()
        assert content.startswith(signature)
        assert len(content) > 500
