"""Validates a run's evidence, with the reviewers' marks on it, and stores the findings.

The caller holds the review.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from django.utils import timezone

from checklists.spec.checklist import RequirementSpec, ReviewKind
from documents.models import Reading
from documents.reading.model import Section
from reviews.models import (
    Evidence,
    EvidenceMark,
    Finding,
    Mapping,
    PartMark,
    Project,
    Row,
    Run,
    Step,
)
from reviews.pipeline import validation
from reviews.pipeline.assemble import assemble
from reviews.pipeline.calculations.period_values import for_this_period
from reviews.pipeline.validation.monitoring_periods import check_periods
from reviews.runner.phases import mappings_given
from reviews.selectors.files import proposed_details
from reviews.selectors.marked_evidence import apply_marks, kinds_asked_for, survey_evidence
from reviews.selectors.marked_parts import MarkedParts
from reviews.selectors.run_results import Harvest, comparison_of, harvest_of
from reviews.selectors.shared_corrections import shared_fields, with_shared_corrections
from reviews.selectors.staleness import digest_of, says_the_same
from reviews.services.announcements import announce
from reviews.services.changes import audit, typed
from reviews.services.clashes import compare_claims
from reviews.services.files import note_editions
from reviews.services.marks import marks_for, part_marks_for
from webhooks.models import Event

_ASKED_FOR = "The checklist asks for a document of this kind."


def end_run(run: Run, *, failure: str = "") -> None:
    """With a `failure`, validation itself could not be done, and the old findings stay."""
    review = run.review
    run.error = failure or run.error or comparison_of(run).stopped
    run.status = Run.Status.FAILED if run.error else Run.Status.DONE
    run.finished_at = timezone.now()
    made = [] if failure else _conclude(run)
    run.save()
    if run.trial:
        return
    counts = Counter(finding.status for finding in made)
    tally = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in counts.items())
    summary = f"The run failed: {run.error}" if run.error else f"The run ended: {tally}"
    after = {"run": run.pk, "findings": {finding.code: finding.status for finding in made}}
    before = {"findings": dict(review.rows.values_list("code", "finding__status"))}
    audit(review, None, f"run.{run.status}", summary, before=before, after=after)
    if failure:
        review.outdated = True
    else:
        review.current_run = run
        _point_rows_at(run, made)
        note_editions(run)
        _fill_in_details(run)
        compare_claims(run, made)
    review.save(update_fields=["current_run", "outdated"])
    announce(Event.RUN_ENDED, review, run_id=run.pk, status=run.status, findings=counts)


def judge_again(row: Row) -> None:
    """After a reviewer's mark. Nothing is read or extracted again."""
    run, requirement = row.finding.run, row.requirement.spec()
    harvest, marks, unmapped = harvest_of(run), list(row.review.marks.all()), _unmapped(run)
    part_marks = list(row.review.part_marks.all())
    _replace_finding(row, _judge(run, harvest, requirement, marks, part_marks, unmapped))
    shared = shared_fields(requirement, run.checklist)
    dependent = {
        each.requirement_id: each
        for each in run.checklist.requirements
        if shared.intersection(each.fields) and each.requirement_id != row.code
    }
    for other in row.review.rows.filter(code__in=dependent).select_related("finding"):
        judged = _judge(run, harvest, dependent[other.code], marks, part_marks, unmapped)
        if judged[0].data != other.finding.data:
            _replace_finding(other, judged)


def _replace_finding(row: Row, judged: tuple[Finding, list[Evidence]]) -> None:
    old, [finding] = row.finding, _store([judged])
    _point(row, finding)
    row.revision += 1
    row.save()
    if (finding.status, finding.message) != (old.status, old.message):
        audit(
            row.review,
            None,
            "finding.changed",
            f"{row.code} is now {finding.status.replace('_', ' ')}: {finding.message}",
            before={"status": old.status, "message": old.message},
            after={"status": finding.status, "message": finding.message},
        )


def _conclude(run: Run) -> list[Finding]:
    harvest = harvest_of(run)
    run.notes, run.rejected = harvest.notes, harvest.rejected
    run.files_data = [facts.model_dump(mode="json") for facts in harvest.files]
    checks = validation.check_submission(harvest.files)
    if run.checklist.review_kind is ReviewKind.ISSUANCE:
        checks = [check for check in checks if check.name != "project_plan"]
        checks.append(check_periods(harvest.files, harvest.approved))
    run.checks_data = [check.model_dump(mode="json") for check in checks]
    marks, part_marks, unmapped = marks_for(run), part_marks_for(run), _unmapped(run)
    _store_mappings(run, unmapped)
    return _store(
        _judge(run, harvest, each, marks, part_marks, unmapped)
        for each in run.checklist.requirements
    )


def _unmapped(run: Run) -> set[tuple[str, str]]:
    """The requirements' codes, with the documents that a reviewer took off them."""
    taken_off = run.review.overrides.filter(mapped=False).values_list("code", "document")
    return set() if run.blind else set(taken_off)


def _judge(
    run: Run,
    harvest: Harvest,
    requirement: RequirementSpec,
    marks: Sequence[EvidenceMark],
    part_marks: Sequence[PartMark],
    unmapped: Collection[tuple[str, str]],
) -> tuple[Finding, list[Evidence]]:
    code = requirement.requirement_id
    marked = apply_marks(
        requirement,
        run.checklist,
        harvest,
        [mark for mark in marks if mark.code == code],
        {document for each, document in unmapped if each == code},
    )
    documents = {file.document for file in marked.files if not file.failure}
    counted = with_shared_corrections(requirement, run.checklist, marked.counted, marks, documents)
    if run.checklist.review_kind is ReviewKind.ISSUANCE:
        counted = for_this_period(counted, marked.files)
    evidence = assemble(requirement, counted, marked.files, run.checklist)
    parts = MarkedParts(requirement, part_marks, marked)
    found = validation.validate(
        requirement,
        run.checklist,
        parts.applied_to(evidence),
        marked.files,
        harvest.unchecked[code],
        harvest.approved,
    )
    found = parts.credited_in(found)
    if marked.left_out:
        note = f"Not counted, on a reviewer's word: {', '.join(marked.left_out)}."
        found = found.model_copy(update={"message": f"{found.message} {note}"})
    finding = Finding(
        run=run,
        code=code,
        status=found.status,
        message=found.message,
        confidence=found.confidence,
        data=found.model_dump(mode="json"),
        digest=digest_of(found, run.checklist, harvest.files),
    )
    surveyed = survey_evidence(requirement, found.citations, [*evidence, *marked.rejected])
    return finding, [
        Evidence(
            finding=finding,
            position=position,
            fingerprint=each.fingerprint,
            document_id=each.citation.document if each.citation else None,
            verdict=marked.verdicts.get(each.fingerprint, ""),
            data=each.model_dump(mode="json"),
        )
        for position, each in enumerate([*evidence, *surveyed, *marked.rejected])
    ]


def _store(judged: Iterable[tuple[Finding, list[Evidence]]]) -> list[Finding]:
    pairs = list(judged)
    stored = Finding.objects.bulk_create(finding for finding, _ in pairs)
    Evidence.objects.bulk_create(each for _, evidence in pairs for each in evidence)
    return stored


def _store_mappings(run: Run, unmapped: Collection[tuple[str, str]]) -> None:
    steps = list(run.steps.filter(phase=Step.Phase.EXTRACT).defer("result"))
    readings = Reading.objects.filter(pk__in=[step.given["reading"] for step in steps])
    sections = {str(pk): each for pk, each in readings.values_list("pk", "parts__sections")}
    mappings = [
        Mapping(
            run=run,
            code=mapping.requirement_id,
            file_id=step.file_id,
            score=mapping.score,
            reason=typed(mapping.reason),
            sections=[
                Section(**sections[step.given["reading"]][index]).name for index in mapping.sections
            ],
            by_reviewer=mapping.by_reviewer,
        )
        for step in steps
        for mapping in mappings_given(step)
    ]
    # These count whatever an engine made of them, so they must show, to be taken off.
    mapped = {(each.code, each.file_id) for each in mappings}
    read = run.steps.filter(phase=Step.Phase.MAP).values_list("file", "given")
    kind_of = {file.document: file.kind for file in run.files}
    for requirement in run.checklist.requirements:
        code, kinds = requirement.requirement_id, kinds_asked_for(requirement, run.checklist)
        mappings += [
            Mapping(run=run, code=code, file_id=file, score=1, reason=_ASKED_FOR)
            for file, given in read
            if kind_of.get(given["document"], given["kind"]) in kinds
            and (code, file) not in mapped
            and (code, given["document"]) not in unmapped
        ]
    Mapping.objects.bulk_create(mappings)


def _point_rows_at(run: Run, made: list[Finding]) -> None:
    review = run.review
    requirements = {each.code: each for each in run.version.requirements.all()}
    existing = {row.code: row for row in review.rows.select_related("finding", "decision__finding")}
    rows = []
    for position, finding in enumerate(made):
        row = existing.pop(finding.code, None) or Row(review=review, code=finding.code)
        if row.finding_id and not says_the_same(row.finding, finding):
            row.revision += 1
        row.position, row.requirement = position, requirements[finding.code]
        _point(row, finding)
        rows.append(row)
    # What is left has gone from the checklist. Its decisions stay in the history.
    review.rows.filter(code__in=existing).delete()
    Row.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["position", "requirement", "finding", "stale", "revision"],
    )


def _point(row: Row, finding: Finding) -> None:
    row.finding = finding
    stale = row.decision is not None and not says_the_same(row.decision.finding, finding)
    if stale and not row.stale:
        summary = f"The evidence for {row.code} changed, so its decision is stale"
        audit(row.review, None, "decision.stale", summary)
    row.stale = stale


def _fill_in_details(run: Run) -> None:
    """Only on the first findings, and only what nobody has typed."""
    review = run.review
    if review.parent_id or review.runs.filter(trial=False, status=Run.Status.DONE).count() > 1:
        return
    filled = {}
    for name, value in proposed_details(review).items():
        value = typed(value)[: getattr(Project._meta.get_field(name), "max_length", None)]
        if Project.objects.filter(pk=review.project_id, **{name: ""}).update(**{name: value}):
            filled[name] = value
    if filled:
        summary = "Proposed the project's details from the plan"
        audit(review, None, "project.proposed", summary, after=filled)
