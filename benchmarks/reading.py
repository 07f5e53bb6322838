"""Reading plain text pages, tables included: speed against pdfplumber, and memory by length.

    python -m benchmarks.reading [PDF ...]

Without a file it makes up a plan with a table on every other page. Each measurement runs in a
new process. Exits 1 if reading is under 4 times as fast as pdfplumber, or memory is not flat.
"""

import argparse
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Table

from documents.reading import codec, printed
from documents.reading.model import Page, ReadOptions
from documents.reading.tables import find_tables

T = TypeVar("T")

TIMED_PAGES, SHORT, LONG = 40, 100, 1000
TURNS = 3
FASTER = 4.0
FLAT = 1.25  # Ten times the pages may take this much more memory.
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


def pages_of(path: Path) -> Iterator[Page]:
    """As a child process reads them, and as its parent gets them."""
    options = ReadOptions()
    for number in range(1, printed.count_pages(path, options) + 1):
        yield codec.load_page(printed.read_page(path, options, number))


def time_ours(path: Path) -> tuple[float, int]:
    next(pages_of(path))  # Libraries load once for all files, so neither side is timed on that.
    start = cpu_seconds()
    tables = find_tables(pages_of(path))
    return cpu_seconds() - start, len(tables)


def time_pdfplumber(path: Path) -> tuple[float, int]:
    import pdfplumber  # Kept out of the processes whose memory is measured.

    start, tables = cpu_seconds(), 0
    with pdfplumber.open(path) as document:
        for page in document.pages:
            page.extract_words()
            tables += len(page.extract_tables())
            page.close()
    return cpu_seconds() - start, tables


def peak_of_page_reader(path: Path) -> float:
    for _ in pages_of(path):
        pass
    return peak_megabytes()


def peak_with_all_pages_kept(path: Path) -> float:
    find_tables(list(pages_of(path)))
    return peak_megabytes()


def cpu_seconds() -> float:
    """With that of OCR, if a page needs it."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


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
    short, long = (apart(write_plan, folder / f"{pages}.pdf", pages) for pages in (SHORT, LONG))
    low, high = apart(peak_of_page_reader, short), apart(peak_of_page_reader, long)
    print(f"Page reader: {low:.0f} MB for {SHORT} pages, {high:.0f} MB for {LONG:,}")
    kept = (apart(peak_with_all_pages_kept, long) - high) / LONG
    print(f"The finished reading, which its caller holds: {kept:.2f} MB a page")
    return high / low <= FLAT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, help="time these, and skip the memory test")
    if files := parser.parse_args().files:
        held = [compare_speed(path) for path in files]
    else:
        with tempfile.TemporaryDirectory() as name:
            plan = apart(write_plan, Path(name, "plan.pdf"), TIMED_PAGES)
            held = [compare_speed(plan), compare_memory(Path(name))]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
