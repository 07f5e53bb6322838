from io import BytesIO

import pytest

from reviews.runner import inline_runner
from reviews.services import batches
from tests import factories as make
from tests import farms

BOUNDARY = {
    "requirement_id": "BOUNDARY",
    "category": "Project area",
    "requirement_text": "The project's land is mapped.",
    "validation_type": "document_presence",
    "scope": "farm",
    "rules": [{"kind": "document", "any_of": ["boundary"]}],
    "criteria": {"topics": ["Project area"], "meets": ["The field boundaries are mapped."]},
}


@pytest.fixture
def version(db):
    """BUFFER is asked of the plan; TENURE and BOUNDARY of each farm."""
    buffer, _, tenure, _ = make.CHECKLIST["requirements"]
    return make.version(requirements=[buffer, tenure, BOUNDARY])


@pytest.fixture
def gather(reviewer):
    def gathered(files, actor=reviewer):
        batch = batches.open_batch(actor=actor, name="Invented Vale")
        for name, content in files.items():
            batches.add_upload(batch=batch, actor=actor, name=name, content=BytesIO(content))
        return batch

    return gathered


@pytest.fixture
def run_farms(gather, reviewer, version):
    """Runs farms that share a plan. Gives the batch, then each farm's review."""

    def run(*batch_of_farms, changes=None, work=True):
        files = farms.files_of(batch_of_farms)
        needed = {name: files[name] for name in files if not name.endswith((".pdf", ".csv"))}
        batch = gather(needed | (changes or {}))
        _, *reviews = batches.start(
            batch=batch, actor=reviewer, choices=batches.Choices(version, shared_plan=True)
        )
        if work:
            inline_runner.work_off()
        for review in reviews:
            review.refresh_from_db()
        return batch, *reviews

    return run
