"""An issue from raising to closing, by e-mail to the proponent and into the sealed report."""

import re

import pytest
from playwright.sync_api import expect

from tests import factories as make
from tests.mail_server import receiving_mail
from tests.reports import found_in

pytestmark = pytest.mark.journey

RAISED = "Raise the buffer to a fifth."
ANSWER = "The board has agreed to it."
CLOSING = "The minutes confirm it."
SUMMARY = "One fault was found, and mended."


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()


def test_an_issue_from_raising_to_the_sealed_report(
    new_page, sign_in, scan, reviewer, approver, settings
):
    files = {"plan.md": make.plan("15%"), "title.md": make.title()}
    review = make.reviewed(reviewer, approver, files=files, proponent_email="farm@example.org")
    page = sign_in(new_page(), reviewer)
    page.goto(f"{review.get_absolute_url()}?row=BUFFER")
    follow(page, "Raise an issue")
    page.locator("select[name=kind]").select_option("corrective_action")
    page.locator("textarea[name=text]").fill(RAISED)
    page.get_by_label("will put 15%").first.check()
    scan(page)
    press(page, "Raise it")
    expect(page.locator(".passage")).to_contain_text("will put 15%")
    follow(page, "Ask the proponent")
    with receiving_mail(settings) as mailbox:
        press(page, "Send the request")
        expect(page.get_by_text("Sent to farm@example.org")).to_be_visible()

    proponent = new_page()
    proponent.goto(re.search(r"/respond/\S+", mailbox.messages[0].get_content())[0])
    expect(proponent.get_by_text(RAISED)).to_be_visible()
    proponent.get_by_label("Your answer on BUFFER").fill(ANSWER)
    press(proponent, "Send the answer")
    expect(proponent.get_by_text("Your answer has arrived")).to_be_visible()

    follow(page, "Issues")
    expect(page.locator(".issue-log tbody tr")).to_contain_text(["Answered"])
    scan(page)
    follow(page, "CAR-1")
    page.locator("textarea[name=text]").fill(CLOSING)
    scan(page)
    press(page, "Close as resolved")
    expect(page.locator("main .badge").first).to_have_text("Closed")
    for row in review.rows.all():
        make.decide(review, reviewer, row.code)
    follow(page, "Report")
    summary = page.get_by_role("textbox", name="Summary")
    expect(summary).to_have_value(re.compile("1 corrective action. None is still open"))
    summary.fill(SUMMARY)
    scan(page)
    press(page, "Save")
    page.get_by_text("Next step").click()
    follow(page, "Submit for approval")
    press(page, "Submit for approval")

    page = sign_in(new_page(), approver)
    page.goto(f"{review.get_absolute_url()}moves/approve/")
    expect(page.get_by_text(SUMMARY)).to_be_visible()
    press(page, "Approve")
    follow(page, "Report")
    page.get_by_role("radio", name="With the annex").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="PDF").click()
    sealed = ["Approved by approver", "CAR-1 Corrective action", RAISED, ANSWER, CLOSING, SUMMARY]
    sealed.append(review.approvals.get().snapshot_hash)
    assert found_in(download.value.path().read_bytes(), "pdf", sealed) == sealed
