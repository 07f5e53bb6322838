"""Asking the search box a question, in a review that a language model has read."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests import factories as make
from tests.model_server import serving

pytestmark = pytest.mark.journey

WORDS = "All six neighbours were consulted"


def test_an_answers_quote_opens_ready_to_add_as_evidence(page, sign_in, scan, reviewer, settings):
    with serving(settings) as server:
        server.short_answer = {"quotes": [(WORDS, WORDS)], "answer": "Yes, all six of them."}
        review = make.reviewed(reviewer)
        sign_in(page, reviewer).goto(reverse("reviews:workspace", args=[review.pk]))

        page.get_by_label("Search the submission").fill("Were the neighbours asked?")
        page.get_by_role("button", name="Answer this from the documents").click()

        expect(page.locator("#answer")).to_contain_text("Yes, all six of them.")
    scan(page)
    page.locator("#answer").get_by_role("button", name=WORDS).click()
    expect(page.get_by_role("button", name="Add as evidence")).to_be_visible()
