import csv
from datetime import date
from io import StringIO

import pytest

from audit.models import AuditEvent
from reviews.models import Review
from reviews.selectors.queues import SORTS
from tests import factories as make

pytestmark = pytest.mark.django_db


@pytest.fixture
def reviews(reviewer, approver):
    def opened(name, changes, **project):
        review = make.opened(reviewer, approver, files={}, name=name, **project)
        Review.objects.filter(pk=review.pk).update(**changes)
        review.refresh_from_db()
        return review

    return [
        opened("alder", {"due_date": date(2020, 1, 2)}, proponent="Úlehla & Sons"),
        opened("Birch 100%", {"due_date": date(2020, 1, 1), "state": "submitted"}),
        opened("Cedar", {"reviewer": None}, registry_id="C06-042"),
        opened("Damson", {"due_date": date(2019, 1, 1), "state": "approved"}),
    ]


@pytest.fixture
def names(client):
    def listed(user, query=""):
        client.force_login(user)
        return [str(review)[0] for review, _ in client.get(f"/?{query}").context["reviews"]]

    return listed


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "DCBa"),
        ("sort=name", "aBCD"),
        ("sort=-due", "aBDC"),
        ("show=closed", "D"),
        ("flag=overdue&sort=due", "Ba"),
        ("flag=unassigned", "C"),
        ("state=submitted", "B"),
        ("search=+c06-042+", "C"),
        ("search=sons+ALDER", "a"),
        ("search=úlehla", "a"),
        ("search=ULEHLA", "a"),
        ("search=cédar", "C"),
        ("search=c*r", ""),
        ("search=[", ""),
        ("search=ú(", ""),
        ("search=%25", "B"),
        ("search=nothing", ""),
    ],
)
def test_the_list_is_narrowed_and_sorted(reviews, names, manager, query, expected):
    assert "".join(names(manager, query)) == expected


def test_every_heading_sorts_both_ways(reviews, names, manager):
    for sort in SORTS:
        assert len(names(manager, f"sort={sort}")) == len(names(manager, f"sort=-{sort}")) == 4


def test_people_open_on_their_own_queue_and_find_no_one_else_s(reviews, names, reviewer, approver):
    assert names(reviewer) == ["a"]
    assert names(approver) == ["B"]
    assert names(reviewer, "show=all&flag=unassigned") == []


@pytest.mark.parametrize("query", ["person=x", "sort=secret", "batch=1", "show=", "search=%00"])
def test_an_address_that_makes_no_sense_lists_nothing(client, reviews, manager, query):
    client.force_login(manager)
    page = client.get(f"/?{query}")
    assert (page.status_code, page.context["reviews"]) == (400, [])
    assert "could not be understood" in page.text


def test_the_export_is_the_narrowed_list_and_its_text_stays_text(client, reviews, reviewer):
    make.opened(reviewer, files={}, name='=HYPERLINK("x")')
    client.force_login(reviewer)
    text = client.get("/reviews/export/?show=open&sort=name").content.decode("utf-8-sig")
    lines = list(csv.DictReader(StringIO(text)))
    assert [line["Project"] for line in lines] == ['\'=HYPERLINK("x")', "alder", "Birch 100%"]
    wanted = {"Proponent": "Úlehla & Sons", "Due": "2020-01-02", "Overdue": "Yes"}
    assert wanted.items() <= lines[1].items()


def test_assigning_in_bulk_changes_only_what_was_chosen(client, reviews, manager, approver):
    other = make.user("other")
    client.force_login(manager)
    sent = {"reviews": [review.pk for review in reviews[1:]], "reviewer": other.pk}
    page = client.post("/reviews/assign/?show=all", sent, follow=True).text

    assert "Assigned 2 reviews." in page
    assert "Damson: Nobody can assign while the review is approved." in page
    changed = Review.objects.filter(reviewer=other).values_list("approver", "due_date")
    assert set(changed) == {(approver.pk, None), (approver.pk, date(2020, 1, 1))}
    assert AuditEvent.objects.filter(action="review.assigned").count() == 2
    assert other.notifications.get().text == "You are now the reviewer of Cedar and 1 more."


def test_assigning_in_bulk_keeps_reviewer_and_approver_apart(client, reviews, manager, approver):
    client.force_login(manager)
    sent = {"reviews": reviews[0].pk, "reviewer": approver.pk}
    assert "different people" in client.post("/reviews/assign/", sent, follow=True).text
    assert not Review.objects.filter(reviewer=approver).exists()


def test_a_whole_list_is_assigned_only_if_it_is_as_it_was_seen(client, reviews, manager):
    def assign(seen):
        sent = {"whole_list": seen, "due_date": "2099-01-01"}
        client.post("/reviews/assign/?flag=overdue", sent)
        return Review.objects.filter(due_date="2099-01-01").count()

    client.force_login(manager)
    assert (assign(1), assign(2)) == (0, 2)


def test_a_reviewer_cannot_assign(client, reviews, reviewer):
    client.force_login(reviewer)
    sent = {"reviews": reviews[0].pk, "reviewer": "nobody"}
    assert client.post("/reviews/assign/", sent).status_code == 403
