"""Keeps the ledger of model calls, and with it the spending cap and the concurrency limit."""

import time
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Max, Q, Sum
from django.utils import timezone

from reviews.models import ModelCall, Project, Run
from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.claude.cost import Usage
from reviews.pipeline.engines.claude.ledger import Outage
from reviews.pipeline.engines.claude.options import ClaudeOptions
from reviews.selectors.engines import claude_refusal

NEVER = datetime(1970, 1, 1, tzinfo=UTC)
RENEW_SECONDS = 5.0
# A live call is heard from, or times out, within one timeout for sending and one for waiting.
SILENT_TIMEOUTS = 2
SILENCE_MARGIN_SECONDS = 3 * RENEW_SECONDS


class RunLedger:
    def __init__(self, run: Run, options: ClaudeOptions) -> None:
        self._run = run
        self._options = options

    def open(self, *, purpose: str, attempt: int, most_it_can_cost: Decimal) -> "HeldCall | None":
        self._free_dead_places()
        try:
            with transaction.atomic():
                self._lock_run()
                place = _free_place()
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
        if run.error or run.status != Run.Status.RUNNING:
            raise EngineStopped(run.error or "The run has ended.")
        # A farm's run also reads the shared plan, which may belong to another project.
        projects = Project.objects.filter(
            Q(reviews=self._run.review_id) | Q(reviews__farms=self._run.review_id)
        )
        for project in projects.distinct():
            if refusal := claude_refusal(project):
                raise EngineStopped(refusal)

    def _within_cap(self, most: Decimal) -> bool:
        """False while calls under way might still use up the room."""
        cap = settings.ASSAY_CLAUDE_CAP
        sums = self._run.model_calls.aggregate(
            spent=Sum("cost", filter=Q(place=None), default=0), committed=Sum("cost", default=0)
        )
        if sums["spent"] + most > cap:
            raise EngineStopped(
                f"The run stopped at its spending cap of ${cap:.2f}: ${sums['spent']:.2f} is "
                f"spent, and the next call could cost ${most:.2f}. Raise ASSAY_CLAUDE_CAP and "
                "run again: what was already answered is kept."
            )
        return sums["committed"] + most <= cap

    def _free_dead_places(self) -> None:
        """A killed worker's call keeps its worst-case cost, since nobody saw its bill."""
        silence = SILENT_TIMEOUTS * self._options.timeout + SILENCE_MARGIN_SECONDS
        ModelCall.objects.filter(
            place__isnull=False, heard_at__lt=timezone.now() - timedelta(seconds=silence)
        ).update(place=None, failure="Its worker stopped.")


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


def _free_place() -> int | None:
    taken = set(ModelCall.objects.filter(place__isnull=False).values_list("place", flat=True))
    return min(set(range(settings.ASSAY_CLAUDE_CONCURRENCY)) - taken, default=None)
