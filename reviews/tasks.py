"""What a Celery worker does: steps by id, sweeps, and a sign of life."""

import logging
import threading
import time
from typing import Any

from celery import current_task, shared_task, signals
from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.utils import timezone

from reviews.models import Heartbeat
from reviews.runner import delivery, steps, sweeper, transfers

logger = logging.getLogger(__name__)


@shared_task(name=delivery.TASK)
def perform_step(step_id: str) -> None:
    steps.perform_step(step_id, worker=current_task.request.hostname or "")


@shared_task(name=delivery.TRANSFER_TASK)
def perform_transfer(folder_id: str) -> None:
    transfers.perform_transfer(folder_id)


@shared_task(name="reviews.sweep")
def sweep() -> None:
    sweeper.sweep()


@signals.task_prerun.connect
def _check_connection(**signal: Any) -> None:
    """As before a request: one that is old or was dropped is opened again."""
    close_old_connections()


@signals.worker_ready.connect
def _show_signs_of_life(sender: Any, **signal: Any) -> None:
    threading.Thread(target=_beat, args=[sender.hostname], name="heartbeat", daemon=True).start()


def _beat(worker: str) -> None:
    while True:
        try:
            Heartbeat.objects.update_or_create(worker=worker, defaults={"seen_at": timezone.now()})
        except DatabaseError as error:
            logger.warning("The worker cannot reach the database: %s", error)
        connection.close()  # A forked child must not inherit it.
        time.sleep(sweeper.pause_seconds())
