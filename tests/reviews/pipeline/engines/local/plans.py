"""Invented plans, and what the local engine makes of them."""

from functools import cache
from pathlib import Path

import checklists
from checklists.files import read_checklist_file
from checklists.spec.kinds import DocumentKind
from reviews.pipeline.assemble import assemble
from reviews.pipeline.engines.base import Source
from reviews.pipeline.findings import FileFacts
from reviews.pipeline.validation import validate
from tests.reviews.pipeline.values.drafting import reading_of


@cache
def bundled():
    return read_checklist_file(next((Path(checklists.__file__).parent / "bundled").glob("*.json")))


def requirement(number, **changes):
    return bundled().requirements[number - 1].model_copy(update=changes)


def checklist_of(*requirements):
    return bundled().model_copy(update={"requirements": list(requirements)})


def source_of(text, kind=DocumentKind.PROJECT_PLAN):
    return Source(f"{kind}-{len(text)}", kind, reading_of(text), Path("absent"))


def evidence_of(engine, asked, *sources):
    checklist = checklist_of(asked)
    found = [
        record
        for source in sources
        for record in engine.extract(
            source, checklist, engine.map(source, checklist).mappings
        ).evidence
    ]
    return assemble(asked, found, _files(sources))


def finding_of(engine, asked, *sources):
    evidence = evidence_of(engine, asked, *sources)
    return validate(asked, checklist_of(asked), evidence, _files(sources))


def _files(sources):
    return [FileFacts(document=s.document, name=s.kind.label, kind=s.kind) for s in sources]
