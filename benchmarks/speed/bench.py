"""What the measurements share: their sizes, their inputs, and how a result is judged."""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pypdfium2 import PdfDocument

from benchmarks.reading import write_plan
from reviews import sample
from tests import farms
from tests.installations import Installation, Person, until

LONGEST_SECONDS = 3600


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    target: float
    details: str
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.value >= self.target if self.at_least else self.value <= self.target

    def __str__(self) -> str:
        target = f"at {'least' if self.at_least else 'most'} {self.target:g}"
        verdict = "met" if self.met else "MISSED"
        return f"{verdict:<7}{self.name}: {self.value:.3g} ({target}). {self.details}"


@dataclass(frozen=True)
class Sizes:
    pages: int = 60  # Of the shorter plan, and likewise the smaller batch.
    farms: int = 10
    farms_for_two: int = 40
    reviewers: int = 20
    busy_seconds: int = 120
    repeats: int = 5


SMALL = Sizes(pages=6, farms=2, farms_for_two=3, reviewers=3, busy_seconds=10, repeats=1)


@dataclass
class Bench:
    scratch: Path
    documents: Path
    sizes: Sizes
    peer: Path
    postgresql: str | None
    issuance: Path | None = None
    _numbers: Iterator[int] = field(default_factory=itertools.count)

    def folder(self) -> Path:
        folder = self.scratch / str(next(self._numbers))
        folder.mkdir()
        return folder

    def submission(self) -> dict[str, bytes]:
        paths = sorted(path for path in self.documents.rglob("*") if path.is_file())
        return {str(path.relative_to(self.documents)): path.read_bytes() for path in paths}

    def batch(self, count: int, *, after: int = 0) -> Path:
        return farms.write(self.folder(), farms.files_of(farms.farms(after + count)[after:]))

    @contextmanager
    def server(self) -> Iterator[tuple[Installation, Person]]:
        """`assay serve`, once it has reviewed its sample and so has its models loaded."""
        with Installation(self.folder()) as site:
            site.serve()
            yield site, Person(site.url)


def invented_plan(path: Path, pages: int) -> Path:
    """The sample's plan, so that every phase has work, and then pages of prose and tables."""
    plan = PdfDocument(sample.files()["Project plan.pdf"])
    plan.import_pages(PdfDocument(write_plan(path, max(1, pages - len(plan))).read_bytes()))
    plan.save(path)
    return path


def seconds_of(work: Callable[[], object]) -> float:
    started = time.monotonic()
    work()
    return time.monotonic() - started


def wait_for_runs(site: Installation) -> None:
    """A run that failed, or left a step undone, would make the time meaningless."""
    running = "SELECT 1 FROM reviews_run WHERE status = 'running' LIMIT 1"
    until(lambda: not site.query(running), LONGEST_SECONDS)
    if failures := site.query("SELECT error FROM reviews_step WHERE status = 'failed'"):
        raise RuntimeError(f"A step failed: {failures[0][0]}")


def seconds_of_run(site: Installation, person: Person, review: str) -> float:
    """From the click on Run to the findings."""
    return seconds_of(lambda: (person.start_run(review), wait_for_runs(site)))
