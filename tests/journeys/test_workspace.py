"""The one screen of a review, used with a mouse and with keys."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from checklists.services import resolve_checklist
from reviews import sample
from reviews.models import Evidence
from reviews.services import runs
from tests import factories

pytestmark = pytest.mark.journey


@pytest.fixture
def review(reviewer, transactional_db):
    files = {"plan.md": factories.plan(buffer="15%"), "title.md": factories.title()}
    return factories.reviewed(reviewer, files=files)


@pytest.fixture
def open_row(page, sign_in, reviewer, review):
    sign_in(page, reviewer)
    return lambda code: page.goto(f"{review.get_absolute_url()}?row={code}")


def word(page, text):
    return page.locator("#stage").get_by_text(text, exact=True).first


def test_selected_words_become_evidence_by_mouse_and_by_keys(page, open_row, scan):
    open_row("MONITORING")
    word(page, "All").scroll_into_view_if_needed()
    word(page, "All").drag_to(word(page, "neighbours"))
    expect(page.locator("#selection output")).to_have_text("All six neighbours")
    for key in ("Shift+ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    scan(page)
    page.get_by_role("button", name="Add as evidence").click()

    added = page.locator(".passage", has_text="selected these words")
    expect(added.locator("blockquote")).to_have_text("All six neighbours were consulted")
    assert Evidence.objects.get(verdict="accepted").record.method == "reviewer"
    added.get_by_role("button", name="Remove").click()
    expect(added).to_have_count(0)


def test_typed_text_outlasts_a_refusal_another_action_and_another_row(page, open_row):
    open_row("BUFFER")
    comment = page.get_by_role("textbox", name="Comment")
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("needs a comment")
    expect(comment).to_be_focused()
    expect(page.locator(".passage [aria-current]")).to_contain_text("Buffer pool")
    page.keyboard.type("Just a misprint")

    page.locator(".value summary").first.click()
    value = page.get_by_label("Right buffer pool contribution")
    value.fill("a fifth or so")
    value.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("percentage")
    expect(value).to_have_value("a fifth or so")
    value.fill("20%")
    value.press("Enter")
    expect(page.locator(".finding")).to_contain_text("Pass")
    expect(comment).to_have_value("Just a misprint")

    for key, code, text in (("j", "MONITORING", ""), ("k", "BUFFER", "Just a misprint")):
        page.keyboard.press(key)
        expect(page.locator("#row .eyebrow").first).to_contain_text(code)
        expect(comment).to_have_value(text)
    page.get_by_role("button", name="Comment").click()
    expect(page.locator(".person")).to_contain_text("Just a misprint")
    expect(comment).to_have_value("")


def test_the_second_of_two_editors_is_told_and_keeps_their_text(page, open_row, review, admin):
    open_row("BUFFER")
    page.get_by_role("textbox", name="Comment").fill("Agreed by letter.")
    factories.decide(review, admin, "BUFFER", "not_approved", "Too low.")
    page.get_by_role("button", name="Approve", exact=True).click()

    expect(page.get_by_role("alert")).to_contain_text("changed while you were working")
    expect(page.locator(".person")).to_contain_text("Too low.")
    expect(page.get_by_role("textbox", name="Comment")).to_have_value("Agreed by letter.")
    assert review.rows.get(code="BUFFER").decision.by == admin


def test_an_ended_session_leads_to_sign_in_and_back_to_the_typed_text(page, open_row):
    open_row("BUFFER")
    page.get_by_role("textbox", name="Comment").fill("Written before lunch.")
    Session.objects.all().delete()
    page.get_by_role("button", name="Not approved").click()

    page.get_by_label("Username or email").fill("reviewer")
    page.get_by_label("Password").fill("correct horse")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("textbox", name="Comment")).to_have_value("Written before lunch.")


def test_the_other_pages_pass_the_scan_in_light_and_dark(page, sign_in, scan, admin):
    files = {
        "plan.pdf": sample.files()["Titles/XX900101.pdf"],
        "records.csv": sample.files()["Land/Cropping records.csv"],
        "land.geojson": sample.files()["Land/Boundary.geojson"],
    }
    review, unfinished = factories.reviewed(admin, files=files), factories.opened(admin)
    runs.start_run(review=unfinished, actor=admin)
    here = review.get_absolute_url()
    addresses = [f"{here}view/?file={file.pk}&q=invented" for file in review.files.all()]
    addresses += [f"{here}mapping/", f"{here}details/", f"{here}moves/approve/", "/nowhere/"]
    sign_in(page, admin)
    for address in [*addresses, unfinished.get_absolute_url()]:
        page.goto(address)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            scan(page)


def test_search_and_citations_turn_the_viewer(page, open_row):
    open_row("TENURE")
    page.keyboard.press("/")
    page.keyboard.type("nowhere lane")
    page.locator("#hits > ul button").click()
    expect(page.locator("#stage .marked")).to_have_text(["Nowhere", "Lane."])

    page.locator(".passage blockquote", has_text="is owned by").click()
    expect(page.locator("#stage .marked", has_text="freehold")).to_be_in_viewport()
    height = word(page, "Marta").bounding_box()["height"]
    page.keyboard.press("+")
    assert word(page, "Marta").bounding_box()["height"] > height


def test_a_question_leads_to_evidence(page, open_row, scan):
    open_row("MONITORING")
    page.get_by_label("Search the submission").fill("Were neighbours consulted?")
    page.locator("#related button").first.click()
    expect(page.locator("#selection output")).to_contain_text("All six neighbours")
    scan(page)
    page.get_by_role("button", name="Add as evidence").click()
    added = page.locator(".passage", has_text="selected these words")
    expect(added.locator("blockquote")).to_contain_text("in the village hall.")


def test_keys_can_be_turned_off(page, open_row, review):
    open_row("NEIGHBOURS")
    page.keyboard.press("c")
    expect(page.get_by_role("textbox", name="Comment")).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    page.get_by_label("Use single-key shortcuts").uncheck()
    page.reload()
    page.keyboard.press("c")
    expect(page.get_by_role("textbox", name="Comment")).not_to_be_focused()


def test_a_mapping_and_a_kind_change_in_place(page, open_row, review, worker):
    page.goto(f"{review.get_absolute_url()}mapping/")
    cell = page.get_by_role("checkbox", name="plan.md for BUFFER")
    cell.click()
    expect(cell).not_to_be_checked()
    expect(page.locator("#run-status")).to_be_empty()
    assert not review.rows.get(code="BUFFER").finding.record.citations

    page.get_by_role("link", name="Files").click()
    page.get_by_label("Kind of title.md").select_option("other")
    expect(page.locator("#run-status")).to_contain_text("have changed")


def test_each_file_of_a_dropped_folder_gets_a_result(page, open_row, review, tmp_path):
    (tmp_path / "Notes").mkdir()
    (tmp_path / "Notes" / "a & b.txt").write_text("Some notes.")
    (tmp_path / "plan.md").write_bytes(factories.plan(buffer="15%"))
    page.goto(f"{review.get_absolute_url()}files/")
    chromium = page.context.new_cdp_session(page)
    folder = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        chromium.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 240, "data": folder})

    expect(page.locator("#files")).to_contain_text("Notes/a & b.txt")
    expect(page.locator("[data-result=added]")).to_contain_text("Notes/a & b.txt")
    expect(page.locator("[data-result=unchanged]")).to_contain_text("plan.md")


def test_23_rows_reach_submission_in_under_15_clicks_or_keys(page, sign_in, reviewer):
    """The sample with its defects, which take more keys than a clean submission does."""
    checklist = resolve_checklist(name_or_path=None, actor=None)
    review = factories.reviewed(reviewer, files=sample.files(), checklist=checklist)
    rows = list(review.rows.values_list("finding__status", flat=True))
    flagged = [status for status in rows if status != "pass"]
    sign_in(page, reviewer).goto(review.get_absolute_url())

    keys = ["Shift+A", *("a" if status == "needs_review" else "x" for status in flagged)]
    for decided, key in enumerate(keys, rows.count("pass")):
        page.keyboard.press(key)
        expect(page.get_by_text(f"{decided} of 23 decided")).to_be_visible()
    clicks = [
        page.locator("#rows").get_by_role("link", name="Submit for approval"),
        page.get_by_role("button", name="Submit for approval"),
    ]
    for control in clicks:
        control.click()

    expect(page.locator(".review-head")).to_contain_text("Awaiting approval")
    assert len(keys) + len(clicks) < 15
