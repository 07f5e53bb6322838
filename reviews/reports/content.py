"""Builds a report from the snapshot of a review."""

from collections import Counter

from checklists.spec.checklist import ReviewKind
from checklists.spec.kinds import kind_named
from reviews.models import Decision, InformationRequest, Issue, IssueMessage, SubmittedFile
from reviews.pipeline.calculations.records import Calculation
from reviews.pipeline.evidence import Citation
from reviews.pipeline.findings import PartFinding, Status, SubmissionCheck
from reviews.reports.records import (
    KIND_OF_REVIEW,
    Action,
    Check,
    Entry,
    LoggedIssue,
    Message,
    Quote,
    Report,
    RequirementPart,
    Submitted,
    Working,
)
from reviews.reports.wording import in_words, spelled
from reviews.snapshot import (
    DecisionDetails,
    FileDetails,
    IssueDetails,
    RequestDetails,
    RowDetails,
    Said,
    Snapshot,
)
from reviews.workflow import State

_KINDS = {ReviewKind.REGISTRATION: KIND_OF_REVIEW, ReviewKind.ISSUANCE: "Credit issuance review"}
_FLAGGED = (Status.FAIL, Status.WARNING, Status.NOT_CHECKED)
_IN_USE = (SubmittedFile.Status.READ, SubmittedFile.Status.PARTLY_READ)


def report_of(snapshot: Snapshot, seal: str = "", caution: str = "") -> Report:
    """`seal` is the hash of the snapshot, where it was sealed. `caution` is what befell since."""
    project, approval = snapshot.project, snapshot.approval
    # Of several files with one content, the one that is in use gives the name.
    by_use = sorted(snapshot.files, key=lambda file: file.status in _IN_USE)
    names = {file.sha256: file.name for file in by_use}
    subject = f"{project.name}: {project.farm}" if project.farm else project.name
    actions, kind = _actions(snapshot), _KINDS[snapshot.review_kind]
    return Report(
        title=f"{'' if approval else 'Draft: '}{kind} of {subject}",
        kind=kind,
        claim=snapshot.claim and snapshot.claim.model_copy(update={"values": {}, "reports": []}),
        subject=subject,
        team=snapshot.letterhead.name,
        draft=approval is None,
        as_of=snapshot.taken_at,
        time_zone=snapshot.time_zone,
        details=_details(snapshot),
        documents=[_submitted(file) for file in snapshot.files],
        status=State(snapshot.state).label if approval else "Draft",
        outcome=f"{_outcome(snapshot)} {caution}".strip(),
        outcome_note=approval.text if approval else "",
        summary=snapshot.summary,
        summary_by=snapshot.summary_by,
        decisions=Counter(_decision(row.decision) for row in snapshot.rows),
        actions=actions,
        required_actions=[str(action) for action in actions],
        comments=snapshot.comments,
        requirements=[_entry(row, names, snapshot.issues) for row in snapshot.rows],
        submission_checks=[_check(check, names) for check in snapshot.checks],
        issues=[_issue(issue) for issue in snapshot.issues],
        requests=[_request(request) for request in snapshot.requests],
        provenance=_filled(
            {
                "Review id": snapshot.review_id,
                "Checklist": f"{snapshot.checklist.key}, revision {snapshot.checklist.revision}",
                "Checklist hash": snapshot.checklist.digest,
                "Engine": snapshot.engine,
                "Notes on the run": "\n".join(snapshot.run_notes),
                "Audit chain head": snapshot.audit_head,
                "Sealed snapshot hash": seal,
            }
        ),
    )


def _details(snapshot: Snapshot) -> dict[str, str]:
    project, checklist, claim = snapshot.project, snapshot.checklist, snapshot.claim
    plan = project.shared_plan and State(project.shared_plan).label.lower()
    submitter = "" if snapshot.submitted_by == snapshot.reviewer else snapshot.submitted_by
    return _filled(
        {
            "Project": project.name,
            "Farm": project.farm,
            "Shared plan": plan and f"Reviewed separately: {plan}",
            "Note": "An invented sample. No such project exists." if project.is_sample else "",
            "Registry id": project.registry_id,
            "Proponent": project.proponent,
            "Location": project.location,
            "Crediting period": snapshot.crediting_period,
            "Period claimed": claim.period if claim else "",
            "Credits claimed": _credits(claim.credits_claimed if claim else None),
            "Credits approved": _credits(claim.credits_approved if claim else None),
            "Date of submission": spelled(snapshot.submitted_on) if snapshot.submitted_on else "",
            "Protocol": checklist.protocol,
            "Methodology": f"{checklist.name}, version {checklist.label}",
            "Program guide version": checklist.program_guide_version,
            "Round": str(snapshot.round),
            "Reviewer": snapshot.reviewer,
            "Put up for approval by": submitter,
            "Approver": snapshot.approver,
        }
    )


def _credits(count: float | None) -> str:
    return "" if count is None else f"{count:,.2f}".removesuffix(".00")


def _outcome(snapshot: Snapshot) -> str:
    approval, state = snapshot.approval, State(snapshot.state).label
    if approval is None:
        draft = f"Draft. Nobody has approved this review yet. Its state: {state.lower()}."
        return f"{draft} {snapshot.unsettled}".strip()
    alone = " The approver also did the review, as the team's setting allows." * approval.alone
    return f"{state} by {approval.by} on {approval.at:%d %B %Y}.{alone}"


def _submitted(file: FileDetails) -> Submitted:
    status = SubmittedFile.Status(file.status)
    return Submitted(
        name=file.name,
        kind=kind_named(file.kind).label.capitalize(),
        status=f"{status.label}: {file.note}" if file.note else status.label,
        round=file.round,
        sha256=file.sha256,
        in_use=file.in_use,
        read_whole=status in (status.READ, status.PART) and not file.note,
    )


def _actions(snapshot: Snapshot) -> list[Action]:
    """A row's action is left out where an open issue on that row says the same."""
    unresolved = [issue for issue in snapshot.issues if issue.state in Issue.UNRESOLVED]
    actions = []
    for row in snapshot.rows:
        raised = [each.text for each in unresolved if row.requirement.requirement_id in each.codes]
        if (action := _row_action(row)) and not any(action.text in text for text in raised):
            actions.append(action)
    for issue in unresolved:
        about = [Issue.Kind(issue.kind).label.lower(), *issue.codes]
        actions.append(Action(reference=f"{issue.label} ({', '.join(about)})", text=issue.text))
    return actions


def _row_action(row: RowDetails) -> Action | None:
    reference = f"{row.requirement.requirement_id} {row.requirement.category}".strip()
    decision, finding = row.decision, row.finding
    if decision and not decision.stale:
        refused = decision.outcome == Decision.Outcome.NOT_APPROVED
        text = decision.text or finding.message
        return Action(reference=reference, text=text) if refused else None
    flagged = finding.status in _FLAGGED
    return Action(reference=reference, text=finding.message, decided=False) if flagged else None


def _entry(row: RowDetails, names: dict[str, str], issues: list[IssueDetails]) -> Entry:
    requirement, decision = row.requirement, row.decision
    vouched = [each.citation for each in row.evidence if each.accepted and each.citation]
    quotes = _quotes(row.finding.citations + vouched, names)
    said = [_said(decision)] if decision else []
    changes = [_said(each) for each in row.comments if each.on_evidence]
    return Entry(
        requirement_id=requirement.requirement_id,
        category=requirement.category,
        requirement=requirement.requirement_text,
        source=requirement.source,
        mandatory=requirement.mandatory,
        accepted_evidence=requirement.accepted_evidence,
        primary=quotes[0].place if quotes else "",
        supplementary=list(dict.fromkeys(quote.file for quote in quotes))[1:],
        decision=_decision(decision),
        decided_by=decision.by if decision else "",
        decided_at=decision.at if decision else None,
        reason=decision.text if decision else "",
        finding_status=in_words(row.finding.status),
        finding=row.finding.message,
        parts=[_part(part, names) for part in row.finding.parts],
        working=[_working(each, names) for each in row.finding.calculations],
        quotes=quotes,
        comments=[each for each in (*said, *map(_said, row.comments)) if each.text],
        remarks=[_said(each) for each in row.comments if not each.on_evidence],
        evidence_changes=changes,
        amended=bool(changes),
        issues=[issue.label for issue in issues if requirement.requirement_id in issue.codes],
    )


def _working(calculation: Calculation, names: dict[str, str]) -> Working:
    def places(citations: list[Citation]) -> str:
        return "; ".join(
            f"{names[each.document]}, {f'{each.sheet} {each.cells}'.strip() or f'page {each.page}'}"
            for each in citations
        )

    unlisted = calculation.fault_count - len(calculation.faults)
    return Working(
        **calculation.model_dump(include={*Working.model_fields} - {"inputs"}),
        inputs=[
            f"{each.name}: {each.shown}{', corrected by a reviewer' * each.corrected} "
            f"({places(each.citations) or each.place})"
            for each in calculation.inputs
        ],
        rows=[
            f"{each.row}: {each.problem} ({places(each.citations)})" for each in calculation.faults
        ]
        + [f"And {unlisted:,} more."] * bool(unlisted),
    )


def _part(part: PartFinding, names: dict[str, str]) -> RequirementPart:
    return RequirementPart(
        text=part.text,
        verdict=in_words(part.verdict),
        by_reviewer=part.by_reviewer,
        quotes=_quotes(part.citations, names),
    )


def _check(check: SubmissionCheck, names: dict[str, str]) -> Check:
    return Check(
        name=in_words(check.name),
        status=in_words(check.status),
        message=check.message,
        quotes=_quotes(check.citations, names),
    )


def _issue(issue: IssueDetails) -> LoggedIssue:
    endings = [each for each in issue.messages if each.action == issue.state]
    ended = issue.state not in Issue.UNRESOLVED
    return LoggedIssue(
        by=issue.by,
        at=issue.at,
        text=issue.text,
        label=issue.label,
        kind=Issue.Kind(issue.kind).label,
        state=Issue.State(issue.state).label,
        requirement_ids=issue.codes,
        carried_from=issue.carried_from,
        resolution=_said(endings[-1]) if ended and endings else None,
        thread=[
            Message(
                by=each.by,
                at=each.at,
                text=each.text,
                action=IssueMessage.Action(each.action).label.lower(),
                files=each.files,
            )
            for each in issue.messages
        ],
        quotes=[_quote(each.citation, each.file) for each in issue.quotes],
    )


def _request(request: RequestDetails) -> RequestDetails:
    status = InformationRequest.Status(request.status)
    label = "Awaiting an answer" if status == status.SENT else status.label
    return request.model_copy(update={"status": label})


def _decision(decision: DecisionDetails | None) -> str:
    if decision is None:
        return "Not decided"
    label = Decision.Outcome(decision.outcome).label
    return f"Stale (was {label.lower()})" if decision.stale else label


def _quotes(citations: list[Citation], names: dict[str, str]) -> list[Quote]:
    return list(dict.fromkeys(_quote(each, names[each.document]) for each in citations))


def _quote(citation: Citation, file: str) -> Quote:
    sheet = f"sheet {citation.sheet} {citation.cells}".strip() if citation.sheet else ""
    return Quote(
        file=file,
        section=citation.section,
        page=sheet or f"page {citation.page}",
        text=citation.quote,
        ocr=citation.ocr,
    )


def _said(said: Said) -> Said:
    return Said(by=said.by, at=said.at, text=said.text)


def _filled(facts: dict[str, str]) -> dict[str, str]:
    return {label: value for label, value in facts.items() if value}
