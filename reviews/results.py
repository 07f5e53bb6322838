"""A run's findings as the JSON that `assay review` writes. Scripts rely on these keys."""

from typing import Any

from reviews.models import Run
from reviews.pipeline.calculations.records import Calculation, Input, RowFault
from reviews.pipeline.evidence import Citation
from reviews.pipeline.findings import FileFacts, Finding, Status, Survey
from reviews.selectors.runs import findings_of

Json = dict[str, Any]


def results_of(run: Run) -> Json:
    files, stored = run.files, findings_of(run)
    names = {facts.document: facts.name for facts in reversed(files)}
    requirements = []
    for requirement in run.checklist.requirements:
        code = requirement.requirement_id
        finding = (
            stored[code].record
            if code in stored
            else Finding(
                requirement_id=code, status=Status.NOT_CHECKED, message=run.error, confidence=0
            )
        )
        requirements.append(
            {"requirement_id": code, "validation_type": requirement.validation_type.value}
            | _finding(finding, names)
        )
    return {
        "review_id": str(run.review_id),
        "engine": run.engine,
        "checklist": run.checklist.methodology_id,
        "error": run.error or None,
        "notes": run.notes,
        "rejected": run.rejected,
        "documents": [_document(facts) for facts in files] + _superseded(files),
        "requirements": requirements,
        "submission_checks": [
            {
                "name": check.name,
                "status": check.status.value,
                "message": check.message,
                "citations": [_citation(citation, names) for citation in check.citations],
            }
            for check in run.checks
        ],
    }


def _document(facts: FileFacts) -> Json:
    unread = facts.survey.unread_pages
    return {
        "file": facts.name,
        "kind": facts.kind.value,
        "status": "failed" if facts.failure else "partly_read" if unread else "read",
        "period": facts.period.label if facts.period else None,
        "pages": facts.survey.pages,
        "unread_pages": unread,
        "error": facts.failure or None,
        "sha256": facts.document or None,
    }


def _superseded(files: list[FileFacts]) -> list[Json]:
    unused = {
        member.name: _document(facts.model_copy(update={"survey": Survey(pages=member.pages)}))
        | {"file": member.name, "status": "superseded", "sha256": member.document}
        for facts in files
        for member in (facts.editions.members if facts.editions else ())
        if not member.used
    }
    return list(unused.values())


def _finding(finding: Finding, names: dict[str, str]) -> Json:
    return {
        "status": finding.status.value,
        "message": finding.message,
        "confidence": round(finding.confidence, 3),
        "values": {
            field: [
                {"value": _plain(each.value.value), "raw": each.value.raw}
                | _place(each.citation, names)
                for each in cited
            ]
            for field, cited in finding.values.items()
            if cited
        },
        "citations": [_citation(citation, names) for citation in finding.citations],
        "parts": [
            part.model_dump(mode="json")
            | {"citations": [_citation(citation, names) for citation in part.citations]}
            for part in finding.parts
        ],
        "calculations": [_calculation(each, names) for each in finding.calculations],
    }


def _calculation(calculation: Calculation, names: dict[str, str]) -> Json:
    def cited(part: Input | RowFault) -> Json:
        citations = [_citation(citation, names) for citation in part.citations]
        return part.model_dump() | {"citations": citations}

    inputs, faults = map(cited, calculation.inputs), map(cited, calculation.faults)
    return calculation.model_dump() | {"inputs": list(inputs), "faults": list(faults)}


def _citation(citation: Citation, names: dict[str, str]) -> Json:
    return _place(citation, names) | {
        "section": citation.section,
        "cells": citation.cells or None,
        "quote": citation.quote,
        "ocr": citation.ocr,
    }


def _place(citation: Citation, names: dict[str, str]) -> Json:
    """A script can open `file`, so for a file inside another it names the outer one."""
    name = names[citation.document]
    file = min((each for each in names.values() if f"{name}/".startswith(f"{each}/")), key=len)
    inside = {"attachment": name.removeprefix(f"{file}/")} if file != name else {}
    return {"file": file, **inside, "page": citation.sheet or citation.page}


def _plain(value: float | str) -> float | str:
    return int(value) if isinstance(value, float) and value.is_integer() else value
