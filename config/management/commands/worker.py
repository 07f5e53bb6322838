import os
import secrets
import signal
import socket
import sys
import threading
import warnings
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connections

from config.celery import app
from documents.reading.isolation import readers, usable_cores
from reviews.runner.delivery import LONG, SHORT, SWEEPS

# How often the SQLite broker is asked. At its own pace, each phase of a run would wait a second.
_POLL_SECONDS = 0.2


class Command(BaseCommand):
    help = "Start a Celery worker: processes on Redis, threads on the SQLite broker."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=[SHORT, LONG], help="default: both")
        parser.add_argument(
            "--concurrency", type=int, default=usable_cores(), help="steps at once; default: cores"
        )
        parser.add_argument(
            "--until-input-ends",
            action="store_true",
            help="stop when standard input closes, so as not to outlive the starting process",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["concurrency"] < 1:
            raise CommandError("--concurrency must be 1 or more.", returncode=2)
        if options["until_input_ends"]:
            threading.Thread(target=_stop_with_input, daemon=True).start()
        queues = [options["queue"]] if options["queue"] else [SHORT, LONG]
        if not settings.REDIS_URL:
            app.connection().get_transport_cls().polling_interval = _POLL_SECONDS
        elif SHORT in queues:
            queues.append(SWEEPS)
        if settings.REDIS_URL:  # Each forked process has readers of its own, so each gets a share.
            readers.size = max(1, usable_cores() // options["concurrency"])
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # They would import every page of the site.
        # To root, Celery recommends an option that this command does not have.
        warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
        connections.close_all()  # A forked child must not inherit one.
        # A container that restarts has the same host name and process id, and is another worker.
        name = f"{options['queue'] or 'all'}-{os.getpid()}-{secrets.token_hex(3)}"
        app.worker_main(
            [
                "--quiet",
                "worker",
                f"--pool={'prefork' if settings.REDIS_URL else 'threads'}",
                f"--concurrency={options['concurrency']}",
                f"--queues={','.join(queues)}",
                f"--hostname={name}@{socket.gethostname()}",
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            ]
        )


def _stop_with_input() -> None:
    """At once: the sweeper sends an unfinished step again."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    if settings.REDIS_URL and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # The pool's processes too.
    os._exit(0)
