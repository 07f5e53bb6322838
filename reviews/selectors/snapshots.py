"""Takes a snapshot of a review, or opens its sealed one."""

from collections import defaultdict

from django.utils import timezone
from django.utils.timezone import localtime

from audit import trail
from checklists.spec.checklist import ReviewKind
from checklists.spec.fields import FieldRole
from reviews import snapshot
from reviews.models import (
    Approval,
    InformationRequest,
    Issue,
    Letterhead,
    Review,
    Row,
    SubmittedFile,
)
from reviews.models.findings import Verdict
from reviews.reports.summary import drafted_summary
from reviews.selectors.amendments import amendments_of
from reviews.selectors.clashes import checks_with_clashes
from reviews.selectors.files import files_of, reading_notes
from reviews.selectors.issuances import claim_in_findings
from reviews.selectors.issues import issues_of, quoted_places
from reviews.selectors.reports import (
    crediting_period_of,
    report_text_of,
    submission_date_of,
    template_in_use,
)
from reviews.selectors.rows import rows_of, why_unsettled
from reviews.workflow import EDITABLE

FORMAT = 2


def snapshot_of(review: Review) -> snapshot.Snapshot:
    """The sealed snapshot of a closed review; otherwise a draft of how it stands now."""
    if review.is_closed:
        return sealed_snapshot(review.approvals.latest())
    return take_snapshot(review)


def sealed_snapshot(approval: Approval) -> snapshot.Snapshot:
    return snapshot.Snapshot.model_validate_json(approval.snapshot)


def take_snapshot(review: Review, approval: Approval | None = None) -> snapshot.Snapshot:
    """With what a reviewer wrote for the report in place of what Assay would write."""
    drafted, text = drafted_snapshot(review, approval), report_text_of(review)
    if text is None:
        return drafted
    written = {
        "summary": text.summary,
        "summary_by": text.summary and str(text.by),
        "crediting_period": text.crediting_period,
        "submitted_on": text.submitted_on,
    }
    return drafted.model_copy(update={name: value for name, value in written.items() if value})


def drafted_snapshot(review: Review, approval: Approval | None = None) -> snapshot.Snapshot:
    """Its summary, crediting period and date of submission are Assay's own."""
    run, project = review.current_run, review.project
    version = run.version if run else review.version
    comments, notes = _comments(review), reading_notes(review)
    rows = rows_of(review).prefetch_related("finding__evidence", "requirement__rules")
    deciders = dict.fromkeys(str(row.decision.by) for row in rows if row.decision)
    submitter = review.submitted_by if review.state not in EDITABLE else None
    letterhead, template = Letterhead.current(), template_in_use(version.checklist_id)
    taken = snapshot.Snapshot(
        format=FORMAT,
        review_id=str(review.pk),
        taken_at=localtime(),
        time_zone=timezone.get_current_timezone_name(),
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
        reviewer=", ".join(deciders) or str(submitter or review.reviewer or ""),
        submitted_by=str(submitter or ""),
        approver=str(review.approver or ""),
        approval=_approval(approval) if approval else None,
        files=[
            _file(file, notes.get(file.pk, [])) for file in files_of(review).select_related("round")
        ],
        rows=[_row(row, comments[row.code]) for row in rows],
        checks=checks_with_clashes(review),
        comments=list(comments[""]),
        audit_head=trail.head_of(review.chain),
        review_kind=ReviewKind(version.review_kind),
        claim=approval.claim if approval else claim_in_findings(review),
        unsettled=why_unsettled(review),
        crediting_period=crediting_period_of(review),
        holder_fields=[field.name for field in version.spec().fields_with(FieldRole.LAND_HOLDER)],
        submitted_on=submission_date_of(review),
        issues=[_issue(issue) for issue in issues_of(review)],
        requests=[_request(each) for each in review.requests.select_related("by").reverse()],
        run_notes=run.notes if run else [],
        letterhead=snapshot.LetterheadDetails(name=letterhead.name, logo=letterhead.logo_id or ""),
        template=template.document_id if template else "",
    )
    return taken.model_copy(update={"summary": drafted_summary(taken)})


def _comments(review: Review) -> dict[str, list[snapshot.CommentDetails]]:
    """By requirement code. Those on the review as a whole have none."""
    comments = defaultdict(list)
    for each in amendments_of(review):
        comments[each.code].append(
            snapshot.CommentDetails(
                by=str(each.by), at=localtime(each.at), text=each.text, on_evidence=True
            )
        )
    for comment in review.comments.select_related("by"):
        comments[comment.code].append(
            snapshot.CommentDetails(
                by=str(comment.by), at=localtime(comment.created_at), text=comment.text
            )
        )
    return comments


def _approval(approval: Approval) -> snapshot.ApprovalDetails:
    return snapshot.ApprovalDetails(
        by=str(approval.by),
        at=localtime(approval.created_at),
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


def _row(row: Row, comments: list[snapshot.CommentDetails]) -> snapshot.RowDetails:
    decision = None
    if row.decision:
        decision = snapshot.DecisionDetails(
            by=str(row.decision.by),
            at=localtime(row.decision.created_at),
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


def _issue(issue: Issue) -> snapshot.IssueDetails:
    return snapshot.IssueDetails(
        by=str(issue.by),
        at=localtime(issue.created_at),
        text=issue.text,
        label=issue.label,
        kind=issue.kind,
        state=issue.state,
        codes=issue.codes,
        carried_from=issue.carried_from.label if issue.carried_from else "",
        quotes=[
            snapshot.IssueQuote(file=place.file.name, citation=place.citation)
            for place in quoted_places(issue)
        ],
        messages=[
            snapshot.MessageDetails(
                by=message.author,
                at=localtime(message.created_at),
                text=message.text,
                action=message.action,
                files=[
                    snapshot.Attachment(name=file.name, sha256=file.document_id)
                    for file in message.files.all()
                ],
            )
            for message in issue.messages.all()
        ],
    )


def _request(request: InformationRequest) -> snapshot.RequestDetails:
    reply = None
    if request.answered_at:
        at = localtime(request.answered_at)
        reply = snapshot.Said(by=request.proponent, at=at, text=request.reply)
    return snapshot.RequestDetails(
        by=str(request.by),
        at=localtime(request.created_at),
        text=request.message,
        status=request.status,
        issues=[item.issue.label for item in request.items.select_related("issue")],
        reply=reply,
        files=[file.name for file in request.files.exclude(submitted=None)],
    )
