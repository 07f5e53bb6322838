"""What is e-mailed, to a real server, and what the pages say of it."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from reviews.services import notifications
from tests import factories as make
from tests.mail_server import receiving_mail


def ask(browsing, review):
    row = review.rows.get(code="BUFFER").pk
    sent = {f"ask-{row}": "on", f"question-{row}": "Why?", "recipient": "farm@example.org"}
    address = reverse("reviews:new_request", args=[review.pk])
    return browsing.post(address, sent | {"days": 7, "message": "Dobrý den."}).text


def test_a_request_arrives_with_a_working_link_and_the_screens_date(
    browsing, review, settings, monkeypatch
):
    settings.TIME_ZONE = "Pacific/Auckland"
    monkeypatch.setattr(timezone, "now", lambda: datetime(2020, 3, 10, 20, tzinfo=UTC))
    with receiving_mail(settings) as mailbox:
        page = ask(browsing, review)
    [message] = mailbox.to("farm@example.org")
    body = message.get_content()
    assert "Sent to farm@example.org" in page
    assert "18 March 2020" in page
    assert "18 March 2020, 09:00 (Pacific/Auckland)" in body
    assert "Dobrý den." in body
    assert "Why?" in Client().get(re.search(r"/respond/\S+", body)[0]).text


def test_with_no_mail_server_nothing_is_said_to_be_sent(browsing, review, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    page = ask(browsing, review)
    assert "Sent to" not in page
    assert "No mail server is set up, so nothing was sent" in page
    assert "Not e-mailed" in browsing.get(reverse("reviews:requests", args=[review.pk])).text


def test_with_the_mail_server_down_the_link_is_left_to_pass_on(browsing, review, settings):
    with receiving_mail(settings):
        pass
    page = ask(browsing, review)
    assert "Sent to" not in page
    assert "could not be sent" in page


def test_whoever_sealed_a_review_is_told_that_it_was_reopened(
    client, reviewer, approver, manager, settings
):
    review = make.approved(reviewer, approver)
    client.force_login(manager)
    client.post(reverse("reviews:move", args=[review.pk, "reopen"]), {"note": "A forged title."})
    with receiving_mail(settings) as mailbox:
        notifications.mail_unsent()
    assert any("A forged title." in each.get_content() for each in mailbox.to(approver.email))


@pytest.mark.parametrize("command", ["RCPT", "DATA"])
@pytest.mark.parametrize(("reply", "later"), [("451 Try later", 1), ("554 Never", 0)])
def test_a_refusal_holds_up_no_other_mail_and_a_temporary_one_is_tried_again(
    reviewer, approver, settings, monkeypatch, command, reply, later
):
    review, now = make.opened(files={}), timezone.now()
    for user in (reviewer, approver, reviewer):
        notifications.notify([user], review, "News.")
    with receiving_mail(settings) as mailbox:
        mailbox.refusals[command, approver.email] = reply
        notifications.mail_unsent()
        assert len(mailbox.to(reviewer.email)) == 2
        mailbox.refusals.clear()
        notifications.mail_unsent()
        assert not mailbox.to(approver.email)
        monkeypatch.setattr(timezone, "now", lambda: now + timedelta(minutes=10))
        notifications.mail_unsent()
    assert (len(mailbox.to(reviewer.email)), len(mailbox.to(approver.email))) == (2, later)
