"""A batch on Redis: one worker held to one core, against two on a core each."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.speed.bench import Bench, Result, seconds_of, wait_for_runs
from tests.installations import Installation, Redis, new_database, until

_WARM_UP_FARMS = 4  # Enough for every worker to load its models.


def two_workers(bench: Bench) -> Iterator[Result]:
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    if len(cores) < 2 or not Redis.program:
        print("Two workers: not measured. It needs Linux, two cores and redis-server.")
        return
    count = bench.sizes.farms_for_two
    batch = bench.batch(count, after=_WARM_UP_FARMS)
    one, two = (_seconds_on(bench, batch, cores[:workers]) for workers in (1, 2))
    database = "PostgreSQL" if bench.postgresql else "SQLite"
    details = f"{count} farms on {database}: {two:.1f} s against {one:.1f} s."
    yield Result("Two workers / one, speed", one / two, 1.6, details, at_least=True)


def _seconds_on(bench: Bench, batch: Path, cores: list[int]) -> float:
    with ExitStack() as stack:
        folder = bench.folder()
        redis = stack.enter_context(Redis(folder))
        database = stack.enter_context(new_database(bench.postgresql)) if bench.postgresql else ""
        site = stack.enter_context(Installation(folder, DATABASE_URL=database, REDIS_URL=redis.url))
        workers = []
        for core in cores:
            workers.append(site.start("worker", "--concurrency=1"))
            workers[-1].cpu_affinity([core])  # Its pool and readers, started later, inherit it.
        site.run("batch", bench.batch(_WARM_UP_FARMS), "--shared-plan", "--queue")
        until(lambda: len(site.query("SELECT 1 FROM reviews_heartbeat")) == len(cores))
        wait_for_runs(site)

        # The whole batch waits before the clock starts, since taking it in is no worker's work.
        for worker in workers:
            worker.suspend()
        site.run("batch", batch, "--shared-plan", "--queue")
        for worker in workers:
            worker.resume()
        return seconds_of(lambda: wait_for_runs(site))
