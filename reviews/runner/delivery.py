"""Hands steps to the broker. One that is lost on the way is sent again by the sweeper."""

import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviews.models import Step

logger = logging.getLogger(__name__)

TASK = "reviews.perform_step"
TRANSFER_TASK = "reviews.perform_transfer"
SHORT, LONG = "short", "long"
SWEEPS = "sweeps"  # A queue of their own, so that they wait behind no batch.


def one_lease_on() -> datetime:
    return timezone.now() + timedelta(seconds=settings.ASSAY_LEASE_SECONDS)


def send(steps: Iterable[Step]) -> None:
    """Once the transaction commits, since a worker must find the row that it is told of."""
    messages = [(str(step.pk), step.queue) for step in steps]
    if messages:
        transaction.on_commit(lambda: _publish(messages))


def send_transfer(folder_id: UUID) -> None:
    transaction.on_commit(lambda: _publish([(str(folder_id), LONG)], TRANSFER_TASK))


def _publish(messages: list[tuple[str, str]], task: str = TASK) -> None:
    try:
        for row_id, queue in messages:
            current_app.send_task(task, [row_id], queue=queue, retry=False, ignore_result=True)
    except Exception as error:  # Each transport has errors of its own.
        logger.warning("The broker took no steps (%s). The sweeper will send them.", error)
