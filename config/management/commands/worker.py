import os
import signal
import socket
import sys
import threading
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connections

from config.celery import app
from reviews.services.delivery import LONG, SHORT
from reviews.services.pool import usable_cores


class Command(BaseCommand):
    help = "Start a Celery worker: processes on Redis, threads on the SQLite broker."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=[SHORT, LONG], help="default: both")
        parser.add_argument("--concurrency", type=int, help="steps at once; default: by cores")
        parser.add_argument(
            "--until-input-ends",
            action="store_true",
            help="stop when standard input closes, so as not to outlive the starting process",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["until_input_ends"]:
            threading.Thread(target=_stop_with_input, daemon=True).start()
        connections.close_all()  # A forked child must not inherit one.
        queue = options["queue"]
        app.worker_main(
            [
                "--quiet",
                "worker",
                f"--pool={'prefork' if settings.REDIS_URL else 'threads'}",
                f"--concurrency={options['concurrency'] or usable_cores()}",
                f"--queues={queue or f'{SHORT},{LONG}'}",
                f"--hostname={queue or 'all'}-{os.getpid()}@{socket.gethostname()}",
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            ]
        )


def _stop_with_input() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    if settings.REDIS_URL:
        os.killpg(0, signal.SIGKILL)  # The pool's processes too; the starter gave us our own group.
    os._exit(0)  # At once: the sweeper sends an unfinished step again.
