"""The far end of `isolation`: a process that runs one function after another for its parent."""

import contextlib
import fcntl
import gc
import os
import resource
import select
import signal
import sys
import threading
import traceback
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from documents.reading.model import UnreadableFile

OUT_OF_MEMORY = 86  # Exit status.
IDLE_SECONDS = 300  # Then the process leaves, and gives its memory back.
WATCH_SECONDS = 0.25
NICENESS = 5  # A click, or the judging of a file that was read, goes before reading the next.
# More than a page makes. Python's default has the collector go over each page's words many times.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


class Answer(NamedTuple):
    value: Any = None
    refusal: str | None = None  # The message of an `UnreadableFile`.
    fault: str | None = None  # The traceback of any other exception.


def serve(channel: int, lifeline: int, memory_bytes: int) -> None:
    _confine(lifeline, memory_bytes)
    os.nice(NICENESS)
    os.set_inheritable(channel, False)
    parent = Connection(channel)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with contextlib.suppress(EOFError, ConnectionError):
        while parent.poll(IDLE_SECONDS):
            parent.send(_answer(parent))
            gc.collect(1)  # A cycle left by this page may hold its image.
    os._exit(0)


def _answer(parent: Connection) -> Answer:
    function, arguments = parent.recv()
    try:
        return Answer(function(*arguments))
    except UnreadableFile as error:
        return Answer(refusal=str(error))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except Exception:
        return Answer(fault=traceback.format_exc())


def _confine(lifeline: int, memory_bytes: int) -> None:
    """Limit memory, and end this process group when the parent's end of `lifeline` closes."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        with contextlib.suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
        # The kernel sends SIGIO, which is fatal here even if a parser never releases the GIL.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=_watch, args=(lifeline, memory_bytes), daemon=True).start()


def _watch(lifeline: int, memory_bytes: int) -> None:
    """macOS ignores SIGIO and enforces no memory limit, so a thread looks after both."""
    watched = select.poll()
    watched.register(lifeline, select.POLLIN)
    while not watched.poll(WATCH_SECONDS * 1000):
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        if sys.platform == "darwin" and peak > memory_bytes:
            os._exit(OUT_OF_MEMORY)
    os.killpg(0, signal.SIGKILL)
