"""Who worked on a review, who may approve it, and in whose hands it is."""

from datetime import date

import pytest
from django.urls import reverse

from accounts.models import User
from reviews.models import Review
from reviews.services import moves
from tests import factories as make
from tests.reviews.api.test_api import Program


def assign(client, manager, review, **chosen):
    client.force_login(manager)
    held = {"reviewer": review.reviewer_id or "", "approver": review.approver_id or ""}
    sent = {f"initial-{part}": key for part, key in held.items()} | held | chosen
    page = client.post(reverse("reviews:assign", args=[review.pk]), sent, follow=True)
    review.refresh_from_db()
    return page


def test_a_new_reviewer_who_decided_nothing_may_approve(client, reviewer, approver, manager):
    review = make.submitted(reviewer)
    page = assign(client, manager, review, reviewer=approver.pk)
    assert "Decided by reviewer, and submitted by reviewer." in page.text
    client.force_login(approver)
    client.post(reverse("reviews:move", args=[review.pk, "approve"]))
    assert not review.approvals.get().alone


def test_someone_who_decided_rows_is_not_made_the_approver(client, reviewer, approver, manager):
    review = make.submitted(approver)
    page = assign(client, manager, review, reviewer=reviewer.pk, approver=approver.pk)
    assert "approver worked on this review" in page.text
    assert review.approver is None
    client.force_login(approver)
    assert client.get("/").context["queued"] == 0
    assert not approver.notifications.exists()


def test_a_review_does_not_wait_for_an_approver_who_came_to_work_on_it(reviewer, approver, admin):
    review = make.reviewed(reviewer, admin)
    for row in review.rows.all():
        make.decide(review, admin, row.code)
    Program(reviewer)("post", f"/reviews/{review.pk}/moves", move="submit")
    assert Review.objects.get().approver is None
    assert approver.notifications.count() == 1


def test_namesakes_are_told_apart_and_one_can_take_over_from_the_other(client, manager):
    first, second = (
        User.objects.create_user(name, first_name="Ada", last_name=last)
        for name, last in (("ada", "Example"), ("ada2", "example"))
    )
    review = make.opened(first, files={})
    page = assign(client, manager, review, reviewer=second.pk)
    assert review.reviewer == second
    assert "Ada Example (ada)" in page.text and "Ada example (ada2)" in page.text
    second.last_name = "Sample"
    second.save()
    first.refresh_from_db()
    assert (str(first), str(second)) == ("Ada Example", "Ada Sample")


def test_the_api_signs_only_the_review_that_was_read(reviewer, approver, admin):
    review, call = make.submitted(reviewer, approver), Program(approver)
    address = f"/reviews/{review.pk}"
    seen = call("get", address)["state_since"]
    moves.make_move(review=review, actor=admin, name="send_back", note="Look again.")
    make.decide(review, reviewer, "BUFFER", "not_applicable")
    moves.make_move(review=review, actor=reviewer, name="submit")
    call("post", f"{address}/moves", 409, move="approve", state_since=seen)
    seen = call("get", address)["state_since"]
    assert call("post", f"{address}/moves", move="approve", state_since=seen)["state"] == "approved"


def test_a_submitted_review_with_no_approver_is_counted(client, reviewer, manager):
    review = make.submitted(reviewer)
    client.force_login(manager)
    page = client.get("/portfolio/")
    caseload = page.context["caseload"]
    assert caseload.unassigned == sum(load.reviews for load in caseload.loads) == 1
    assert "Any approver" in page.text
    for flag in ("unassigned", "no_approver"):
        assert [each for each, _ in client.get("/", {"flag": flag}).context["reviews"]] == [review]


def test_an_unticked_review_is_left_out_of_the_whole_list(client, reviewer, manager):
    ticked, unticked, on_next_page = (make.opened(files={}) for _ in range(3))
    client.force_login(manager)
    sent = {"whole_list": 3, "shown": [ticked.pk, unticked.pk], "reviews": [ticked.pk]}
    client.post(reverse("reviews:assign_many"), sent | {"reviewer": reviewer.pk})
    assert set(Review.objects.filter(reviewer=reviewer)) == {ticked, on_next_page}


@pytest.mark.parametrize("typed", ["0027-01-15", "0202-01-15", "2207-01-15"])
def test_a_due_date_in_an_unlikely_year_is_refused_by_every_way_in(client, manager, typed):
    review = make.opened(files={})
    assert "all four digits" in assign(client, manager, review, due_date=typed).text
    sent = {"reviews": [review.pk], "due_date": typed}
    assert "all four digits" in client.post(reverse("reviews:assign_many"), sent, follow=True).text
    nobody = {"reviewer_id": None, "approver_id": None}
    Program(manager)("put", f"/reviews/{review.pk}/assignment", 422, due_date=typed, **nobody)
    assert Review.objects.get().due_date is None
    assign(client, manager, review, due_date="2027-01-15")
    assert review.due_date == date(2027, 1, 15)
