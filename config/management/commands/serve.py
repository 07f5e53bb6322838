import os
import signal
import threading
import time
from contextlib import AbstractContextManager, ExitStack, suppress
from importlib import import_module
from typing import Any

import filelock
import waitress
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from waitress.channel import HTTPChannel

from checklists.services import install_bundled
from config import database, full_disk, tuning, workers
from config.wsgi import application
from documents.reading import limits
from reviews.models import Run
from reviews.services import first_start

_WEB_THREADS = 8
_CONNECTIONS = 500  # A browser keeps six open, and waitress takes only 100 unless told.
_SAMPLE_SECONDS = 300  # The first run fetches the models. Past this, the page shows its progress.


class Command(BaseCommand):
    help = "Start the web server, the workers and the sweeper. Ctrl-C stops them all."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--no-sample", action="store_true", help="load no invented sample")
        parser.add_argument(
            "--web-only",
            action="store_true",
            help="where `assay worker` and `assay beat` run apart; loads no sample",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["web_only"] and not settings.REDIS_URL:
            raise CommandError("--web-only needs REDIS_URL, to reach the workers.", returncode=2)
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt), ExitStack() as running:
            if not settings.REDIS_URL:
                running.enter_context(_only_server())
                workers.renew_own_broker()
            server = _web_server(options["host"], options["port"])
            with database.alone():
                install_bundled()
                self._welcome_first_admin()
            import_module(settings.ROOT_URLCONF)
            tuning.keep_pauses_short()
            threading.Thread(target=server.run, name="web", daemon=True).start()
            running.callback(server.task_dispatcher.shutdown)  # Lets requests in hand end.
            if not options["web_only"]:
                running.enter_context(workers.working())
                if not options["no_sample"]:
                    self._review_sample()
            connection.close()
            self._say(f"Assay is at {settings.ASSAY_URL}/ (Ctrl-C stops it)")
            while True:
                time.sleep(1)  # Another thread may take the signal, which then wakes nobody.
        self._say("Stopped.")

    def _welcome_first_admin(self) -> None:
        chosen = os.environ.get("ASSAY_ADMIN_PASSWORD", "")
        if password := first_start.create_first_admin(password=chosen):
            shown = "as in ASSAY_ADMIN_PASSWORD" if chosen else f"{password} (shown only once)"
            self._say(f"Sign in as {first_start.ADMIN_NAME}. Password: {shown}")

    def _review_sample(self) -> None:
        if (run := first_start.load_sample()) is None:
            return
        self._say("Reviewing the sample. The first run also fetches the local models.")
        deadline = time.monotonic() + _SAMPLE_SECONDS
        while run.status == Run.Status.RUNNING and time.monotonic() < deadline:
            time.sleep(0.25)
            run.refresh_from_db(fields=["status"])
        first_start.load_issuance_sample()  # Nobody need wait for this one.

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def _only_server() -> AbstractContextManager[object]:
    try:
        return filelock.FileLock(settings.ASSAY_HOME / "serve.lock").acquire(timeout=0)
    except filelock.Timeout as error:
        raise CommandError(f"Assay is already serving {settings.ASSAY_HOME}.") from error


def _web_server(host: str, port: int) -> Any:
    if not 0 <= port < 2**16:
        raise CommandError("--port must be between 0 and 65535.", returncode=2)
    behind_proxy = settings.SECURE_PROXY_SSL_HEADER or settings.ALLAUTH_TRUSTED_PROXY_COUNT
    HTTPChannel.parser_class = full_disk.RequestParser
    try:
        server = waitress.create_server(
            application,
            host=host,
            port=port,
            threads=_WEB_THREADS,
            connection_limit=_CONNECTIONS,
            asyncore_use_poll=True,  # `select` cannot watch that many.
            max_request_body_size=limits.MAX_UNZIPPED_BYTES,
            # Behind a proxy Django itself decides which of these headers to believe.
            clear_untrusted_proxy_headers=not behind_proxy,
        )
    except (OSError, ValueError) as error:
        raise CommandError(
            f"Cannot listen on {host}:{port}: {error}. Try another --host or --port."
        ) from error
    if not os.environ.get("ASSAY_URL"):
        # A name such as localhost can give several sockets.
        [(_, port), *_] = getattr(server, "effective_listen", None) or [("", server.effective_port)]
        settings.ASSAY_URL = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
    return server
