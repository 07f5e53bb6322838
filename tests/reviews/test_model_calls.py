"""The limits that the ledger keeps for all workers."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from reviews.models import ModelCall, Run
from reviews.permissions import COMMAND_LINE
from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm import anthropic, calls
from reviews.pipeline.engines.llm.calls import Caller
from reviews.pipeline.engines.llm.cost import Usage
from reviews.pipeline.engines.llm.excerpts import split
from reviews.pipeline.engines.llm.failures import CallFailed, ServerTrouble
from reviews.pipeline.engines.llm.prompts import Task, instructions, question
from reviews.pipeline.engines.llm.transport import Attempt
from reviews.selectors.engines import model_options
from reviews.services import model_calls, runs
from reviews.services.model_calls import RunLedger
from tests import factories
from tests.model_server import serving
from tests.reviews.pipeline.engines.llm.bench import CHECKLIST, source_of

pytestmark = pytest.mark.django_db

ASKED = instructions(Task.MAP, [question(Task.MAP, CHECKLIST.requirements[0], CHECKLIST)])


@pytest.fixture(autouse=True)
def server(request, settings):
    with serving(settings, getattr(request, "param", "claude")) as running:
        yield running


def new_ledger():
    run = runs.start_run(review=factories.opened(), actor=COMMAND_LINE, in_process=True)
    return RunLedger(run, model_options(run.engine))


def take(ledger, most="1", attempt=1):
    return ledger.open(purpose="map", attempt=attempt, most_it_can_cost=Decimal(most))


def end(call, cost="0", failure=""):
    call.close(usage=Usage(), cost=Decimal(cost), failure=failure, outage=bool(failure))


def ask(ledger):
    return Caller(model_options(), ledger).call("map", split(source_of())[0], ASKED)


@pytest.mark.django_db(transaction=True)
def test_the_concurrency_limit_holds_across_runs_and_connections(server, settings, monkeypatch):
    settings.ASSAY_CLAUDE_CONCURRENCY = 2
    monkeypatch.setattr(calls, "PLACE_POLL_SECONDS", 0.02)
    pair, inside, seen = threading.Barrier(2, timeout=60), [], []

    def linger(request):
        inside.append(id(request))
        pair.wait()  # Two do get in together.
        time.sleep(0.1)
        seen.append(len(inside))
        inside.remove(id(request))

    def work(ledger):
        try:
            return ask(ledger)
        finally:
            connection.close()

    server.on_request = linger
    ledgers = [new_ledger() for _ in range(3)] * 2
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(work, ledgers))

    assert (len(replies), max(seen)) == (6, 2)
    assert not ModelCall.objects.exclude(place=None).exists()


@pytest.mark.parametrize(
    ("server", "minutes"), [("claude", 4), ("openai", 16)], indirect=["server"]
)
def test_a_killed_workers_place_is_freed_and_a_live_ones_is_kept(settings, monkeypatch, minutes):
    settings.ASSAY_CLAUDE_CONCURRENCY = settings.ASSAY_OPENAI_CONCURRENCY = 2
    ledger = new_ledger()
    take(ledger, "3")
    live = take(ledger)
    assert take(ledger) is None

    ModelCall.objects.update(heard_at=timezone.now() - timedelta(minutes=minutes))
    monkeypatch.setattr(model_calls, "RENEW_SECONDS", 0)
    live.keep_alive()

    assert take(ledger) is not None
    assert take(ledger) is None
    assert ModelCall.objects.get(failure="Its worker stopped.").cost == 3


def test_each_engine_has_its_own_places(settings):
    settings.ASSAY_CLAUDE_CONCURRENCY = settings.ASSAY_OPENAI_CONCURRENCY = 1
    first = new_ledger()
    with serving(settings, "openai"):
        second = RunLedger(Run.objects.get(), model_options("openai"))

    assert take(first) and take(second)
    assert not take(first) and not take(second)


def test_calls_under_way_cannot_pass_the_cap_together():
    ledger = new_ledger()
    first = take(ledger, "6")

    assert take(ledger, "6") is None
    end(first, "3")
    end(take(ledger, "6"), "2")
    with pytest.raises(EngineStopped, match=r"cap of \$10.00: \$5.00 is spent"):
        take(ledger, "6")


def test_a_run_that_has_stopped_makes_no_more_calls():
    ledger = new_ledger()
    Run.objects.update(error="The API key was refused.")

    with pytest.raises(EngineStopped, match="refused"):
        take(ledger)


def test_an_answer_ends_an_outage():
    ledger = new_ledger()
    end(take(ledger), failure="Overloaded.")
    end(take(ledger, attempt=2), failure="Still overloaded.")

    assert (ledger.outage().attempts, ledger.outage().cause) == ((1, 2), "Still overloaded.")
    end(take(ledger))
    assert (ledger.outage().attempts, ledger.outage().seconds) == ((), 0)


@pytest.mark.parametrize("retry_after", [0, 86400])
@pytest.mark.parametrize("seconds_to_fail", [0, 12, 20, 30, 35])
def test_any_steady_failure_stops_the_run_within_two_minutes(
    monkeypatch, seconds_to_fail, retry_after
):
    """With the real waits and limits, on a clock that the test turns."""
    ledger, passed = new_ledger(), []

    def sleep(seconds):
        passed.append(seconds)
        gone = timedelta(seconds=seconds)
        ModelCall.objects.update(heard_at=F("heard_at") - gone, ended_at=F("ended_at") - gone)

    def fail(*_):
        sleep(seconds_to_fail)
        return Attempt(Usage(), ServerTrouble("It failed.", retry_after))

    monkeypatch.setattr(calls, "time", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(anthropic, "attempt", fail)

    with pytest.raises(EngineStopped, match="keep failing"):
        try:
            ask(ledger)
        except CallFailed:
            ask(ledger)
    assert ModelCall.objects.count() >= 2
    assert sum(passed) <= 100
