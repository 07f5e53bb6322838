"""Asking the proponent, and what their link does and does not open."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from reviews.services import decisions, requests


@pytest.fixture
def link(review, reviewer):
    decisions.add_comment(review=review, actor=reviewer, text="Between ourselves.", code="BUFFER")
    return requests.send_request(review=review, actor=reviewer, questions={"BUFFER": "Why 15%?"})


def page_of(link):
    return reverse("reviews:respond", args=[link.token])


def send_file(link):
    body = {"file": SimpleUploadedFile("letter.txt", b"Dear registry.")}
    return Client().post(reverse("reviews:respond_with_file", args=[link.token]), body)


def test_only_ticked_rows_are_asked_and_an_error_keeps_the_text(browsing, review, mailoutbox):
    buffer, tenure = (review.rows.get(code=code).pk for code in ("BUFFER", "TENURE"))
    address = reverse("reviews:new_request", args=[review.pk])
    sent = {
        f"ask-{buffer}": "on",
        f"question-{buffer}": "Why so little?",
        f"question-{tenure}": "Not ticked.",
        "recipient": "farm@example.org",
        "days": 7,
    }
    refused = browsing.post(address, sent | {f"ask-{tenure}": "on", f"question-{tenure}": ""})
    assert "Write the question" in refused.text
    assert "Why so little?" in refused.text

    url = browsing.post(address, sent).context["link"].url
    assert [item.code for item in review.requests.get().items.all()] == ["BUFFER"]
    assert url in mailoutbox[0].body
    assert url not in browsing.get(reverse("reviews:requests", args=[review.pk])).text


def test_the_link_shows_its_request_and_nothing_else(link, review):
    send_file(link)
    answer = Client().get(page_of(link))
    assert "Why 15%?" in answer.text
    assert all(name in answer.text for name in ("letter.txt", "plan.md", "title.md"))
    for private in ("Between ourselves", "TENURE", "Marta", str(review.pk)):
        assert private not in answer.text
    assert "no-store" in answer["Cache-Control"]


def test_an_empty_answer_is_refused(link):
    assert "Write an answer or add a file" in Client().post(page_of(link), {"reply": ""}).text


@pytest.mark.parametrize("end", ["revoke_request", "renew_link", "expiry"])
def test_a_closed_link_takes_nothing_and_gives_typed_text_back(browsing, link, review, end):
    if end == "expiry":
        review.requests.update(expires_at=timezone.now())
    else:
        browsing.post(reverse(f"reviews:{end}", args=[review.pk, link.request.pk]))

    answer = Client().post(page_of(link), {"reply": "A long explanation."})
    assert answer.status_code == send_file(link).status_code == 404
    assert "A long explanation." in answer.text
    assert "Why 15%?" not in answer.text
    assert "Invented Meadow" not in answer.text
    assert (review.requests.get().reply, review.files.count()) == ("", 2)


def test_a_new_link_never_shortens_the_deadline(browsing, review, reviewer):
    asked = requests.send_request(review=review, actor=reviewer, questions={"BUFFER": "?"}, days=90)

    def days_after_renewal(**body):
        browsing.post(reverse("reviews:renew_link", args=[review.pk, asked.request.pk]), body)
        return round((review.requests.get().expires_at - timezone.now()) / timedelta(days=1))

    assert [days_after_renewal(**body) for body in ({}, {"days": 5}, {"days": 99})] == [90, 90, 99]
    review.requests.update(expires_at=timezone.now())
    assert days_after_renewal() == 90
