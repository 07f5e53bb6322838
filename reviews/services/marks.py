"""Keeps reviewers' marks true as a review moves on. The caller holds the review.

A mark follows its words into a new edition of their document, so that words which were rejected
do not pass by being sent again. It lapses when the checklist comes to ask something else.
"""

from collections.abc import Iterator, Sequence

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.kinds import DocumentKind
from checklists.spec.requirement_parts import parts_of
from reviews.models import EvidenceMark, PartMark, Review, Run, Step
from reviews.models.findings import Verdict
from reviews.pipeline.editions import in_new_edition
from reviews.pipeline.engines.base import Source
from reviews.pipeline.findings import FileFacts
from reviews.selectors.files import source_of
from reviews.selectors.marked_parts import record_of
from reviews.selectors.staleness import field_meanings
from reviews.services.changes import audit


def marks_for(run: Run) -> list[EvidenceMark]:
    """The marks that hold for a run which is ending. A trial changes none."""
    review, last = run.review, run.review.current_run
    made, marks = list(review.marks.all()), []
    if last is None or not made or run.blind:
        return []
    for mark in made:
        if _still_asked(mark, last.checklist, run.checklist):
            marks.append(mark)
        elif not run.trial:
            summary = f"{mark.code} has changed in the checklist, so a mark on its evidence lapsed"
            audit(review, None, "evidence.lapsed", summary, before={"mark": mark.summary})
            mark.delete()
    if not run.trial:
        for old, new in _editions(last.files, run.files):
            marks += _carry(review, marks, _source(last, old), _source(run, new), new.name)
    return marks


def part_marks_for(run: Run) -> list[PartMark]:
    """Likewise for verdicts on parts."""
    review, last, marks = run.review, run.review.current_run, []
    if last is None:
        return []
    before = {each.requirement_id: each.requirement_text for each in last.checklist.requirements}
    asked = {
        (each.requirement_id, part)
        for each in run.checklist.requirements
        if each.requirement_text == before.get(each.requirement_id)
        for part in parts_of(each)
    }
    for mark in review.part_marks.all():
        if (mark.code, mark.part) in asked:
            marks.append(mark)
            if not run.trial:
                _carry_part_mark(mark, last, run)
        elif not run.trial:
            summary = f"{mark.code} has changed in the checklist, so a verdict on a part lapsed"
            audit(review, None, "part.lapsed", summary, before={"mark": mark.summary})
            mark.delete()
    return marks


def _carry_part_mark(mark: PartMark, last: Run, run: Run) -> None:
    cited = mark.citation
    if not cited or any(file.document == cited.document for file in run.files):
        return
    [requirement] = (r for r in run.checklist.requirements if r.requirement_id == mark.code)
    for old, new in _editions(last.files, run.files):
        if old.document != cited.document:
            continue
        moved = in_new_edition(
            [record_of(mark, requirement)], _source(last, old), _source(run, new)
        )
        if moved and moved[0].citation:
            mark.citation_data = moved[0].citation.model_dump(mode="json")
            mark.save(update_fields=["citation_data"])
            summary = f"A verdict on a part of {mark.code} followed its words into {new.name}"
            audit(run.review, None, "part.carried", summary, after={"mark": mark.summary})
            return


def _still_asked(mark: EvidenceMark, old: ChecklistSpec, new: ChecklistSpec) -> bool:
    """A value is what the page says, however the requirement is worded. An answer is not."""
    has_values = mark.is_correction or any(record.values for record in mark.records)

    def asked(checklist: ChecklistSpec) -> list[object]:
        return [
            (each.validation_type, field_meanings(each, checklist))
            + (() if has_values else (each.requirement_text, each.accepted_evidence))
            for each in checklist.requirements
            if each.requirement_id == mark.code
        ]

    return asked(old) == asked(new)


def _editions(
    before: Sequence[FileFacts], after: Sequence[FileFacts]
) -> Iterator[tuple[FileFacts, FileFacts]]:
    """A new edition has the old one's name. A project has one plan, under whatever name."""
    known = {file.document: file for file in before if not file.failure}
    arrived = [file for file in after if not file.failure and file.document not in known]
    for new in arrived:
        for old in known.values():
            plans = old.kind is new.kind is DocumentKind.PROJECT_PLAN
            if old.shared == new.shared and (old.name == new.name or plans):
                yield old, new


def _carry(
    review: Review, marks: Sequence[EvidenceMark], old: Source, new: Source, name: str
) -> list[EvidenceMark]:
    taken, carried = {mark.fingerprint for mark in marks}, []
    for mark in marks:
        cited = mark.records[0].citation
        if not cited or cited.document != old.document or _only_confirms_the_print(mark):
            continue
        records = in_new_edition(mark.records, old, new)
        if not records or records[0].fingerprint in taken:
            continue
        taken.add(records[0].fingerprint)
        carried.append(
            review.marks.create(
                code=mark.code,
                fingerprint=records[0].fingerprint,
                verdict=mark.verdict,
                data=[record.model_dump(mode="json") for record in records],
                struck_values=mark.struck_values,
                by_id=mark.by_id,
                created_at=mark.created_at,
            )
        )
        summary = f"A mark on evidence for {mark.code} followed its words into {name}"
        audit(review, None, "evidence.carried", summary, after={"mark": mark.summary})
    return carried


def _only_confirms_the_print(mark: EvidenceMark) -> bool:
    """Such a mark stays behind, since the same text layer can lie over another print."""
    read = [value for each in mark.records if each.method != "reviewer" for value in each.values]
    return mark.verdict == Verdict.ACCEPTED and bool(read) and not mark.is_correction


def _source(run: Run, facts: FileFacts) -> Source:
    read = run.steps.filter(phase=Step.Phase.READ, status=Step.Status.DONE)
    readings = read.filter(file__document=facts.document).values_list("result__reading", flat=True)
    return source_of(readings[0], facts.kind)
