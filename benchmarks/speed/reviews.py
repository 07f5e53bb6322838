"""One review: against the other reader, as a new round, and at ten times the size."""

import statistics
import subprocess
import threading
import venv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.speed.bench import (
    Bench,
    Result,
    invented_plan,
    seconds_of,
    seconds_of_run,
    wait_for_runs,
)
from tests import farms
from tests.installations import Installation, until

PEER = "pymupdf4llm==2.2"  # It is AGPL, so it lives in an environment of its own.
_CONVERT = """
import sys, pymupdf4llm
for path in sys.argv[1:]:
    pymupdf4llm.to_markdown(path, page_chunks=True, use_ocr=False)
"""
_SAMPLE_SECONDS = 0.5
_GB = 1e9


def against_peer(bench: Bench) -> Iterator[Result]:
    yield _against_peer(bench, "Whole review", 0.33, bench.documents)
    yield _against_peer(bench, "With no Tesseract", 0.5, bench.documents, ocr_engine="rapidocr")
    if bench.issuance:
        yield _against_peer(bench, "Issuance", 0.6, bench.issuance, "soil-carbon-issuance")


def _against_peer(
    bench: Bench,
    name: str,
    target: float,
    documents: Path,
    checklist: str = "",
    ocr_engine: str = "auto",
) -> Result:
    """Both from a cold command. Assay's time includes making its database.

    They take turns and their medians are compared, since a shared machine's speed drifts.
    """
    python = bench.peer / "bin" / "python"
    if not python.exists():
        venv.create(bench.peer, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-qqq", PEER], check=True)
    # Once for each, unmeasured: it downloads the models, and reads the programs from disk.
    subprocess.run([python, "-c", _CONVERT], check=True, stdout=subprocess.DEVNULL)
    warm_up = farms.write(bench.folder(), {"plan.md": farms.shared_plan()})
    Installation(bench.folder()).run("review", warm_up)

    command = [python, "-c", _CONVERT, *sorted(documents.rglob("*.pdf"))]
    convert = partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
    review = ["review", documents, *(["--checklist", checklist] if checklist else [])]
    sites = [
        Installation(bench.folder(), ASSAY_OCR_ENGINE=ocr_engine)
        for _ in range(bench.sizes.repeats)
    ]
    pairs = [(seconds_of(partial(site.run, *review)), seconds_of(convert)) for site in sites]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    [(pages,)] = sites[0].query("SELECT count(*) FROM documents_page")
    details = f"{pages} pages reviewed in {ours:.1f} s; only converted, in {theirs:.1f} s."
    return Result(f"{name} / pymupdf4llm", ours / theirs, target, details)


def new_round(bench: Bench) -> Iterator[Result]:
    with bench.server() as (site, person):
        review = person.open_review(bench.submission())
        first = seconds_of_run(site, person, review)
        person.upload(review, "title.md", farms.title("Marta Example", 1))
        second = seconds_of_run(site, person, review)
        short = seconds_of_run(site, person, person.open_review({"plan.md": farms.shared_plan()}))
    details = f"{second:.1f} s against {first:.1f} s."
    yield Result("New round / first run", second / first, 0.25, details)
    details = f"{short:.1f} s against {first:.1f} s."
    yield Result("One-page plan / first run", short / first, 0.15, details)


def ten_times(bench: Bench) -> Iterator[Result]:
    """Each size on a new server, so that none gains from what another left in a cache."""
    for things, measure, count in [
        ("pages", _plan_of, bench.sizes.pages),
        ("farms", _batch_of, bench.sizes.farms),
    ]:
        (small, _), (large, memory) = measure(bench, count), measure(bench, count * 10)
        details = f"{count * 10} in {large:.1f} s; {count} in {small:.1f} s."
        yield Result(f"Ten times the {things}, time", large / small, 11, details)
        details = "The largest worker with its readers, at its peak."
        yield Result(f"Ten times the {things}, GB", memory / _GB, 1.5, details)


def _plan_of(bench: Bench, pages: int) -> tuple[float, int]:
    plan = invented_plan(bench.folder() / "plan.pdf", pages).read_bytes()
    with bench.server() as (site, person), _memory_of_workers(site) as samples:
        review = person.open_review({"Project plan.pdf": plan})
        return seconds_of_run(site, person, review), max(samples)


def _batch_of(bench: Bench, count: int) -> tuple[float, int]:
    with bench.server() as (site, _), _memory_of_workers(site) as samples:
        command = site.start("batch", bench.batch(count), "--shared-plan", "--queue")
        # The clock starts with the intake: the command's own start would flatter the ratio.
        until(lambda: command.poll() is not None or site.query("SELECT 1 FROM reviews_batch"))
        seconds = seconds_of(lambda: (command.wait(), wait_for_runs(site)))
        if command.returncode:
            raise RuntimeError(command.log.read_text())
        return seconds, max(samples)


@contextmanager
def _memory_of_workers(site: Installation) -> Iterator[list[int]]:
    workers = [each for each in site.family() if "worker" in each.cmdline()]
    samples, ended = [0], threading.Event()

    def sample() -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    family = [worker, *worker.children(recursive=True)]
                    samples.append(sum(process.memory_info().rss for process in family))

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        ended.set()
