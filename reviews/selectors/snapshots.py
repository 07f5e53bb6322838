"""Takes a snapshot of a review, or opens its sealed one."""

from collections import defaultdict

from django.utils import timezone

from audit import trail
from reviews import snapshot
from reviews.models import Approval, Review, Row, SubmittedFile
from reviews.models.findings import Verdict
from reviews.selectors.amendments import amendments_of
from reviews.selectors.clashes import checks_with_clashes
from reviews.selectors.files import files_of, reading_notes
from reviews.selectors.rows import rows_of, why_unsettled


def snapshot_of(review: Review) -> snapshot.Snapshot:
    """The sealed snapshot of a closed review; otherwise a draft of how it stands now."""
    if review.is_closed:
        return snapshot.Snapshot.model_validate_json(review.approvals.latest().snapshot)
    return take_snapshot(review)


def take_snapshot(review: Review, approval: Approval | None = None) -> snapshot.Snapshot:
    run, project = review.current_run, review.project
    version = run.version if run else review.version
    comments = defaultdict(list)
    for each in amendments_of(review):
        comments[each.code].append(snapshot.Said(by=str(each.by), at=each.at, text=each.text))
    for comment in review.comments.select_related("by"):
        said = snapshot.Said(by=str(comment.by), at=comment.created_at, text=comment.text)
        comments[comment.code].append(said)
    rows = rows_of(review).prefetch_related("finding__evidence", "requirement__rules")
    notes = reading_notes(review)
    return snapshot.Snapshot(
        review_id=str(review.pk),
        taken_at=timezone.now(),
        state=review.state,
        round=review.rounds.latest().number,
        project=snapshot.ProjectDetails(
            name=str(project),
            farm=review.farm,
            registry_id=project.registry_id,
            proponent=project.proponent,
            location=project.location,
            is_sample=project.is_sample,
            shared_plan=review.parent.state if review.parent else "",
        ),
        checklist=snapshot.ChecklistDetails(
            key=version.checklist.key,
            name=version.name,
            label=version.label,
            revision=version.number,
            protocol=version.protocol,
            program_guide_version=version.program_guide_version,
            digest=version.digest,
        ),
        engine=run.engine if run else "",
        reviewer=str(review.reviewer or review.submitted_by or ""),
        approver=str(review.approver or ""),
        approval=_approval(approval) if approval else None,
        files=[
            _file(file, notes.get(file.pk, [])) for file in files_of(review).select_related("round")
        ],
        rows=[_row(row, comments[row.code]) for row in rows],
        checks=checks_with_clashes(review),
        comments=comments[""],
        audit_head=trail.head_of(review.chain),
        unsettled=why_unsettled(review),
    )


def _approval(approval: Approval) -> snapshot.ApprovalDetails:
    return snapshot.ApprovalDetails(
        by=str(approval.by),
        at=approval.created_at,
        text=approval.note,
        outcome=approval.outcome,
        alone=approval.alone,
    )


def _file(file: SubmittedFile, notes: list[str]) -> snapshot.FileDetails:
    return snapshot.FileDetails(
        name=file.name,
        sha256=file.document_id or "",
        kind=file.kind,
        status=file.status,
        note=file.set_aside or file.failure or " ".join(notes),
        pages=file.survey.pages,
        round=file.round.number,
    )


def _row(row: Row, comments: list[snapshot.Said]) -> snapshot.RowDetails:
    decision = None
    if row.decision:
        decision = snapshot.DecisionDetails(
            by=str(row.decision.by),
            at=row.decision.created_at,
            text=row.decision.comment,
            outcome=row.decision.outcome,
            overrules=row.decision.overrules,
            stale=row.stale,
        )
    return snapshot.RowDetails(
        requirement=row.requirement.spec(),
        finding=row.finding.record,
        evidence=[e.record for e in row.finding.evidence.all() if e.verdict != Verdict.REJECTED],
        decision=decision,
        comments=comments,
    )
