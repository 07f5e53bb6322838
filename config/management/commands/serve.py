import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import filelock
import waitress
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import close_old_connections

from checklists.services import install_bundled
from config.celery import app
from config.wsgi import application
from documents.reading import limits
from reviews.models import Run
from reviews.services import first_start, steps, sweeper
from reviews.services.delivery import LONG, SHORT
from reviews.services.pool import usable_cores

logger = logging.getLogger(__name__)

_WEB_THREADS = 8
_SAMPLE_SECONDS = 300  # The first run fetches the models. Past this, the page shows its progress.


class Command(BaseCommand):
    help = "Start the web server, a worker and the sweeper. Ctrl-C stops them all."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--no-sample", action="store_true", help="load no invented sample")
        parser.add_argument(
            "--web-only",
            action="store_true",
            help="where `assay worker` and `assay beat` run apart",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["web_only"] and not settings.REDIS_URL:
            raise CommandError("--web-only needs REDIS_URL, to reach the workers.", returncode=2)
        for name in ("SIGINT", "SIGTERM"):
            signal.signal(getattr(signal, name), signal.default_int_handler)
        with suppress(KeyboardInterrupt), ExitStack() as running:
            if not settings.REDIS_URL:
                running.enter_context(_own_broker())
            server = _web_server(options["host"], options["port"])
            install_bundled()
            self._welcome_first_admin()
            worker = None if options["web_only"] else running.enter_context(_Worker())
            threading.Thread(target=server.run, name="web", daemon=True).start()
            if worker:
                threading.Thread(target=_sweep_forever, args=[worker], daemon=True).start()
            if worker and not options["no_sample"] and (run := first_start.load_sample()):
                self._say("Reviewing the sample. The first run also fetches the language models.")
                _wait_for(run)
            self._say(f"Assay is at {settings.ASSAY_URL}/ (Ctrl-C stops it)")
            while True:
                time.sleep(3600)
        self._say("Stopped.")

    def _welcome_first_admin(self) -> None:
        chosen = os.environ.get("ASSAY_ADMIN_PASSWORD", "")
        if password := first_start.create_first_admin(password=chosen):
            shown = "as in ASSAY_ADMIN_PASSWORD" if chosen else f"{password} (shown only once)"
            self._say(f"Sign in as {first_start.ADMIN_NAME}. Password: {shown}")

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


class _Worker:
    """A worker process that ends with this one, however this one ends."""

    def __enter__(self) -> "_Worker":
        self.wanted = True
        self._start()
        return self

    def __exit__(self, *error: object) -> None:
        self.wanted = False
        self.process.communicate()

    def revive(self) -> None:
        if self.wanted and self.process.poll() is not None:
            logger.warning("The worker ended with code %s. Starting another.", self.process.poll())
            self.process.communicate()
            self._start()

    def _start(self) -> None:
        # More steps than cores, so that a long scan leaves room for short work.
        options = ["--until-input-ends", f"--concurrency={usable_cores() + 2}"]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "config", "worker", *options],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )


@contextmanager
def _own_broker() -> Iterator[None]:
    """A new SQLite broker. Whatever the old one held is in the database, and is sent again."""
    try:
        lock = filelock.FileLock(settings.ASSAY_HOME / "serve.lock").acquire(timeout=0)
    except filelock.Timeout as error:
        raise CommandError(f"Assay is already serving {settings.ASSAY_HOME}.") from error
    with lock:
        for path in settings.ASSAY_HOME.glob(f"{settings.ASSAY_BROKER_FILE.name}*"):
            path.unlink()
        with app.connection_for_write() as broker:  # Before two processes race to make its tables.
            for queue in (SHORT, LONG):
                broker.default_channel.queue_declare(queue)
        steps.expire_all()
        yield


def _web_server(host: str, port: int) -> Any:
    try:
        server = waitress.create_server(
            application,
            host=host,
            port=port,
            threads=_WEB_THREADS,
            max_request_body_size=limits.MAX_UNZIPPED_BYTES,
            # Behind a proxy Django itself decides which of these headers to believe.
            clear_untrusted_proxy_headers=not settings.SECURE_PROXY_SSL_HEADER,
        )
    except (OSError, OverflowError, ValueError) as error:
        raise CommandError(
            f"Cannot listen on {host}:{port}: {error}. Try another --port."
        ) from error
    if not os.environ.get("ASSAY_URL"):
        # A name such as localhost can give several sockets.
        [(_, port), *_] = getattr(server, "effective_listen", None) or [("", server.effective_port)]
        settings.ASSAY_URL = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
    return server


def _sweep_forever(worker: _Worker) -> None:
    while True:
        try:
            worker.revive()
            close_old_connections()
            sweeper.sweep()
        except Exception:
            logger.exception("The sweep failed. It will be tried again.")
        time.sleep(sweeper.pause_seconds())


def _wait_for(run: Run) -> None:
    deadline = time.monotonic() + _SAMPLE_SECONDS
    while run.status == Run.Status.RUNNING and time.monotonic() < deadline:
        time.sleep(0.5)
        run.refresh_from_db(fields=["status"])
