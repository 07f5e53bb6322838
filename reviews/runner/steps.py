"""The life of a step: claimed under a lease, and ended only by the attempt that still holds it.

A message may be lost, late or doubled, and a worker may die at any line. None of that changes
what a run concludes.
"""

import logging
import time
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from reviews import logs
from reviews.models import Heartbeat, Run, Step, SubmittedFile
from reviews.pipeline.engines.base import EngineStopped
from reviews.runner import leases, phases
from reviews.runner.delivery import one_lease_on, send
from reviews.runner.phases import Outcome
from reviews.services import judging
from reviews.services.changes import holding

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
# These do not count as attempts. There is a limit, as a file may bring down its whole machine.
MAX_INTERRUPTIONS = 20
_LOST = "lost its worker"
_LONGEST_WAIT_LEASES = 10
# Each twin that ends wakes the next few. Were it to wake all, the plan that a hundred farms share
# would send five thousand messages for each of its steps.
_TWINS_WOKEN = 2


def perform_step(step_id: UUID | str, *, worker: str = "") -> None:
    step = _claim(step_id, worker)
    if step is None:
        return
    with logs.concerning(step.run.review_id), leases.renewed(_held(step)):
        started = time.monotonic()
        try:
            _attempt(step)
        except Exception as error:
            logger.exception("%s failed on attempt %d", step, step.attempts)
            if not connection.in_atomic_block:
                connection.close()  # The error may have been a dropped connection.
            _give_back(step, f"{step} met an internal error ({type(error).__name__}).")
        else:
            logger.info("%s took %.1f s", step, time.monotonic() - started)


def enlist(run: Run, steps: list[Step]) -> None:
    """Store new steps, and the last one if nothing else is left. The review must be held."""
    if run.error:
        for step in steps:
            step.status, step.error = Step.Status.FAILED, run.error
    Step.objects.bulk_create(steps)
    if not run.steps.filter(Step.OPEN).exists():
        steps = Step.objects.bulk_create([phases.last_step(run)])
    if not run.in_process:
        send(step for step in steps if step.status == Step.Status.WAITING)


def take_back_lapsed(steps: QuerySet[Step]) -> None:
    """Free the steps whose worker has died, or fail those that keep killing it."""
    for step in steps.filter(status=Step.Status.RUNNING, due_at__lt=timezone.now()):
        with logs.concerning(step.run.review_id):
            logger.warning("%s %s on attempt %d", step, _LOST, step.attempts)
            if _was_interrupted(step):
                step.interruptions += 1
            _give_back(step, f"{step} {_LOST} {step.attempts} times.")


def adopt_abandoned() -> None:
    """Give the workers each run whose starter was doing its steps, and has stopped."""
    unattended = Step.objects.filter(Step.OPEN, due_at__lt=timezone.now(), run__in_process=True)
    if runs := list(unattended.values_list("run", flat=True)):
        Run.objects.filter(pk__in=runs).update(in_process=False)


def resend_waiting() -> None:
    """Ever more rarely, since a step may only be far back in a long queue."""
    now, lease = timezone.now(), timedelta(seconds=settings.ASSAY_LEASE_SECONDS)
    late = Step.objects.filter(status=Step.Status.WAITING, due_at__lt=now)
    for step in late.only("queue", "created_at"):
        pause = min(max(lease, now - step.created_at), lease * _LONGEST_WAIT_LEASES)
        if late.filter(pk=step.pk).update(due_at=now + pause):
            send([step])


def expire_all(*, queues: list[str], crashed: bool = False) -> None:
    """For when their messages and workers are known to be gone: the next sweep sends every step.

    If the worker `crashed`, one of its steps may be the cause, so their attempts count.
    """
    lost = Step.objects.filter(Step.OPEN, queue__in=queues, run__in_process=False)
    Heartbeat.objects.filter(worker__in=lost.values("worker")).delete()
    lost.update(due_at=timezone.now(), worker="" if crashed else F("worker"))


def _was_interrupted(step: Step) -> bool:
    """A step that kills its process leaves the worker alive. A restart does not."""
    # A lease lapses at least three quarters of its span after the death.
    lately = timezone.now() - timedelta(seconds=settings.ASSAY_LEASE_SECONDS / 2)
    lives = Heartbeat.objects.filter(worker=step.worker, seen_at__gt=lately).exists()
    return bool(step.worker) and not lives and step.interruptions < MAX_INTERRUPTIONS


def _claim(step_id: UUID | str, worker: str) -> Step | None:
    this = Step.objects.filter(pk=step_id)
    waiting = this.filter(status=Step.Status.WAITING)
    # The database lets one step of a key run at a time. Its twins are sent again when it ends.
    try:
        with transaction.atomic():
            claimed = waiting.update(
                status=Step.Status.RUNNING,
                attempts=F("attempts") + 1,
                due_at=one_lease_on(),
                worker=worker,
            )
    except IntegrityError:
        return None
    # After the commit, since on SQLite every other writer waits for it.
    return this.select_related("run__review", "run__version", "file").get() if claimed else None


def _held(step: Step) -> QuerySet[Step]:
    return Step.objects.filter(pk=step.pk, status=Step.Status.RUNNING, attempts=step.attempts)


def _attempt(step: Step) -> None:
    if step.phase == Step.Phase.VALIDATE:
        _end(step, phases.compare_documents(step.run))
        return
    twins = Step.objects.filter(key=step.key, reusable=True)
    earlier = twins.values_list("result", flat=True).first()
    try:
        outcome = Outcome(earlier, reusable=True) if earlier else phases.perform(step)
    except EngineStopped as stop:
        outcome = Outcome(error=str(stop), stops_run=True)
    _end(step, outcome, phases.next_step(step, outcome))


def _give_back(step: Step, error: str) -> None:
    if step.counted_attempts >= MAX_ATTEMPTS:
        _end(step, Outcome(error=f"{error} Run the review again."))
        return
    freed = _held(step).update(
        status=Step.Status.WAITING, due_at=one_lease_on(), interruptions=step.interruptions
    )
    if freed and not step.run.in_process:
        send([step])


def _end(step: Step, outcome: Outcome, following: Step | None = None) -> None:
    run = step.run
    with holding(run.review):
        status = Step.Status.FAILED if outcome.error else Step.Status.DONE
        if not _held(step).update(
            status=status, result=outcome.result, reusable=outcome.reusable, error=outcome.error
        ):
            return
        twins = Step.objects.filter(key=step.key, status=Step.Status.WAITING, run__in_process=False)
        send(twins.only("queue")[:_TWINS_WOKEN])
        run.refresh_from_db(fields=["status", "error"])
        if run.status != Run.Status.RUNNING:
            return
        if step.phase == Step.Phase.VALIDATE:
            lost = run.steps.filter(error__contains=f" {_LOST} ").first()
            run.error = run.error or (lost.error if lost else "")
            judging.end_run(run, failure=outcome.error)
            return
        if step.phase == Step.Phase.READ and not run.trial:
            _note_on_file(step, outcome)
        if outcome.stops_run:
            _stop(run, outcome.error)
        enlist(run, [following] if following else [])


def _note_on_file(step: Step, outcome: Outcome) -> None:
    assert step.file_id  # Only the step that validates has none.
    result = outcome.result or {}
    SubmittedFile.objects.filter(pk=step.file_id, review=step.run.review_id).update(
        reading=result.get("reading"), survey_data=result.get("survey", {}), failure=outcome.error
    )


def _stop(run: Run, error: str) -> None:
    """Reading goes on, since it needs no engine and the next run will use it."""
    run.error = error
    run.save(update_fields=["error"])
    unfinished = run.steps.filter(Step.OPEN).exclude(phase=Step.Phase.READ)
    unfinished.update(status=Step.Status.FAILED, error=error)
