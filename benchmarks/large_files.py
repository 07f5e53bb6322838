"""What it costs to refuse a file past a limit, and to read a large CSV file.

    python -m benchmarks.large_files

Each file is invented, and is given to `assay read` in a new process. Exits 1 if a refusal takes
over twice the processor time of reading a tiny file, or a process takes 250 MB for the CSV file.
"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import docx
import openpyxl
import psutil

from benchmarks.reading import ASSAY, SAMPLE_SECONDS, family_of
from documents.reading import limits

MOST_TIMES_START = 2.0
MOST_MEGABYTES = 250
CSV_ROWS, COLUMNS = 40_000, 10  # 1.6 MB.


class Cost(NamedTuple):
    seconds: float
    largest: float  # Megabytes of the largest process.
    together: float


def cost_of_reading(path: Path, *, refused: bool = False) -> Cost:
    arguments = ["read", str(path), "--out", str(path.parent)]
    quiet = subprocess.DEVNULL
    command = psutil.Popen([sys.executable, "-c", ASSAY, *arguments], stdout=quiet, stderr=quiet)
    seconds, largest, together = {}, 0, 0
    while command.poll() is None:
        with suppress(psutil.Error):  # A process may end as it is looked at.
            family = family_of(command)
            seconds |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
            sizes = [process.memory_info().rss for process in family]
            largest, together = max(largest, *sizes), max(together, sum(sizes))
        time.sleep(SAMPLE_SECONDS)
    if ("which is the limit" in Path(f"{path}.json").read_text()) != refused:
        raise SystemExit(f"{path.name} was {'not ' * refused}refused.")
    return Cost(sum(seconds.values()), largest / limits.MB, together / limits.MB)


def write_csv(path: Path, rows: int) -> Path:
    chance = random.Random(1)
    lines = (
        ",".join(str(chance.randrange(100, 1000)) for _ in range(COLUMNS)) for _ in range(rows)
    )
    path.write_text("\n".join(lines))
    return path


def write_long_word_file(path: Path) -> Path:
    document = docx.Document()
    for _ in range(limits.MAX_WORDS // 1000 + 1):
        document.add_paragraph("word " * 1000)
    document.save(str(path))
    return path


def write_long_workbook(path: Path) -> Path:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for number in range(limits.MAX_CELLS // COLUMNS + 1):
        sheet.append([number] * COLUMNS)
    book.save(path)
    return path


def main() -> int:
    held = []
    with tempfile.TemporaryDirectory() as name:
        start = cost_of_reading(write_csv(Path(name, "tiny.csv"), 3))
        for write, file in (
            (write_long_word_file, "long.docx"),
            (write_long_workbook, "long.xlsx"),
        ):
            times = cost_of_reading(write(Path(name, file)), refused=True).seconds / start.seconds
            print(f"Refusing {file} takes {times:.1f} times the processor time of a tiny file")
            held.append(times <= MOST_TIMES_START)
        large = cost_of_reading(write_csv(Path(name, "large.csv"), CSV_ROWS))
    for label, cost in (("A tiny CSV file", start), (f"{CSV_ROWS * COLUMNS:,} cells", large)):
        print(f"{label}: {cost.largest:.0f} MB in the largest process, {cost.together:.0f} in all")
    return int(not all(held) or large.largest >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
