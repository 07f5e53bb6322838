"""How the pages' times and query counts change from 1,000 to 10,000 reviews.

    python -m benchmarks.portfolio [SMALL LARGE]

It works in a scratch database, on PostgreSQL if DATABASE_URL is set. It exits 1 if a page takes
more than twice its time, or more queries.
"""

import argparse
import logging
import os
import time
from dataclasses import dataclass

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.db import connection  # noqa: E402
from django.test import Client  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402

from accounts.models import User  # noqa: E402
from checklists.services import resolve_checklist  # noqa: E402
from tests import factories, portfolio  # noqa: E402

REPEATS = 15
ALLOWED_RATIO = 2


@dataclass(frozen=True, order=True)
class Cost:
    milliseconds: float
    queries: int


def cost_of(client: Client, address: str) -> Cost:
    # SQLite works inside this process, so processor time holds all and ignores other programs.
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    with CaptureQueriesContext(connection) as queries:
        started = clock()
        status = client.get(address).status_code
        seconds = clock() - started
    if status != 200:
        raise SystemExit(f"{address} answered with {status}.")
    return Cost(1000 * seconds, len(queries))


def best_costs(pages: dict[str, tuple[User, str]]) -> dict[str, Cost]:
    """The pages take turns, so that a busy moment of the machine spoils no page's every try."""
    clients = {user: Client(SERVER_NAME="localhost") for user, _ in pages.values()}
    for user, client in clients.items():
        client.force_login(user)
    rounds = [
        {name: cost_of(clients[user], address) for name, (user, address) in pages.items()}
        for _ in range(REPEATS)
    ]
    return {name: min(costs[name] for costs in rounds) for name in pages}


def measure(sizes: list[int]) -> list[dict[str, Cost]]:
    version = resolve_checklist(name_or_path=None, actor=None)
    manager, review = factories.user("manager", "manager"), factories.reviewed(checklist=version)
    results = []
    for before, size in zip([0, *sizes], sizes, strict=False):
        portfolio.seed(version, size - before)
        if connection.vendor == "postgresql":  # As its autovacuum would have, over the years.
            connection.cursor().execute("VACUUM ANALYZE")
        results.append(best_costs(portfolio.pages(manager, review)))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", type=int, nargs="?", default=1_000)
    parser.add_argument("large", type=int, nargs="?", default=10_000)
    sizes = parser.parse_args()
    logging.disable(logging.INFO)
    usual = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        small, large = measure([sizes.small, sizes.large])
    finally:
        connection.creation.destroy_test_db(usual, verbosity=0)

    print(f"{connection.vendor:<24}{sizes.small:>10,}{sizes.large:>10,}   ratio   queries")
    held = True
    for name, before in small.items():
        after = large[name]
        ratio = after.milliseconds / before.milliseconds
        held &= ratio <= ALLOWED_RATIO and after.queries <= before.queries
        times = f"{before.milliseconds:>7.0f} ms{after.milliseconds:>7.0f} ms"
        print(f"{name:<24}{times}{ratio:>8.2f}{before.queries:>6}{after.queries:>4}")
    return 0 if held else 1


if __name__ == "__main__":
    raise SystemExit(main())
