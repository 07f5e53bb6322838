"""A reviewer's work on evidence and mappings. A mark is validated at once, and survives reruns."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from accounts.models import User
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.models import Evidence, EvidenceMark, MappingOverride, Review, Row, Run, SubmittedFile
from reviews.models.findings import Verdict
from reviews.pipeline import evidence as pipeline
from reviews.pipeline import extraction
from reviews.selectors.files import files_in_use, source_of
from reviews.selectors.quotations import quotation
from reviews.selectors.run_results import harvest_of
from reviews.services import judging, runs
from reviews.services.changes import audit, changing, changing_row, typed


def judge_evidence(
    *, row: Row, actor: User, revision: int, evidence: Evidence, verdict: str
) -> None:
    """Accept or reject it. An empty verdict takes that back. A correction outlasts all three."""
    if verdict not in ("", *Verdict):
        raise Invalid("The verdict must be accepted or rejected, or empty to take it back.")
    with changing_row(row, actor, revision):
        records = _on_same_words(row, evidence)
        if verdict:
            _mark(row, actor, verdict, list(records.values()))
        elif mark := _mark_on(row, evidence.fingerprint):
            _take_verdict_back(row, actor, mark)
        audit(
            row.review,
            actor,
            "evidence.marked",
            f"{verdict.capitalize() or 'Took the mark off'} evidence for {row.code}",
            before={"verdict": evidence.verdict},
            after={"verdict": verdict, **_described(evidence.record)},
        )
        judging.judge_again(row)


def add_evidence(
    *,
    row: Row,
    actor: User,
    revision: int,
    file: SubmittedFile,
    page: int,
    words: Sequence[int],
    stance: pipeline.Stance = pipeline.Stance.SUPPORTS,
) -> None:
    """Cite words of a page, by their offsets. The requirement's values are read from them."""
    permissions.require(actor, permissions.DECIDE, row.review)
    _require_in_use(row.review, file)
    citation = quotation(file, page, words)
    source = source_of(str(file.reading_id), file.kind)
    against = stance is pipeline.Stance.CONTRADICTS
    fields = [row.finding.run.checklist.field(name) for name in row.requirement.fields]
    record = pipeline.EVIDENCE.validate_python(
        {
            "type": row.requirement.validation_type,
            "requirement_id": row.code,
            "status": pipeline.EvidenceStatus.FOUND,
            "confidence": 1,
            "method": "reviewer",
            "citation": citation,
            "stance": stance,
            "reason": f"These words contradict the requirement: “{citation.quote}”"
            if against
            else f"{actor} selected these words.",
            "primary": True,
            "values": [
                value
                for field in fields
                for value in extraction.read_values(source, field, citation)
            ],
        }
    )
    with changing_row(row, actor, revision):
        if row.review.overrides.filter(code=row.code, document=file.document, mapped=False):
            raise Invalid(f"{file} was taken off {row.code}. Add it again under Mapping first.")
        if (mark := _mark_on(row, record.fingerprint)) and mark.is_correction:
            record = record.model_copy(update={"values": _values_of(mark)})
        _mark(row, actor, Verdict.ACCEPTED, [record])
        what = "a contradiction" if against else "evidence"
        summary = f"Added {what} for {row.code} from {file}, page {page}"
        audit(row.review, actor, "evidence.added", summary, after=_described(record))
        judging.judge_again(row)


def correct_value(
    *,
    row: Row,
    actor: User,
    revision: int,
    evidence: Evidence,
    field: str,
    text: str,
    index: int | None = None,
) -> None:
    """Replace the evidence's value at `index`, or add one. An empty text removes the value."""
    with changing_row(row, actor, revision):
        records = _on_same_words(row, evidence)
        old = evidence.record.values
        if index is not None and not (0 <= index < len(old) and old[index].field == field):
            raise Invalid("This evidence has no such value.")
        new = _parsed(row, field, typed(text)) if typed(text) or index is None else []
        at = len(old) if index is None else index
        for key, record in records.items():
            # The same misreading may stand twice on these words, once from each engine.
            values = [value for value in record.values if value not in old[at : at + 1]]
            if key == evidence.pk:
                values = [*old[:at], *new, *old[at + 1 :]]
            records[key] = record.model_copy(update={"values": values})
        mark = _mark(row, actor, Verdict.ACCEPTED, list(records.values()))
        mark.struck_values += [[field, v.value] for v in old[at : at + 1] if not v.corrected]
        mark.save(update_fields=["struck_values"])
        audit(
            row.review,
            actor,
            "value.corrected",
            f"Corrected the {field.replace('_', ' ')} for {row.code}",
            before={field: [value.value for value in old[at : at + 1]]},
            after={field: [value.value for value in new]},
        )
        judging.judge_again(row)


def undo_corrections(*, row: Row, actor: User, revision: int, evidence: Evidence) -> None:
    """Take the whole mark off the evidence's words, so that they count as they were read."""
    with changing_row(row, actor, revision):
        _on_same_words(row, evidence)
        mark = _mark_on(row, evidence.fingerprint)
        if mark is None or not mark.is_correction:
            raise Invalid("Nothing in this evidence has been corrected.")
        summary = f"Undid a correction for {row.code}"
        audit(row.review, actor, "value.restored", summary, before={"mark": mark.summary})
        mark.delete()
        judging.judge_again(row)


def set_mapping(
    *, review: Review, actor: User, code: str, file: SubmittedFile, mapped: bool
) -> Run:
    """Map a document to a requirement, or take it off, and extract again from that document."""
    with changing(review, actor, permissions.DECIDE):
        _require_in_use(review, file)
        if file.document_id is None or not review.rows.filter(code=code).exists():
            raise Invalid(f"{file} cannot be mapped to {code}.")
        MappingOverride.objects.update_or_create(
            review=review,
            code=code,
            document_id=file.document_id,
            defaults={"mapped": mapped, "by": actor, "created_at": timezone.now()},
        )
        audit(
            review,
            actor,
            "mapping.changed",
            f"Mapped {file} to {code}" if mapped else f"Took {file} off {code}",
            before={"mapped": file.mappings.filter(run=review.current_run, code=code).exists()},
            after={"mapped": mapped},
        )
        review.outdated = True
        review.save(update_fields=["outdated"])
        return runs.start_run(review=review, actor=actor)


def _require_in_use(review: Review, file: SubmittedFile) -> None:
    if not files_in_use(review).filter(pk=file.pk).exists():
        raise Invalid(f"{file} is not among the files that this review uses.")


def _on_same_words(row: Row, evidence: Evidence) -> dict[Any, pipeline.Evidence]:
    """A mark is on words, and several pieces of evidence may cite the same ones."""
    if evidence.record.citation is None:
        raise Invalid("This evidence cites no words. Select words on a page to add your own.")
    # A rerun that changed nothing makes new rows, and the person may still be looking at the old.
    present = list(row.finding.evidence.filter(fingerprint=evidence.fingerprint))
    same = [each for each in present if each.data == evidence.data]
    if not same:
        raise Conflict(f"This evidence is no longer part of {row.code}. Look at the row again.")
    others = {each.pk: each.record for each in present if each not in same}
    return {evidence.pk: evidence.record, **others}


def _parsed(row: Row, field: str, text: str) -> list[pipeline.Value]:
    try:
        value = extraction.parse_typed(row.finding.run.checklist.field(field), text)
    except KeyError as error:
        raise Invalid(f"The checklist has no field called {field}.") from error
    except ValueError as error:
        raise Invalid(str(error)) from error
    return [value.model_copy(update={"corrected": True})]


def _mark_on(row: Row, fingerprint: str) -> EvidenceMark | None:
    return row.review.marks.filter(fingerprint=fingerprint).first()


def _values_of(mark: EvidenceMark) -> list[pipeline.Value]:
    values = [value for record in mark.records for value in record.values]
    return [value for at, value in enumerate(values) if value not in values[:at]]


def _take_verdict_back(row: Row, actor: User, mark: EvidenceMark) -> None:
    """A correction stays, unless it is on words that only the reviewer had cited."""
    records = mark.records if mark.is_correction else []
    if records and records[0].method == "reviewer":
        found = harvest_of(row.finding.run).evidence[row.code]
        records = [
            record.model_copy(update={"values": _values_of(mark)})
            for record in found
            if record.fingerprint == mark.fingerprint
        ]
    if records:
        _mark(row, actor, Verdict.ACCEPTED, records)
    else:
        mark.delete()


def _mark(row: Row, actor: User, verdict: str, records: list[pipeline.Evidence]) -> EvidenceMark:
    accepted = {"accepted": verdict == Verdict.ACCEPTED}
    data = [record.model_copy(update=accepted).model_dump(mode="json") for record in records]
    mark, _ = EvidenceMark.objects.update_or_create(
        review=row.review,
        fingerprint=records[0].fingerprint,
        defaults={
            "code": row.code,
            "verdict": verdict,
            "data": data,
            "by": actor,
            "created_at": timezone.now(),
        },
    )
    return mark


def _described(record: pipeline.Evidence) -> dict[str, Any]:
    cited = record.citation
    return {"sha256": cited.document, "page": cited.page, "quote": cited.quote} if cited else {}
