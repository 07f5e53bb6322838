"""The worker processes of `assay serve`, and the broker that they use where there is no Redis."""

import logging
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import close_old_connections

from config.celery import app
from reviews.runner import steps, sweeper
from reviews.runner.delivery import LONG, SHORT

logger = logging.getLogger(__name__)


def renew_own_broker() -> None:
    """Whatever the old one held is in the database, and is sent again."""
    for path in settings.ASSAY_HOME.glob(f"{settings.ASSAY_BROKER_FILE.name}*"):
        path.unlink()
    with closing(sqlite3.connect(settings.ASSAY_BROKER_FILE)) as file:
        file.execute("PRAGMA journal_mode=WAL")
    with app.connection_for_write() as broker:  # Before two processes race to make its tables.
        for queue in (SHORT, LONG):
            broker.default_channel.queue_declare(queue)
    steps.expire_all(queues=[SHORT, LONG])


@contextmanager
def working() -> Iterator[None]:
    """A worker for each queue, so that a long scan holds up no short work, and the sweeper."""
    workers, stopping = [_Worker(SHORT), _Worker(LONG)], threading.Event()
    threading.Thread(target=_tend, args=[workers, stopping], name="sweeper", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        for worker in workers:
            worker.stop()


class _Worker:
    """It watches a pipe from this process, and so ends with it, however this one ends."""

    def __init__(self, queue: str) -> None:
        self._queue = queue
        self._start()

    def revive(self) -> None:
        if (code := self._process.poll()) is None:
            return
        logger.warning("The %s worker ended with code %s. Starting another.", self._queue, code)
        self.stop()
        self._start()
        if not settings.REDIS_URL:  # It was the only one, and had taken all the queue's messages.
            steps.expire_all(queues=[self._queue], crashed=True)

    def stop(self) -> None:
        self._process.communicate()

    def _start(self) -> None:
        options = ["--until-input-ends", f"--queue={self._queue}"]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "config", "worker", *options],
            stdin=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for this process alone.
        )


def _tend(workers: list[_Worker], stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            close_old_connections()
            for worker in workers:
                worker.revive()
            sweeper.sweep()
        except Exception:
            logger.exception("The sweep failed. It will be tried again.")
        stopping.wait(sweeper.pause_seconds())
