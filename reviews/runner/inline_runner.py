"""Does the steps of runs in this process, with no broker, as `assay review` does."""

import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet

from reviews.models import Run, Step
from reviews.runner import steps
from reviews.runner.delivery import one_lease_on

_PAUSE_SECONDS = 0.5


def work_off(runs: QuerySet[Run] | None = None, *, threads: int = 0) -> None:
    """Return when the runs, by default all, have no open step. No threads means this one."""
    pending = Step.objects.filter(Step.OPEN, run__in=Run.objects.all() if runs is None else runs)
    in_hand: dict[Future[None], UUID] = {}
    with ThreadPoolExecutor(max(threads, 1)) as pool:
        while in_hand or pending.exists():
            ready = _ready(pending).exclude(pk__in=in_hand.values())
            free = list(ready.values_list("pk", flat=True)[: max(threads, 1) - len(in_hand)])
            if threads:
                in_hand |= {pool.submit(_perform_in_thread, step): step for step in free}
            elif free:
                steps.perform_step(free[0])
                continue
            if not _wait_for_one(in_hand):
                steps.take_back_lapsed(Step.objects.all())
                # These are looked after here, so a server's sweeper need not send them.
                pending.filter(status=Step.Status.WAITING).update(due_at=one_lease_on())


def _ready(pending: QuerySet[Step]) -> QuerySet[Step]:
    """A large file goes through all its phases first, or it would end alone on one core."""
    running = Step.objects.filter(status=Step.Status.RUNNING).values("key")
    waiting = pending.filter(status=Step.Status.WAITING).exclude(key__in=running)
    return waiting.order_by("run__created_at", "-file__document__size", "created_at")


def _wait_for_one(in_hand: dict[Future[None], UUID]) -> bool:
    if not in_hand:
        time.sleep(_PAUSE_SECONDS)  # Another process holds what is left.
        return False
    ended, _ = wait(in_hand, _PAUSE_SECONDS, FIRST_COMPLETED)
    for future in ended:
        del in_hand[future]
        future.result()
    return bool(ended)


def _perform_in_thread(step_id: UUID) -> None:
    try:
        steps.perform_step(step_id)
    finally:
        connection.close()
