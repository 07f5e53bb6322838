from io import BytesIO

import pytest
from django.core import mail
from django.utils import timezone

from reviews.errors import Conflict, Invalid
from reviews.models import InformationRequest
from reviews.runner import inline_runner
from reviews.services import requests
from tests import factories as make


@pytest.fixture
def link(reviewer):
    review = make.reviewed(reviewer, files={"plan.md": make.plan("15%"), "title.md": make.title()})
    questions = requests.draft_questions(review)
    return requests.send_request(
        review=review, actor=reviewer, questions=questions, recipient="farm@example.org"
    )


def send_plan(request):
    requests.add_reply_file(request=request, name="plan.md", content=BytesIO(make.plan()))


def test_a_request_asks_about_the_failing_rows_and_keeps_only_a_hash(link):
    [item] = link.request.items.all()
    assert (item.code, link.request.review.state) == ("BUFFER", "waiting")
    assert "15%" in item.question
    assert link.url in mail.outbox[0].body
    assert link.token not in str(InformationRequest.objects.values().get())
    assert (requests.request_for(link.token), requests.request_for("x")) == (link.request, None)


def test_an_answer_with_a_file_opens_a_round_and_tells_the_reviewer(link, reviewer):
    with pytest.raises(Invalid, match="Write an answer or add a file"):
        requests.answer_request(request=link.request, answers={})
    send_plan(link.request)
    requests.answer_request(request=link.request, answers={"BUFFER": "Mended."})
    inline_runner.work_off()
    review = link.request.review
    assert (review.state, review.rounds.count()) == ("in_review", 2)
    assert make.statuses(review)["BUFFER"] == "pass"
    assert "has replied" in reviewer.notifications.get().text
    with pytest.raises(Conflict, match="answered"):
        send_plan(link.request)


def test_a_revoked_link_takes_nothing(link, reviewer):
    requests.revoke_request(request=link.request, actor=reviewer)
    assert link.request.review.state == "in_review"
    with pytest.raises(Conflict, match="revoked"):
        send_plan(link.request)


def test_an_expired_link_takes_nothing_and_can_be_replaced(link, reviewer):
    InformationRequest.objects.update(expires_at=timezone.now())
    with pytest.raises(Conflict, match="expired"):
        send_plan(link.request)
    renewed = requests.renew_link(request=link.request, actor=reviewer)
    assert requests.request_for(link.token) is None
    assert requests.request_for(renewed.token).is_open


def test_a_refused_file_is_not_shown_to_the_proponent_as_received(reviewer, monkeypatch):
    review = make.reviewed(reviewer)
    asked = requests.send_request(review=review, actor=reviewer, questions={"TENURE": "?"}).request
    monkeypatch.setattr("documents.reading.limits.MAX_FILE_BYTES", 10)
    [arrival] = requests.add_reply_file(request=asked, name="big.md", content=BytesIO(make.title()))
    assert (arrival.result, list(asked.files.all())) == ("refused", [])


def test_a_lone_file_replaces_its_one_namesake_in_whatever_folder(reviewer):
    titles = {"East/title.md": make.title(), "West/title.md": make.title("Ivo Example")}
    review = make.reviewed(reviewer, files={"Plans/plan.md": make.plan("15%"), **titles})
    asked = requests.send_request(review=review, actor=reviewer, questions={"BUFFER": "?"}).request
    send_plan(asked)
    requests.add_reply_file(
        request=asked, name="title.md", content=BytesIO(make.title("Eva Third"))
    )
    requests.answer_request(request=asked, answers={})
    assert [file.name for file in review.files.exclude(replaced_in=None)] == ["Plans/plan.md"]
    assert [file.name for file in asked.files_sent()] == ["Plans/plan.md", "title.md"]
