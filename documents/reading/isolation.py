"""Runs functions in child processes, so that a file which kills or hangs its reader fails alone.

Children are plain subprocesses: Celery's workers may not use `multiprocessing`, and forking a
process that has threads is unsafe. They are slow to start, so they are kept between calls.
"""

import atexit
import contextlib
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from documents.reading import limits
from documents.reading.child import IDLE_SECONDS, OUT_OF_MEMORY, Answer
from documents.reading.model import UnreadableFile

logger = logging.getLogger(__name__)
T = TypeVar("T")

_START = (
    "import sys; sys.path[:] = sys.argv[4:]; "
    "from documents.reading.child import serve; serve(*map(int, sys.argv[1:4]))"
)
# Pages are the unit of parallel work; threads inside a library would only compete with them.
_ONE_THREAD = dict.fromkeys(
    ("OMP_THREAD_LIMIT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
# Left alone, glibc hands back each page image's memory, and faults it in again for the next.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}
# A parser has no use for keys, passwords or the addresses that hold them.
_PRIVATE = ("KEY", "SECRET", "TOKEN", "PASSWORD", "_URL")
_EXIT_SECONDS = 2  # From closing its channel to having an exit status.


class ReaderStopped(UnreadableFile):
    """The child process ran out of time or memory, or died."""


class ReaderDied(ReaderStopped):
    """It died, perhaps through no fault of the file."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Child:
    def __init__(self, memory_bytes: int) -> None:
        self.memory_bytes = memory_bytes
        self.last_used = time.monotonic()
        ours, theirs = socket.socketpair()
        watched, held = os.pipe()
        self._channel = Connection(ours.detach())
        self._lifeline = os.fdopen(held, "wb")
        inherited = {k: v for k, v in os.environ.items() if not any(p in k for p in _PRIVATE)}
        shared = (theirs.fileno(), watched)
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, (*shared, memory_bytes, *sys.path))],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=shared,
                env=inherited | _ONE_THREAD | _KEEP_MEMORY,
                start_new_session=True,  # So that it and its OCR program can be ended together.
            )
        finally:
            theirs.close()
            os.close(watched)

    @property
    def ready(self) -> bool:
        rested = time.monotonic() - self.last_used
        return not self._channel.closed and self._process.poll() is None and rested < IDLE_SECONDS

    def ask(self, function: Callable[..., Any], arguments: tuple, seconds: float) -> Answer:
        try:
            self._channel.send((function, arguments))
            if not self._channel.poll(seconds):
                raise ReaderStopped(f"Reading was stopped at its time limit of {seconds:g} s.")
            answer = self._channel.recv()
        except (EOFError, OSError):
            raise self._cause_of_death() from None
        self.last_used = time.monotonic()
        return answer

    def end(self) -> None:
        if not self._channel.closed:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self.let_go()

    def let_go(self) -> None:
        self._channel.close()
        self._lifeline.close()

    def _cause_of_death(self) -> ReaderStopped:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        status = self._process.returncode or 0
        if status == OUT_OF_MEMORY:
            limit = limits.megabytes(self.memory_bytes)
            return ReaderStopped(f"Reading was stopped at its memory limit of {limit}.")
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return ReaderDied(f"The reader crashed ({cause}).")


class Pool:
    """At most `size` children, shared by any number of threads, which are served in turn."""

    _idle: list[Child]
    _queue: deque[object]
    _lock: threading.Condition

    def __init__(self, size: int, *, memory_bytes: int = limits.READER_MEMORY_BYTES) -> None:
        self.size = size
        self.memory_bytes = memory_bytes
        self._children: set[Child] = set()
        self._start_afresh()
        atexit.register(self.close)
        os.register_at_fork(after_in_child=self._start_afresh)

    def run(self, function: Callable[..., T], *arguments: Any, seconds: float) -> T:
        """Call a module-level function in a child. Any failure is an `UnreadableFile`."""
        with self._turn():
            try:
                answer = self._ask(self._idle_child(), function, arguments, seconds)
            except ReaderDied:
                # An earlier file may have damaged that child, or the system may have killed it.
                answer = self._ask(self._new_child(), function, arguments, seconds)
        if answer.refusal is not None:
            raise UnreadableFile(answer.refusal)
        if answer.fault is not None:
            logger.warning("A reader failed.\n%s", answer.fault)
            cause = answer.fault.strip().splitlines()[-1][:200]
            raise UnreadableFile(f"The reader failed ({cause}).")
        return answer.value

    def warm_up(self, function: Callable[[], None]) -> None:
        """Start every child now, and have each call this, while the caller does other things."""

        def start() -> None:
            with contextlib.suppress(UnreadableFile):  # The first file will meet the same fault.
                self.run(function, seconds=limits.FILE_SECONDS)

        for _ in range(self.size):
            threading.Thread(target=start, daemon=True).start()

    def close(self) -> None:
        """End the children that are idle. Others are started when they are next needed."""
        with self._lock:
            idle, self._idle = self._idle, []
        for child in idle:
            self._end(child)

    def _ask(self, child: Child, function: Callable, arguments: tuple, seconds: float) -> Answer:
        try:
            answer = child.ask(function, arguments, seconds)
        except BaseException:
            self._end(child)
            raise
        with self._lock:
            self._idle.append(child)
        return answer

    def _idle_child(self) -> Child:
        while True:
            with self._lock:
                child = self._idle.pop() if self._idle else None
            if child is None:
                return self._new_child()
            if child.ready:
                return child
            self._end(child)

    def _new_child(self) -> Child:
        child = Child(self.memory_bytes)
        self._children.add(child)
        return child

    def _end(self, child: Child) -> None:
        child.end()
        self._children.discard(child)

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        """First come, first served. With a semaphore, a long scan would starve other files."""
        ticket = object()
        try:
            with self._lock:
                self._queue.append(ticket)
                self._lock.wait_for(lambda: self._queue.index(ticket) < self.size)
            yield
        finally:
            with self._lock:
                self._queue.remove(ticket)
                self._lock.notify_all()

    def _start_afresh(self) -> None:
        """A forked process must neither talk to its parent's children nor keep them alive."""
        for child in self._children:
            child.let_go()
        self._children = set()
        self._idle = []
        self._queue = deque()
        self._lock = threading.Condition()


readers = Pool(usable_cores())
# Apart from the readers, so that a person turning pages never waits behind OCR.
renderers = Pool(min(2, usable_cores()))
