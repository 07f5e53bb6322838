"""Requests that were stored before there was an issue log."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from reviews.models import Review
from reviews.services import requests
from tests import factories as make

BEFORE = ("reviews", "0002_struck_values")
PROPONENT = "Proponent (farm@example.org)"


@pytest.mark.django_db(transaction=True)
def test_each_question_becomes_an_issue_and_an_open_link_still_works(reviewer):
    review, began = make.reviewed(reviewer), timezone.now()
    make.add(review, {"plan.md": make.plan("25%")}, actor=PROPONENT)
    Review.objects.update(state="waiting")
    call_command("migrate", *BEFORE, verbosity=0)
    try:
        old = MigrationLoader(connection).project_state(BEFORE).apps
        for status, at, answer in [
            ("revoked", began - timedelta(days=1), ""),
            ("answered", began, "A slip."),
            ("sent", timezone.now(), ""),
        ]:
            request = old.get_model("reviews", "InformationRequest").objects.create(
                review_id=review.pk,
                by_id=reviewer.pk,
                recipient="farm@example.org",
                status=status,
                token_hash=status,
                created_at=at,
                expires_at=at + timedelta(days=90),
                answered_at=at if answer else None,
            )
            request.items.create(code="BUFFER", question=f"The {status} one?", answer=answer)
    finally:
        call_command("migrate", verbosity=0)

    assert [(each.label, each.state, each.text, each.codes) for each in review.issues.all()] == [
        ("CL-1", "withdrawn", "The revoked one?", ["BUFFER"]),
        ("CL-2", "answered", "The answered one?", ["BUFFER"]),
        ("CL-3", "asked", "The sent one?", ["BUFFER"]),
    ]
    message = review.issues.get(number=2).messages.get()
    assert (message.author, message.text, message.created_at) == (PROPONENT, "A slip.", began)
    waiting, answered, revoked = review.requests.all()
    assert [each.files.count() for each in (waiting, answered, revoked)] == [0, 1, 0]
    assert answered.files.get().replaces == review.files.get(name="plan.md", round__number=1)
    assert waiting.days == 90
    requests.answer_request(request=waiting, answers={"BUFFER": "Here."})
    assert review.issues.get(number=3).state == "answered"
