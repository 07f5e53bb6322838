"""What a new round of files changes, and what it leaves to the reviewer."""

from django.urls import reverse

from tests import factories as make
from tests.reviews.services.test_rows import valued
from tests.reviews.views.test_reviewer_input import map_file
from tests.reviews.views.test_workspace import act


def last_round(client, review):
    return client.get(reverse("reviews:rounds", args=[review.pk])).context["rounds"][0]


def test_an_old_objection_is_not_put_in_the_box_for_the_next_decision(browsing, review, reviewer):
    make.decide(review, reviewer, "BUFFER", "not_approved", "The buffer is too small.")
    make.add(review, {"plan.md": make.plan("25%")})
    make.run(review)
    page = browsing.get(review.get_absolute_url(), {"row": "BUFFER"}).text
    assert "The buffer is too small." in page
    assert "too small.</textarea>" not in page


def test_a_round_is_not_credited_with_the_reviewers_later_edits(browsing, review):
    make.add(review, {"plan.md": make.plan("18%")})
    make.run(review)
    correction = {"field": "buffer_pool_percentage", "index": 0, "text": "28%"}
    act(browsing, review, "correct_value", "BUFFER", valued(review, "BUFFER").pk, **correction)
    map_file(browsing, review, "TENURE", "title.md", mapped=False)
    [(before, after)] = last_round(browsing, review).findings
    assert (after.code, before.status, after.status) == ("BUFFER", "fail", "fail")
    assert "18%" in after.message


def test_a_round_says_where_the_mapping_changed_before_its_first_run(browsing, review):
    make.add(review, {"note.md": b"A covering note."})
    map_file(browsing, review, "TENURE", "title.md", mapped=False)
    assert last_round(browsing, review).also_edited == {"TENURE"}
