"""Runs inside the servers and workers under test. A fault lasts while its file is in `faults/`."""

import os
import signal
import time
from functools import partial
from pathlib import Path

from django.apps import AppConfig

from documents.reading import printed

POISON = b"% This file kills its reader."
_read_page = printed.read_page


def read_page_unless_poisoned(path, options, number):
    if POISON in path.read_bytes():
        os.abort()
    return _read_page(path, options, number)


class Faults(AppConfig):
    name = "tests.processes"

    def ready(self):
        from reviews.runner import delivery, phases
        from reviews.services import judging  # They need the apps to be loaded.

        printed.read_page = read_page_unless_poisoned
        phases.perform = partial(_perform, phases.perform)
        judging.end_run = partial(_end_run, judging.end_run)
        delivery._publish = partial(_publish, delivery._publish)
        os.open = partial(_open, os.open)


def _fault(name):
    return Path(os.environ["ASSAY_HOME"], "faults", name)


def _hold(name):
    """Says which process it is, and waits to be killed or let go."""
    if _fault(f"hold-{name}").exists():
        _fault(f"held-{os.getpid()}-{time.monotonic_ns()}").touch()
        while _fault(f"hold-{name}").exists():
            time.sleep(0.05)


def _perform(perform, step):
    """Faults come at the worst moment: the work is done, and its step has not yet ended."""
    outcome = perform(step)
    _hold(step.phase)
    _hold(step.queue)
    if step.phase == "read" and _fault(f"deadly-{step.file.name}").exists():
        os.kill(os.getpid(), signal.SIGKILL)
    return outcome


def _end_run(end_run, run, **options):
    end_run(run, **options)
    _hold("validate")  # The findings are written, and not yet committed.


def _publish(publish, messages):
    publish([each for each in messages for _ in range(2 if _fault("twice").exists() else 1)])


def _open(os_open, path, flags, *arguments, **options):
    """A new file on the full disk is /dev/full, so that the kernel itself refuses each write."""
    handle = os_open(path, flags, *arguments, **options)
    full = _fault("full")
    if flags & os.O_RDWR and full.exists() and str(path).startswith(full.read_text()):
        device = os_open("/dev/full", os.O_RDWR)
        os.dup2(device, handle, inheritable=False)
        os.close(device)
    return handle
