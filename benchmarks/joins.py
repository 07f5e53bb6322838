"""How the time and memory of a join grow with its rows.

    python -m benchmarks.joins [SMALL LARGE]

It reads two CSV files, finds their columns, stores and loads them as a run does, and joins them.
It exits 1 if either cost grows more than half again as fast as the rows.
"""

import argparse
import gc
import random
import time
import tracemalloc

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.kinds import DocumentKind
from documents.reading.formats.sheets import delimited
from documents.reading.model import Reading
from reviews.pipeline.calculations.measuring import measure
from reviews.pipeline.calculations.records import Measurements
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.validation import validate

ALLOWED_EXCESS = 1.5
FAULT_EVERY = 1000  # Rows.
CHECKLIST = ChecklistSpec.model_validate(
    {
        "methodology_id": "join",
        "methodology_name": "A join",
        "requirements": [
            {
                "requirement_id": "JOIN",
                "requirement_text": "Both lists are of the same trees.",
                "validation_type": "cross_document",
                "rules": [{"kind": "join", "key": "tree id", "compare": ["height", "girth"]}],
            }
        ],
    }
)


def two_tables(rows: int) -> list[Reading]:
    """The second is shuffled, and differs in one row of each thousand."""
    chance = random.Random(rows)
    first = [(f"T{n:07}", chance.uniform(1, 40), chance.uniform(10, 300)) for n in range(rows)]
    second = [
        (key, high + (n % FAULT_EVERY == 0), wide) for n, (key, high, wide) in enumerate(first)
    ]
    chance.shuffle(second)
    lines = (
        [f"{key},{high:.2f},{wide:.1f}" for key, high, wide in each] for each in (first, second)
    )
    readings = (delimited.read("\n".join(["Tree id,Height,Girth", *each])) for each in lines)
    return [reading for reading in readings if reading]


def join(readings: list[Reading]) -> int:
    files = []
    for name, reading in zip("ab", readings, strict=True):
        stored = measure(
            name, reading, CHECKLIST, lambda texts, _: [0] * len(texts)
        ).model_dump_json()
        measured = Measurements.model_validate_json(stored)
        files.append(
            FileFacts(document=name, name=name, kind=DocumentKind.RECORDS, measurements=measured)
        )
    return validate(CHECKLIST.requirements[0], CHECKLIST, [], files).calculations[0].fault_count


def cost_of(rows: int) -> tuple[float, float]:
    """Processor seconds, and the most megabytes in use beyond the readings."""
    readings = two_tables(rows)
    gc.collect()
    started = time.process_time()
    faults = join(readings)
    seconds = time.process_time() - started
    if faults != len(range(0, rows, FAULT_EVERY)):
        raise SystemExit(f"The join of {rows} rows found {faults} faults.")
    tracemalloc.start()
    join(readings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 50_000])
    small, large = parser.parse_args().sizes
    join(two_tables(10))  # Loads the libraries.
    costs = {rows: cost_of(rows) for rows in (small, large)}
    for rows, (seconds, megabytes) in costs.items():
        print(f"{rows:>8,} rows: {seconds:5.2f} s, {megabytes:5.0f} MB")
    ratios = [more / less for less, more in zip(costs[small], costs[large], strict=True)]
    print(
        f"{large / small:.1f} times the rows: {ratios[0]:.1f} the time, {ratios[1]:.1f} the memory"
    )
    return int(max(ratios) > ALLOWED_EXCESS * large / small)


if __name__ == "__main__":
    raise SystemExit(main())
