"""Keeps the ledger of model calls, and with it the spending cap and the concurrency limit."""

import time
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from django.db import IntegrityError, transaction
from django.db.models import Max, Q, Sum
from django.utils import timezone

from reviews.models import ModelCall, Project, Run
from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm.cost import Usage
from reviews.pipeline.engines.llm.failures import cap_reached
from reviews.pipeline.engines.llm.ledger import Outage
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.registry import PROVIDERS
from reviews.selectors.engines import model_refusal, model_setting, spending_cap

NEVER = datetime(1970, 1, 1, tzinfo=UTC)
RENEW_SECONDS = 5.0
# A live call is heard from, or times out, within these and one silence of its stream.
SILENT_TIMEOUTS = 2
PLACES_OF_AN_ENGINE = 1000  # Each engine numbers its places apart, and so has its own limit.
SILENCE_MARGIN_SECONDS = 3 * RENEW_SECONDS


class RunLedger:
    def __init__(self, run: Run, options: ModelOptions) -> None:
        self._run = run
        self._options = options
        self._engine = options.provider.name
        first = PROVIDERS.index(options.provider) * PLACES_OF_AN_ENGINE
        self._places = range(first, first + PLACES_OF_AN_ENGINE)

    def open(self, *, purpose: str, attempt: int, most_it_can_cost: Decimal) -> "HeldCall | None":
        self._free_dead_places()
        try:
            with transaction.atomic():
                self._lock_run()
                place = self._free_place()
                if not self._within_cap(most_it_can_cost) or place is None:
                    return None
                call = ModelCall.objects.create(
                    run=self._run,
                    purpose=purpose,
                    attempt=attempt,
                    model=self._options.model,
                    host=self._options.host,
                    left_machine=not self._options.on_this_machine,
                    place=place,
                    cost=most_it_can_cost,
                    priced=self._options.price is not None,
                )
        except IntegrityError:
            return None  # Another run took the place first.
        return HeldCall(call)

    def outage(self) -> Outage:
        calls = self._run.model_calls
        answered = calls.filter(outage=False).aggregate(last=Max("ended_at"))["last"]
        answered = answered or NEVER
        failed = list(calls.filter(outage=True, ended_at__gt=answered))
        if not failed:
            return Outage()
        since = max(answered, min(call.heard_at for call in failed))
        return Outage(
            attempts=tuple(call.attempt for call in failed),
            seconds=(timezone.now() - since).total_seconds(),
            cause=failed[-1].failure,
        )

    def _lock_run(self) -> None:
        """Makes the run's calls take turns at the cap, and stops them once they are unwanted."""
        run = Run.objects.select_for_update().only("status", "error").get(pk=self._run.pk)
        self._check_wanted(run)
        # A farm's run also reads the shared plan, which may belong to another project.
        projects = Project.objects.filter(
            Q(reviews=self._run.review_id) | Q(reviews__farms=self._run.review_id)
        )
        for project in projects.distinct():
            if refusal := model_refusal(project, self._engine):
                raise EngineStopped(refusal)

    def _check_wanted(self, run: Run) -> None:
        if run.error or run.status != Run.Status.RUNNING:
            raise EngineStopped(run.error or "The run has ended.")

    def _free_place(self) -> int | None:
        taken = set(ModelCall.objects.filter(place__isnull=False).values_list("place", flat=True))
        allowed = self._places[: model_setting(self._engine, "CONCURRENCY")]
        return min(set(allowed) - taken, default=None)

    def _within_cap(self, most: Decimal) -> bool:
        """False while calls under way might still use up the room."""
        cap = spending_cap(self._engine)
        sums = self._run.model_calls.aggregate(
            spent=Sum("cost", filter=Q(place=None), default=0), committed=Sum("cost", default=0)
        )
        if sums["spent"] + most > cap:
            raise cap_reached(self._options, cap, sums["spent"], most)
        return sums["committed"] + most <= cap

    def _free_dead_places(self) -> None:
        """A killed worker's call keeps its worst-case cost, since nobody saw its bill."""
        waits = SILENT_TIMEOUTS * self._options.timeout + self._options.stream_silence
        ModelCall.objects.filter(
            place__range=(self._places[0], self._places[-1]),
            heard_at__lt=timezone.now() - timedelta(seconds=waits + SILENCE_MARGIN_SECONDS),
        ).update(place=None, failure="Its worker stopped.")


class QuestionLedger(RunLedger):
    """For calls that a person makes about a run's documents, after it has ended."""

    def _check_wanted(self, run: Run) -> None:
        pass


class HeldCall:
    def __init__(self, call: ModelCall) -> None:
        self._row = ModelCall.objects.filter(pk=call.pk)
        self._renewed = time.monotonic()

    def keep_alive(self) -> None:
        if time.monotonic() - self._renewed >= RENEW_SECONDS:
            self._renewed = time.monotonic()
            self._row.update(heard_at=timezone.now())

    def close(self, *, usage: Usage, cost: Decimal, failure: str, outage: bool) -> None:
        self._row.update(
            place=None,
            ended_at=timezone.now(),
            cost=cost,
            failure=failure,
            outage=outage,
            **asdict(usage),
        )
