"""What commands share that print the words of documents."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management.base import BaseCommand, CommandError, OutputWrapper
from django.db import connection
from django.db.models import QuerySet

from reviews.models import Run
from reviews.selectors.runs import steps_under_way

WRONG_CALL = 2
PROGRESS_SECONDS = 2.0  # A run that ends sooner prints no progress.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # A document's words must not steer the terminal.


class TerminalCommand(BaseCommand):
    def say(self, line: str) -> None:
        self.stdout.write(_printable(line, self.stdout))

    @contextmanager
    def showing_progress(self, runs: QuerySet[Run]) -> Iterator[None]:
        """On standard error, so that the results can be piped."""
        ended = threading.Event()
        watcher = threading.Thread(target=self._print_progress, args=[runs, ended])
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            watcher.join()

    def _print_progress(self, runs: QuerySet[Run], ended: threading.Event) -> None:
        started, shown = time.monotonic(), list[str]()
        while not ended.wait(PROGRESS_SECONDS):
            if (steps := steps_under_way(runs)) and steps != shown:
                line, shown = f"{time.monotonic() - started:4.0f} s  {', '.join(steps)}", steps
                self.stderr.write(_printable(line, self.stderr), style_func=str)
        connection.close()


def check_writable(output: Path) -> None:
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        existed = output.exists()
        output.open("a").close()
        if not existed:
            output.unlink()
    except OSError as error:
        message = f"{output} cannot be written: {error.strerror}."
        raise CommandError(message, returncode=WRONG_CALL) from error


def _printable(line: str, stream: OutputWrapper) -> str:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return _CONTROL.sub(" ", line).encode(encoding, "replace").decode(encoding)
