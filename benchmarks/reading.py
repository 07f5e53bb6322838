"""Reading plain text pages, tables included: speed against pdfplumber, and memory by length.

    python -m benchmarks.reading [PDF ...]

Without a file it makes up a plan with a table on every other page. Each measurement runs in a
new process, and counts the child processes that it starts. Exits 1 if reading is under 4 times
as fast as pdfplumber, or the peak memory of `assay read` is not flat.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import psutil
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Table

from documents.reading.limits import MB
from documents.reading.model import ReadOptions
from documents.reading.reader import read_file

T = TypeVar("T")

TIMED_PAGES, SHORT, LONG = 40, 100, 1000
TURNS = 3
FASTER = 4.0
FLAT = 1.25  # Ten times the pages may take this much more memory.
SAMPLE_SECONDS = 0.05
ASSAY = "from config.cli import main; main()"
WORDS = "soil carbon field sample owner period credit survey the of and in was each 2024 12.5%"


def write_plan(path: Path, pages: int) -> Path:
    choose, styles = random.Random(1), getSampleStyleSheet()
    story: list[Flowable] = []
    for number in range(pages):
        story.append(Paragraph(f"{number + 1}. Monitoring", styles["Heading2"]))
        for _ in range(3 if number % 2 else 7):
            story.append(Paragraph(" ".join(choose.choices(WORDS.split(), k=70)), styles["Normal"]))
        if number % 2:
            rows = [["Field", "Area", "Cores", "Stock", "Change"]]
            rows += [
                [f"F{row}", *(str(choose.randrange(999)) for _ in range(4))] for row in range(18)
            ]
            story.append(Table(rows, 80, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]))
        story.append(PageBreak())
    SimpleDocTemplate(str(path)).build(story)
    return path


def time_ours(path: Path) -> tuple[float, int]:
    """All that `read_file` does, here and in its child process: tables, sections and blocks too."""
    options = ReadOptions(workers=1)
    read_file(path, options=options)  # Libraries load only once, so neither side is timed on that.
    start = cpu_seconds()
    reading = read_file(path, options=options)
    return cpu_seconds() - start, len(reading.tables)


def time_pdfplumber(path: Path) -> tuple[float, int]:
    import pdfplumber  # Kept out of the process in which Assay is timed.

    start, tables = cpu_seconds(), 0
    with pdfplumber.open(path) as document:
        for page in document.pages:
            page.extract_words()
            tables += len(page.extract_tables())
            page.close()
    return cpu_seconds() - start, tables


def cpu_seconds() -> float:
    """Of this process and all that it started, such as OCR if a page needs it."""
    spent = (process.cpu_times() for process in family_of(psutil.Process()))
    return sum(t.user + t.system + t.children_user + t.children_system for t in spent)


def family_of(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def peak_of_command(path: Path, pages: int) -> tuple[float, float]:
    """Megabytes at the peak of `assay read`: with its child processes, and by itself."""
    arguments = ["read", str(path), "--out", str(path.parent)]
    command = psutil.Popen([sys.executable, "-c", ASSAY, *arguments], stdout=subprocess.DEVNULL)
    whole = own = 0
    while command.poll() is None:
        with suppress(psutil.Error):  # A process may end as it is looked at.
            sizes = [process.memory_info().rss for process in family_of(command)]
            whole, own = max(whole, sum(sizes)), max(own, sizes[0])
        time.sleep(SAMPLE_SECONDS)
    written = json.loads(Path(f"{path}.json").read_bytes())
    if command.returncode or len(written["pages"]) != pages:
        raise SystemExit(f"{path.name} was not read in full.")
    return whole / MB, own / MB


def apart(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def compare_speed(path: Path) -> bool:
    # The best of a few turns each, since other work on the machine only ever adds time.
    turns = [(apart(time_ours, path), apart(time_pdfplumber, path)) for _ in range(TURNS)]
    (ours, our_tables), (theirs, their_tables) = map(min, zip(*turns, strict=True))
    print(
        f"{path.name}: Assay {ours:.2f} CPU s ({our_tables} tables), "
        f"pdfplumber {theirs:.2f} CPU s ({their_tables} tables): {theirs / ours:.1f} times as fast"
    )
    return theirs / ours >= FASTER


def compare_memory(folder: Path) -> bool:
    peaks = []
    for pages in (SHORT, LONG):
        whole, own = peak_of_command(write_plan(folder / f"{pages}.pdf", pages), pages)
        print(f"assay read, {pages:,} pages: {whole:.0f} MB, of which {own:.0f} in its own process")
        peaks.append(whole)
    print(f"Ten times the pages take {peaks[1] / peaks[0]:.2f} times the memory")
    return peaks[1] / peaks[0] <= FLAT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, help="time these, and skip the memory test")
    if files := parser.parse_args().files:
        held = [compare_speed(path) for path in files]
    else:
        with tempfile.TemporaryDirectory() as name:
            plan = write_plan(Path(name, "plan.pdf"), TIMED_PAGES)
            held = [compare_speed(plan), compare_memory(Path(name))]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
