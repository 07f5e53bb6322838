import html
import re
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviews.models import Heartbeat, ModelCall, Review, Run, Stay, Step
from reviews.selectors import figures, queues
from reviews.services import runs
from reviews.workflow import State
from tests import factories as make
from tests import portfolio

pytestmark = pytest.mark.django_db


def spend(run, cost, **fields):
    call = {"attempt": 1, "left_machine": True, "priced": True, "ended_at": timezone.now()}
    ModelCall.objects.create(run=run, cost=Decimal(cost), **call | fields)


def test_the_figures_count_what_people_did_and_not_the_sample_or_trials(reviewer, approver):
    thin = {"plan.md": make.plan("15%"), "title.md": make.title()}
    late, waived = make.reviewed(reviewer, files=thin), make.reviewed(reviewer, files=thin)
    make.opened()
    make.submitted(reviewer, approver)
    sample = make.reviewed(files=thin, is_sample=True)
    make.decide(waived, reviewer, "BUFFER", "approved")
    make.decide(late, reviewer, "TENURE", "not_approved")
    yesterday = timezone.localdate() - timedelta(days=1)
    Review.objects.filter(pk__in=[late.pk, sample.pk]).update(due_date=yesterday)
    Review.objects.filter(pk=waived.pk).update(due_date=timezone.localdate())
    trial = Run.objects.create(
        review=late, round=late.rounds.get(), version=late.version, trial=True
    )
    for run, cost in ((late.current_run, "0.25"), (trial, "7"), (sample.current_run, "9")):
        spend(run, cost)
    spend(waived.current_run, "0.50")
    spend(waived.current_run, "3", place=1, ended_at=None)

    caseload, patterns = figures.caseload(), figures.patterns()
    assert (caseload.open, caseload.unassigned, caseload.overdue) == (4, 1, 1)
    assert [each.reviews for each in caseload.open_states] == [1, 2, 0, 1, 0]
    loads = [(load.person, load.reviews, load.overdue) for load in caseload.loads]
    assert loads == [(reviewer, 2, 1), (approver, 1, 0)]
    failing = [(each.requirement.code, each.count, each.of) for each in patterns.failing]
    assert failing == [("BUFFER", 1, 3), ("TENURE", 1, 3)]
    overruled = [(each.requirement.code, each.count, each.of) for each in patterns.overruled]
    assert overruled == [("BUFFER", 1, 2), ("TENURE", 1, 2)]
    assert patterns.spending.total == Decimal("0.75")
    assert patterns.spending.costliest == [(waived, Decimal("0.5")), (late, Decimal("0.25"))]


def test_work_is_unassigned_when_whoever_holds_it_can_no_longer_act(reviewer, approver, manager):
    held, handed_on = make.opened(reviewer), make.submitted(reviewer, approver)

    def unassigned():
        reviews = set(queues.listed(manager, queues.Narrowing(flag="unassigned")))
        assert figures.caseload().unassigned == len(reviews)
        return reviews

    assert unassigned() == set()
    reviewer.is_active = False
    reviewer.save()
    assert unassigned() == {held}
    approver.role = "reviewer"
    approver.save()
    assert unassigned() == {held, handed_on}


def test_time_in_a_state_is_the_median_of_the_latest_stays(monkeypatch):
    monkeypatch.setattr(figures, "LATEST_STAYS", 3)
    review, sample, now = (
        make.opened(files={}),
        make.opened(files={}, is_sample=True),
        timezone.now(),
    )
    for age, (whose, hours) in enumerate(
        [(sample, 900), (review, 1), (review, 2), (review, 90), (review, 500)]
    ):
        ended = now - timedelta(days=age)
        Stay.objects.create(review=whose, state=State.INTAKE, ended_at=ended, seconds=hours * 3600)
    Review.objects.update(state_since=now - timedelta(days=3))
    intake = figures.caseload().states[0]
    assert (intake.usual, intake.longest.days) == (timedelta(hours=2), 3)


def test_each_figure_opens_a_list_of_as_many_reviews(client, manager, version, monkeypatch):
    monkeypatch.setattr(queues, "LATEST_REVIEWS", 40)
    portfolio.seed(version, 30, batch_size=3)
    newer = make.version(version="2", requirements=make.CHECKLIST["requirements"][:1])
    portfolio.seed(newer, 30, batch_size=3)
    Review.objects.filter(pk=make.opened(files={}).pk).update(due_date="2020-01-01")
    make.opened(files={}, is_sample=True)
    client.force_login(manager)
    page = client.get("/portfolio/").text

    # A link's figure is the first number in it, or else in the number cell of its line.
    before_it = r"(?:<strong>|latest |<strong>\$[^<]+</strong> on )?"
    own = re.findall(rf'href="(/\?[^"]+)"[^>]*>{before_it}(\d+)', page)
    heading = r'<th scope="row"[^>]*><a href="(/\?[^"]+)">'
    beside = re.findall(rf'(?s){heading}(?:(?!</tr>).)*?class="number[^>]*>(\d+) ?<', page)
    links = {html.unescape(address): int(figure) for address, figure in own + beside}
    for term in ("unassigned", "overdue", "state=", "person=", "failing=", "overruled=", "costly"):
        assert any(term in address and figure for address, figure in links.items()), term
    assert {each: client.get(each).context["page"].paginator.count for each in links} == links


def test_only_managers_and_admins_see_the_portfolio(client, reviewer, approver, manager, admin):
    for user, status in ((reviewer, 403), (approver, 403), (manager, 200), (admin, 200)):
        client.force_login(user)
        assert client.get("/portfolio/").status_code == status


def test_a_stalled_worker_and_an_old_queue_are_named(client, manager):
    def page():
        return " ".join(re.sub("<[^>]+>", "", client.get("/portfolio/").text).split())

    client.force_login(manager)
    assert "No worker is answering. Nothing is waiting now" in page()
    runs.start_run(review=make.opened(), actor=manager)
    Heartbeat.objects.create(worker="one", seen_at=timezone.now() - timedelta(hours=2))
    assert "the last was heard 2 hours ago. 2 steps cannot go on" in page()
    Heartbeat.objects.update(seen_at=timezone.now())
    assert "Workers are answering 2 steps in hand" in page()
    Step.objects.update(created_at=timezone.now() - timedelta(minutes=40))
    assert "The queue is old. Of 2 steps, the oldest has waited 40 minutes" in page()


def test_no_page_makes_more_queries_for_more_reviews(client, manager, version):
    def queries(user, address):
        client.force_login(user)
        client.get(address)
        with CaptureQueriesContext(connection) as made:
            assert client.get(address).status_code == 200
        return len(made)

    # Overdue and failing, since an empty list makes fewer queries.
    review, counts = make.reviewed(files={"plan.md": make.plan("15%")}, checklist=version), []
    Review.objects.update(due_date="2020-01-01")
    for count, batch_size in ((30, 3), (300, 60)):
        portfolio.seed(version, count, batch_size=batch_size)
        pages = portfolio.pages(manager, review)
        counts.append({name: queries(*page) for name, page in pages.items()})
    assert counts[0] == counts[1]
