import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from documents.reading import limits
from documents.reading.isolation import Pool
from documents.reading.model import UnreadableFile

AMPLE = 60  # Seconds.


@pytest.fixture
def pool():
    pool = Pool(2, memory_bytes=200 * limits.MB)
    yield pool
    pool.close()


def script(text):
    start = "import os; from documents.reading.isolation import readers\n"
    return subprocess.Popen([sys.executable, "-c", start + text], stdout=subprocess.PIPE, text=True)


def has_ended(pid):
    deadline = time.monotonic() + AMPLE
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def test_threads_share_a_few_children(pool):
    with ThreadPoolExecutor(6) as threads:
        pids = set(threads.map(lambda _: pool.run(os.getpid, seconds=AMPLE), range(30)))
        texts = list(threads.map(lambda n: pool.run(str, n, seconds=AMPLE), range(30)))
    assert len(pids) <= 2 and os.getpid() not in pids
    assert texts == [str(n) for n in range(30)]


@pytest.mark.parametrize(
    ("call", "seconds", "cause"),
    [
        ((os.abort,), AMPLE, r"crashed \(Abort"),
        ((time.sleep, AMPLE), 0.2, "time limit of 0.2 s"),
        ((int, "x"), AMPLE, "ValueError"),
        pytest.param(
            (bytearray, 400 * limits.MB),
            AMPLE,
            "memory limit of 200 MB",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="enforced late elsewhere"),
        ),
    ],
)
def test_a_failure_names_its_cause_and_costs_nothing_else(pool, call, seconds, cause):
    with pytest.raises(UnreadableFile, match=cause):
        pool.run(*call, seconds=seconds)
    assert pool.run(str, 1, seconds=AMPLE) == "1"


def test_a_child_that_was_killed_while_idle_is_replaced(pool):
    first = pool.run(os.getpid, seconds=AMPLE)
    os.kill(first, signal.SIGKILL)
    assert pool.run(os.getpid, seconds=AMPLE) != first


def test_children_are_not_given_secrets(pool, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "invented")
    assert pool.run(os.getenv, "ANTHROPIC_API_KEY", seconds=AMPLE) is None


def test_a_busy_child_dies_with_its_parent():
    busy = "print(readers.run(os.getpid, seconds=60), flush=True)\n"
    busy += "readers.run(sum, range(10**12), seconds=60)"
    with script(busy) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        before = child.cpu_times().user
        while child.cpu_times().user < before + 0.05:
            time.sleep(0.01)
        parent.kill()
    assert has_ended(child.pid)


def test_a_prefork_worker_starts_children_of_its_own():
    forked = (
        "import billiard\n"
        "def show(): print(readers.run(os.getppid, seconds=60) == os.getpid(), flush=True)\n"
        "show()\n"
        "worker = billiard.get_context('fork').Process(target=show, daemon=True)\n"
        "worker.start(); worker.join(); show()"
    )
    with script(forked) as parent:
        assert parent.stdout.read().split() == ["True"] * 3
