"""Installations in which a test can bring about faults, and see what a review came to."""

import itertools
from contextlib import contextmanager
from io import BytesIO

import psutil
from reportlab.pdfgen.canvas import Canvas

from tests import factories as make
from tests.installations import (
    NO_MODELS,
    Installation,
    Person,
    until,
)

LEASE_SECONDS = 4
SLOTS = 2  # Of each worker on Redis.
_copies = itertools.count(1)


def submission():
    """The same words each time in different bytes, so that no step reuses an earlier result."""
    title, padding = BytesIO(), b"\n" * next(_copies)
    canvas = Canvas(title, invariant=True)
    text = canvas.beginText(60, 780)
    text.textLines(make.title().decode().replace("#", ""))
    canvas.drawText(text)
    canvas.save()
    return {
        "plan.md": make.plan("15%") + padding,
        "title.pdf": title.getvalue() + padding,
        "notes.txt": b"The gates of Invented Meadow are kept shut." + padding,
    }


class Site(Installation):
    """An installation in which faults can be brought about. See `faults`."""

    redis = None

    def __init__(self, folder, **variables):
        super().__init__(
            folder,
            DJANGO_SETTINGS_MODULE="tests.processes.settings",
            ASSAY_LEASE_SECONDS=LEASE_SECONDS,
            TMPDIR=folder / "scratch",
            **NO_MODELS,
            **variables,
        )
        self.faults = self.home / "faults"
        self.faults.mkdir(parents=True)
        (folder / "scratch").mkdir()

    def start_worker(self, queue):
        return self.start("worker", f"--queue={queue}", f"--concurrency={SLOTS}")

    @contextmanager
    def fault(self, name, detail=""):
        (self.faults / name).write_text(str(detail))
        try:
            yield
        finally:
            for path in [self.faults / name, *self.faults.glob("held-*")]:
                path.unlink()

    def held(self, steps=1):
        """The process of a step that a fault holds, once it holds so many."""
        until(lambda: len(list(self.faults.glob("held-*"))) >= steps)
        return psutil.Process(int(next(self.faults.glob("held-*")).name.split("-")[1]))

    def outcome(self, review):
        """All that a review's last run left, but for ids. Whatever was stored twice would show."""
        run = self.admin.ended_run(review)
        of_run = f"run_id = '{run['id'].replace('-', '')}'"
        findings = f"SELECT id FROM reviews_finding WHERE {of_run}"
        return {
            "status": run["status"],
            "findings": [
                (each["requirement_id"], each["status"], each["message"], *_quotes(each))
                for each in self.admin.list(f"{review}/findings")
            ],
            "files": [
                (each["name"], each["status"]) for each in self.admin.list(f"{review}/files")
            ],
            "steps": sorted(self.query(f"SELECT phase, status FROM reviews_step WHERE {of_run}")),
            "rows": [
                len(self.query(findings)),
                len(
                    self.query(f"SELECT id FROM reviews_evidence WHERE finding_id IN ({findings})")
                ),
                len(self.query(f"SELECT id FROM reviews_mapping WHERE {of_run}")),
            ],
            "events": [
                event["action"]
                for event in self.admin.list(f"{review}/audit")
                if run["id"] in str(event["after"])
            ],
        }

    def review(self, files=None):
        review = self.admin.open_review(files or submission())
        self.admin.start_run(review)
        return review

    def settle(self):
        """Signs in, and keeps the outcome of a run that nothing disturbs."""
        self.admin = Person(self.url)
        self.undisturbed = self.outcome(self.review())
        assert {status for _, status in self.undisturbed["steps"]} == {"done"}, self.logs()
        assert any("15%" in finding[2] for finding in self.undisturbed["findings"])


def _quotes(finding):
    return [citation["quote"] for citation in finding["citations"]]
