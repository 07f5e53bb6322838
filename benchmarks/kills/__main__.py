"""Kills web, workers, beat and Redis at random under load, and exits 1 if anything is lost.

Every acknowledged write must be there afterwards, every review must have the findings of a calm
run, and `assay verify` must pass. It needs the dev extra, and redis-server to start its own.
"""

import argparse
import random
import signal
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks.kills.load import Case, Reviewer, Submission
from benchmarks.kills.team import Team
from reviews import sample
from reviews.sample import issuance
from tests.installations import NO_MODELS, Installation, Person, Redis, new_database, until

LEASE_SECONDS = 10
LONGEST_PAUSE_SECONDS = 4
REVIEWERS_OF_A_KIND = 2
LONGEST_STALL_SECONDS = 900


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--postgresql", metavar="URL", help="a server for a scratch database; default: SQLite"
    )
    parser.add_argument("--no-models", action="store_true", help="judge by words alone")
    if not Redis.program:
        parser.error("redis-server is not installed")
    return parser.parse_args()


def submissions(person: Person) -> list[Submission]:
    checklists = {each["key"]: each["id"] for each in person.list("/checklists")}
    return [
        Submission("registration", checklists["soil-carbon-v1.2.2"], sample.files()),
        Submission("issuance", checklists["soil-carbon-issuance"], issuance.files()),
    ]


def keep_reviewing(reviewer: Reviewer, submission: Submission, stop: threading.Event) -> list[Case]:
    cases = []
    while not stop.is_set():
        cases.append(reviewer.review(submission))
    return cases


def kill_at_random(
    site: Installation, team: Team, load: list[Future[list[Case]]], chosen: argparse.Namespace
) -> None:
    """Some step must end between two kills, so that the work is really under way."""
    chance = random.Random(chosen.seed)

    def steps_ended() -> int:
        for failed in filter(Future.done, load):
            failed.result()
        return site.query("SELECT count(*) FROM reviews_step WHERE status = 'done'")[0][0]

    for number in range(1, chosen.kills + 1):
        before = steps_ended()
        until(lambda before=before: steps_ended() > before, LONGEST_STALL_SECONDS)
        time.sleep(chance.uniform(0, LONGEST_PAUSE_SECONDS))
        victim = chance.choice(team.next_in_line())
        team.kill_and_restart(victim)
        print(f"Kill {number}: {victim}", flush=True)


def measure(site: Installation, team: Team, chosen: argparse.Namespace) -> bool:
    person, stop = Person(team.url), threading.Event()
    reviewer, kinds = Reviewer(person), submissions(person)
    calm = {each.kind: reviewer.findings(reviewer.review(each)) for each in kinds}
    for kind, (status, *rows) in calm.items():
        if status != "done" or not rows:
            raise RuntimeError(f"The calm run of the {kind} ended as {status}.")

    pool = ThreadPoolExecutor(len(kinds) * REVIEWERS_OF_A_KIND)
    load = [
        pool.submit(keep_reviewing, reviewer, each, stop) for each in kinds * REVIEWERS_OF_A_KIND
    ]
    try:
        kill_at_random(site, team, load, chosen)
    finally:
        stop.set()
    cases = [case for each in load for case in each.result()]

    lost = [write for case in cases for write in reviewer.lost_writes(case)]
    differing = [case for case in cases if reviewer.findings(case) != calm[case.kind]]
    [(redone,)] = site.query("SELECT count(*) FROM reviews_step WHERE attempts > 1")
    verify = site.start("verify")
    verified = verify.wait() == 0
    print(f"Kills: {_tally(team.kills)}. Steps that were cut short and done again: {redone}.")
    print(f"Reviews: {_tally(Counter(case.kind for case in cases))}.")
    print(f"Acknowledged writes lost: {len(lost)} of {sum(case.writes for case in cases)}.", *lost)
    print(f"Reviews whose findings differ from a calm run's: {len(differing)}.")
    for case in differing:
        print(case.path, *(row for row in reviewer.findings(case) if row not in calm[case.kind]))
    print(verify.log.read_text().strip())
    return verified and not lost and not differing


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))


def main() -> int:
    chosen = options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its servers end with it.
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="assay-kills-")))
        redis = stack.enter_context(Redis(folder))
        database = stack.enter_context(new_database(chosen.postgresql)) if chosen.postgresql else ""
        site = Installation(
            folder,
            DATABASE_URL=database,
            REDIS_URL=redis.url,
            ASSAY_LEASE_SECONDS=LEASE_SECONDS,
            TMPDIR=folder,  # A killed process leaves its scratch files behind.
            **(NO_MODELS if chosen.no_models else {}),
        )
        stack.enter_context(site)
        return int(not measure(site, Team(site, redis), chosen))


if __name__ == "__main__":
    raise SystemExit(main())
