"""The issue log, through its pages and the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from accounts.tokens import create_token
from reviews.selectors.passages import grounds_of
from reviews.services import cases, issues, moves, requests
from tests import factories as make


def url(name, review, *more):
    return reverse(f"reviews:{name}", args=[review.pk, *more])


def raised(review, kind="corrective_action", text="Raise the buffer.", **more):
    return issues.raise_issue(review=review, actor=review.reviewer, kind=kind, text=text, **more)


def submit(review):
    for row in review.rows.all():
        make.decide(review, review.reviewer, row.code)
    moves.make_move(review=review, actor=review.reviewer, name="submit")


def test_an_issue_is_raised_on_any_requirements_or_on_none(browsing, review):
    place = grounds_of(review, review.rows.get(code="BUFFER")).places[0]
    both = {"codes": ["TENURE", "BUFFER"], "quotes": [place.key], "kind": "corrective_action"}
    assert "15%" in browsing.get(url("new_issue", review), {"row": "BUFFER"}).text
    browsing.post(url("new_issue", review), both | {"text": "<b>Mend</b> both."})
    selected = f"?file={place.file.pk}&page=1&words=0,1"
    [key] = browsing.get(url("new_issue", review) + selected).context["form"].initial["quotes"]
    general = {"kind": "forward_action", "text": "Next year.", "quotes": [key]}
    page = browsing.post(url("new_issue", review) + selected, general, follow=True).text

    first, second = review.issues.all()
    assert (first.label, first.codes) == ("CAR-1", ["BUFFER", "TENURE"])
    assert first.quotes == [place.citation]
    assert (second.label, second.codes) == ("FAR-2", [])
    assert second.quotes[0].quote in page
    assert browsing.get(url("citation", review, key)).status_code == 200
    assert "&lt;b&gt;Mend" in browsing.get(f"{review.get_absolute_url()}?row=TENURE").text


def test_a_thread_runs_over_two_requests_with_files_both_ways(browsing, review, reviewer):
    issue, private = raised(review), raised(review, "clarification", "Not asked yet.")
    form = SimpleUploadedFile("form.txt", b"Fill this in.")
    browsing.post(issue.get_absolute_url(), {"action": "write", "text": "Use it.", "files": form})
    issues.write_on_issue(
        issue=private, actor=reviewer, text="", files=[("a.txt", SimpleUploadedFile("a", b"A"))]
    )

    def ask():
        sent = {f"issue-{issue.pk}": "on", "days": 7}
        link = browsing.post(url("new_request", review), sent).context["link"]
        return link, reverse("reviews:respond", args=[link.token])

    def download(link, issue):
        file = issue.messages.first().files.get()
        return Client().get(reverse("reviews:respond_attachment", args=[link.token, file.pk]))

    link, page = ask()
    assert "Not asked yet" not in Client().get(page).text
    assert download(link, issue).getvalue() == b"Fill this in."
    assert download(link, private).status_code == 404
    Client().post(page, {f"answer-{link.request.items.get().pk}": "It is 18% now."})
    assert download(link, issue).status_code == 404

    unseen = {"action": "close", "text": "No answer came.", "revision": issue.revision}
    refused = browsing.post(issue.get_absolute_url(), unseen).text
    assert all(each in refused for each in ("changed while", "No answer came.", "18% now"))
    browsing.post(issue.get_absolute_url(), {"action": "write", "text": "Still too little."})
    shown = Client().get(ask()[1]).text
    assert shown.index("Use it.") < shown.index("18% now") < shown.index("Still too little.")


def test_an_answer_to_an_issue_that_was_closed_meanwhile_is_kept(review, reviewer):
    link = requests.send_request(review=review, actor=reviewer, questions={"BUFFER": "Why?"})
    issues.close_issue(issue=review.issues.get(), actor=reviewer, note="Found it.")
    requests.answer_request(request=link.request, answers={"BUFFER": "A slip."})
    issue = review.issues.get()
    assert (issue.state, issue.messages.last().text) == ("closed", "A slip.")


def test_a_question_asked_again_stays_one_issue_and_keeps_its_words(browsing, review, reviewer):
    for _ in range(2):
        link = requests.send_request(review=review, actor=reviewer, questions={"BUFFER": "Why?"})
        requests.revoke_request(request=link.request, actor=reviewer)
    issue = review.issues.get()
    amended = {"kind": "corrective_action", "text": "Other words.", "revision": issue.revision}
    browsing.post(url("amend_issue", review, issue.pk), amended)
    issue.refresh_from_db()
    assert (issue.label, issue.state, issue.text) == ("CAR-1", "open", "Why?")
    assert issue.messages.get().text == "Clarification to corrective action."


@pytest.mark.parametrize(
    ("kind", "ending", "state"),
    [
        ("corrective_action", "", "submitted"),
        ("corrective_action", "close", "approved"),
        ("corrective_action", "withdraw", "approved"),
        ("clarification", "", "approved"),
        ("forward_action", "", "approved"),
    ],
)
def test_only_an_open_corrective_action_blocks_plain_approval(
    browsing, review, approver, kind, ending, state
):
    issue = raised(review, kind)
    if ending:
        browsing.post(issue.get_absolute_url(), {"action": ending, "text": "Seen."})
    submit(review)
    browsing.force_login(approver)
    page = browsing.post(url("move", review, "approve")).text
    review.refresh_from_db()
    assert review.state == state
    if state == "submitted":
        assert "Corrective actions that are still open: CAR-1" in page
        browsing.post(url("move", review, "condition"), {"note": "Close CAR-1."})
        assert review.approvals.get().outcome == "approved_with_conditions"


@pytest.mark.parametrize("opened_early", [False, True])
def test_a_forward_action_appears_in_the_projects_next_review(
    browsing, review, reviewer, approver, manager, opened_early
):
    def open_next(**more):
        version = review.version
        return cases.open_review(actor=reviewer, project=review.project, version=version, **more)

    quotes = review.rows.get(code="BUFFER").finding.record.citations[:1]
    raised(review, "clarification")
    raised(review, "forward_action", "Sample the east field.", quotes=quotes)
    met = raised(review, "forward_action", "Met already.")
    issues.close_issue(issue=met, actor=reviewer, note="Done.")
    another_farm, early = open_next(farm="West"), opened_early and open_next()
    submit(review)
    moves.make_move(review=review, actor=approver, name="approve")

    [carried] = (early or open_next()).issues.all()
    page = browsing.get(carried.get_absolute_url()).text
    assert all(each in page for each in ("east field", "left this open, as FAR-2", quotes[0].quote))
    assert not another_farm.issues.exists() and not open_next().issues.exists()
    browsing.force_login(manager)
    counts = browsing.get(reverse("reviews:portfolio")).context["open_issues"]
    assert [each.issues for each in counts] == [0, 0, 1]
    listed = browsing.get("/?show=all&flag=forward_action").text
    assert carried.review.get_absolute_url() in listed and review.get_absolute_url() not in listed


def test_the_log_through_the_api(review, reviewer):
    token = create_token(user=reviewer, name="test")[1]
    client, base = (
        Client(headers={"Authorization": f"Bearer {token}"}),
        f"/api/v1/reviews/{review.pk}",
    )

    def post(path, status, **body):
        answer = client.post(base + path, body, content_type="application/json")
        assert answer.status_code == status, answer.text
        return answer.json()

    quote = {"file_id": review.files.get(name="plan.md").pk, "page": 1, "words": [0, 1]}
    new = {"kind": "corrective_action", "text": "Mend it.", "requirement_ids": ["BUFFER"]}
    post("/issues", 422, **new, quotes=[quote | {"words": [99999]}])
    post("/issues", 422, **new | {"requirement_ids": ["NONE"]})
    issue = post("/issues", 201, **new, quotes=[quote])
    path = f"/issues/{issue['id']}"
    assert "Project" in issue["quotes"][0]["quote"]
    assert client.get(base).json()["open_issues"]["corrective_action"] == 1
    items = post("/requests", 201)["request"]["items"]
    assert issue["id"] in [item["issue_id"] for item in items]
    assert [item["requirement_id"] for item in items].count("BUFFER") == 1

    form = {"text": "See this.", "file": SimpleUploadedFile("note.txt", b"A note.")}
    latest = client.post(f"{base}{path}/messages", form).json()
    [file] = latest["messages"][0]["files"]
    assert client.get(f"{base}{path}/files/{file['id']}").getvalue() == b"A note."
    post(f"{path}/moves", 409, move="close", note="Met.", revision=issue["revision"])
    post(f"{path}/moves", 422, move="close", note=" ", revision=latest["revision"])
    post(f"{path}/moves", 200, move="close", note="Met.", revision=latest["revision"])
    assert client.get(base).json()["open_issues"]["corrective_action"] == 0
