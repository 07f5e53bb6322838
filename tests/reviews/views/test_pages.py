"""The list, intake, details and moves."""

import re
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from openpyxl import Workbook
from openpyxl.chart import BarChart

from reviews.models import Project, Review
from reviews.runner import inline_runner
from reviews.services import cases, evidence, files, moves, runs
from tests import factories
from tests.documents.reading.formats.samples import saved


def url(name, review, *more):
    return reverse(f"reviews:{name}", args=[review.pk, *more])


def queries(client, address):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(address).status_code == 200
    return len(captured)


def test_the_queue_holds_what_is_in_ones_hands_soonest_first(client, reviewer, approver):
    undated, due = factories.opened(reviewer), factories.opened(reviewer)
    Review.objects.filter(pk=undated.pk).update(created_at=due.created_at.replace(year=2100))
    Review.objects.filter(pk=due.pk).update(due_date=date(2030, 1, 1))
    submitted = factories.submitted(reviewer)
    for user, expected in ((reviewer, [due, undated]), (approver, [submitted])):
        client.force_login(user)
        listed = re.findall(r'href="(/reviews/[0-9a-f-]+/)"', client.get("/").text)
        assert listed == [review.get_absolute_url() for review in expected]


def test_queries_do_not_grow_with_reviews_rows_or_files(browsing, reviewer, approver):
    def counts(review):
        factories.decide(review, reviewer, "BUFFER")
        pages = [url(name, review) for name in ("files", "mapping", "details", "trail", "rounds")]
        pages += [url("new_request", review), url("move", review, "submit"), "/"]
        pages += [f"{review.get_absolute_url()}?row={code}" for code in ("", "TENURE")]
        return [queries(browsing, page) for page in pages]

    few = counts(factories.reviewed(reviewer, approver))
    rows = factories.CHECKLIST["requirements"]
    more = [row | {"requirement_id": f"{row['requirement_id']}-{n}"} for row in rows for n in "12"]
    # Other titles than the first review holds, or a clash between them would add a query.
    titles = [factories.title(f"Owner {name}").replace(b"XX1", b"YY1") for name in "ABC"]
    files = {f"title{n}.md": title for n, title in enumerate(titles)}
    large = factories.reviewed(
        reviewer,
        factories.user("other", "approver"),
        files={"plan.md": factories.plan(), **files},
        checklist=factories.version(methodology_id="large", requirements=rows + more),
    )
    assert counts(large) == few


def test_a_review_in_intake_opens_at_its_files_and_will_not_run_empty(browsing, reviewer):
    review = factories.opened(reviewer, files={})
    answer = browsing.post(url("run", review), follow=True)
    assert answer.redirect_chain[-1][0] == url("files", review)
    assert "There are no files to review" in answer.text


def test_progress_shows_until_the_run_ends(browsing, reviewer):
    review = factories.opened(reviewer)
    runs.start_run(review=review, actor=reviewer)
    page = browsing.get(review.get_absolute_url()).text
    assert "0 of 2" in page
    assert "No worker is answering" in page
    assert "HX-Trigger" not in browsing.get(url("progress", review))
    inline_runner.work_off()
    assert "run-ended" in browsing.get(url("progress", review))["HX-Trigger"]
    assert browsing.get(url("progress", review) + "?first")["HX-Refresh"] == "true"


def test_an_upload_keeps_its_folders_and_a_submitted_review_refuses_it(browsing, reviewer):
    def send(review):
        body = {"path": "Titles/č.1.md", "file": SimpleUploadedFile("č.1.md", b"Text.")}
        return browsing.post(url("upload", review), body)

    review = factories.opened(reviewer, files={})
    assert 'data-result="added"' in send(review).text
    assert review.files.get().name == "Titles/č.1.md"
    refused = send(factories.submitted(reviewer))
    assert refused.status_code == 409
    assert "while the review is awaiting approval" in refused.text


def test_a_submission_with_nothing_readable_still_opens_and_says_why(browsing, reviewer):
    review = factories.reviewed(reviewer, files={"plan.pdf": b"%PDF-1.7 cut short"})
    file = review.files.get()
    assert "No page to show" in browsing.get(review.get_absolute_url()).text
    for page in (f"{review.get_absolute_url()}?row=", url("file", review, file.pk)):
        assert file.failure in browsing.get(page).text
    assert browsing.get(url("view", review), {"file": file.pk}).status_code == 404


def test_a_file_is_set_aside_with_a_reason_and_taken_back(browsing, review):
    file = review.files.get(name="title.md")
    change = url("change_file", review, file.pk)
    assert "Say why" in browsing.post(change, {"reason": " "}, follow=True).text
    page = browsing.post(change, {"reason": "Another farm's."}, follow=True).text
    assert "Set aside" in page
    assert "have changed since these findings" in page
    browsing.post(change)
    file.refresh_from_db()
    assert file.status == "read"


def test_a_form_error_keeps_what_was_typed(browsing, review):
    typed = {"name": "New <name>", "proponent_email": "not an address"}
    answer = browsing.post(url("edit_project", review), typed)
    assert 'value="New &lt;name&gt;"' in answer.text
    assert "Enter a valid email address" in answer.text
    assert answer.context["review"].project.name == "Invented Meadow"


def test_saving_details_keeps_those_filled_in_meanwhile(browsing, review):
    Project.objects.update(location="From the plan")
    seen = {"initial-name": "Invented Meadow", "initial-location": "", "location": ""}
    browsing.post(url("edit_project", review), seen | {"name": "Renamed"})
    assert Project.objects.values_list("name", "location").get() == ("Renamed", "From the plan")


def test_a_manager_assigns_and_the_reviewer_hears_of_it(client, manager, approver, review):
    other = factories.user("other")
    client.force_login(manager)
    both = {"reviewer": approver.pk, "approver": approver.pk, "due_date": "2030-05-06"}
    assert "must be different people" in client.post(url("assign", review), both).text
    client.post(url("assign", review), both | {"reviewer": other.pk})

    client.force_login(other)
    page = client.get(reverse("reviews:notifications")).text
    assert "due on 06 May 2030" in page
    assert " unread" in page
    client.post(reverse("reviews:mark_read"))
    assert " unread" not in client.get("/").text


def test_a_newer_checklist_is_offered_and_unchanged_rows_keep_their_decisions(
    browsing, reviewer, review
):
    for code in ("BUFFER", "MONITORING"):
        factories.decide(review, reviewer, code)
    buffer, *others = factories.CHECKLIST["requirements"]
    stricter = buffer | {"rules": [buffer["rules"][0] | {"minimum": 25}]}
    newer = factories.version(requirements=[stricter, *others])
    assert f'value="{newer.pk}"' in browsing.get(url("details", review)).text

    browsing.post(url("move_to_version", review), {"version": newer.pk})
    inline_runner.work_off()
    decided = review.rows.exclude(decision=None).values_list("code", "stale")
    assert dict(decided) == {"BUFFER": True, "MONITORING": False}
    assert "is newer" not in browsing.get(url("details", review)).text


def test_whoever_did_the_review_is_told_why_they_cannot_approve_it(client, admin):
    review = factories.submitted(admin)
    client.force_login(admin)
    page = client.get(review.get_absolute_url()).text
    assert "a different person must approve it" in page
    assert url("move", review, "approve") not in page


def test_a_move_names_its_obstacles_and_keeps_its_note(browsing, review):
    answer = browsing.post(url("move", review, "submit"), {"note": "Over to you."})
    assert "Not decided yet: BUFFER" in answer.text
    assert "Over to you." in answer.text


def test_the_approver_is_shown_what_was_overruled(client, reviewer, approver, review):
    for row in review.rows.all():
        factories.decide(review, reviewer, row.code, comment=f"About {row.code}.")
    moves.make_move(review=review, actor=reviewer, name="submit")
    client.force_login(approver)
    page = client.get(url("move", review, "approve")).text
    assert "About BUFFER." in page
    assert "About MONITORING." not in page


def test_sending_back_an_unclaimed_review_ends_on_the_list(client, reviewer, approver):
    review = factories.submitted(reviewer)
    client.force_login(approver)
    assert client.post(url("move", review, "send_back"), {"note": "See row 2."}).url == "/"
    client.force_login(reviewer)
    assert "See row 2." in client.get(review.get_absolute_url()).text


@pytest.mark.parametrize("status", [400, 403, 404, 500])
def test_error_pages_need_neither_a_request_nor_the_database(status):
    assert "data-reason" in render_to_string(f"{status}.html")


def test_the_approver_is_shown_a_pass_that_the_reviewer_made(client, review, reviewer, approver):
    row = review.rows.get(code="BUFFER")
    stated = next(each for each in row.finding.evidence.all() if each.record.values)
    value = {"evidence": stated, "field": "buffer_pool_percentage", "index": 0, "text": "25%"}
    evidence.correct_value(row=row, actor=reviewer, revision=row.revision, **value)
    files.set_aside(file=review.files.get(name="title.md"), actor=reviewer, reason="Out of date.")
    factories.run(review)
    for code in factories.statuses(review):
        factories.decide(review, reviewer, code)
    moves.make_move(review=review, actor=reviewer, name="submit")
    client.force_login(approver)
    page = client.get(url("move", review, "approve")).text
    assert "Corrected the buffer pool percentage to 25%" in page
    assert "was set aside: Out of date." in page


def test_setting_a_due_date_does_not_undo_anothers_assignment(client, review, manager, approver):
    client.force_login(manager)
    page = client.get(url("details", review)).text
    seen = dict(re.findall(r'name="initial-(reviewer|approver)" value="([^"]*)"', page))
    newcomer = factories.user("newcomer")
    cases.assign(review=review, actor=manager, reviewer=newcomer, approver=approver, due_date=None)
    sent = seen | {f"initial-{name}": key for name, key in seen.items()}
    client.post(url("assign", review), sent | {"due_date": "2031-05-01"})
    review.refresh_from_db()
    assert (review.reviewer, review.approver, len(seen)) == (newcomer, approver, 2)
    assert review.due_date == date(2031, 5, 1)


def test_what_a_file_held_unread_is_shown_beside_it_and_reported(browsing, reviewer):
    book = Workbook()
    book.active.append(["Field", "Crop"])
    book.active.add_chart(BarChart())
    review = factories.reviewed(reviewer, files={"records.xlsx": saved(book)})
    for page in ("files/", "?row=", "report.md"):
        shown = browsing.get(review.get_absolute_url() + page).getvalue()
        assert b"charts and text boxes were not read" in shown


def test_the_approver_is_shown_a_kind_that_the_reviewer_chose(browsing, review, reviewer):
    files.set_kind(file=review.files.get(name="title.md"), actor=reviewer, kind="map")
    shown = browsing.get(url("move", review, "submit")).text
    assert "counts as “map”" in shown and "took it for “land title”" in shown


def test_someone_who_cannot_decide_is_told_who_can(client, review, manager):
    client.force_login(manager)
    assert "Only its reviewer, reviewer, can decide" in client.get(url("workspace", review)).text
    review.reviewer.is_active = False
    review.reviewer.save()
    assert "The account of reviewer is closed" in client.get(url("workspace", review)).text
    assert "reviewer (account closed)" in client.get(url("details", review)).text
    Review.objects.update(reviewer=None)
    assert "assign a reviewer" in client.get(url("workspace", review)).text


def test_an_old_page_does_not_approve_what_was_submitted_after_it(client, reviewer, approver):
    def confirm(page):
        [since] = re.findall('name="state_since" value="(.+?)"', page.text)
        return client.post(approve, {"state_since": since, "note": "All in order."})

    review = factories.submitted(reviewer, approver)
    approve = url("move", review, "approve")
    client.force_login(approver)
    old_page = client.get(approve)
    moves.make_move(review=review, actor=approver, name="send_back", note="One more look.")
    moves.make_move(review=review, actor=reviewer, name="submit")

    refused = confirm(old_page)
    assert "has moved since you looked" in refused.text and "All in order." in refused.text
    assert confirm(refused).status_code == 302
    assert "is already approved" in client.get(approve).text
