"""What a report says. The JSON report is this, as it stands."""

from collections import Counter
from datetime import datetime

from checklists.spec.kinds import DocumentKind
from reviews.models import Decision, SubmittedFile
from reviews.pipeline.evidence import Citation, Record
from reviews.pipeline.findings import Status
from reviews.snapshot import DecisionDetails, FileDetails, RowDetails, Said, Snapshot
from reviews.workflow import State


class Quote(Record):
    file: str
    section: str
    page: str  # "page 4", or a sheet with its cells.
    text: str
    ocr: bool

    @property
    def place(self) -> str:
        return ", ".join(part for part in (self.file, self.section, self.page) if part)


class Entry(Record):
    """One requirement."""

    requirement_id: str
    category: str
    requirement: str
    source: str
    mandatory: bool
    accepted_evidence: str
    primary: str  # The document, section and page that answer it.
    supplementary: list[str]
    decision: str
    finding_status: str
    finding: str
    quotes: list[Quote]
    comments: list[Said]


class Submitted(Record):
    name: str
    kind: str
    status: str
    round: int
    sha256: str


class Check(Record):
    name: str
    status: str
    message: str


class Report(Record):
    title: str
    draft: bool
    as_of: datetime
    details: dict[str, str]
    documents: list[Submitted]
    outcome: str
    outcome_note: str  # The conditions, or the reason for a rejection.
    decisions: dict[str, int]  # How many requirements have each.
    required_actions: list[str]
    comments: list[Said]
    requirements: list[Entry]
    submission_checks: list[Check]
    provenance: dict[str, str]


def report_of(snapshot: Snapshot, seal: str = "", caution: str = "") -> Report:
    """`seal` is the hash of the snapshot, where it was sealed. `caution` is what befell since."""
    project, approval = snapshot.project, snapshot.approval
    # Of several files with one content, the one that is in use gives the name.
    by_use = sorted(snapshot.files, key=lambda file: file.status in ("read", "partly_read"))
    names = {file.sha256: file.name for file in by_use}
    name = f"{project.name}: {project.farm}" if project.farm else project.name
    return Report(
        title=f"{'' if approval else 'Draft: '}Registration review of {name}",
        draft=approval is None,
        as_of=snapshot.taken_at,
        details=_details(snapshot),
        documents=[_submitted(file) for file in snapshot.files],
        outcome=f"{_outcome(snapshot)} {caution}".strip(),
        outcome_note=approval.text if approval else "",
        decisions=Counter(_decision(row.decision) for row in snapshot.rows),
        required_actions=[action for row in snapshot.rows if (action := _action(row))],
        comments=snapshot.comments,
        requirements=[_entry(row, names) for row in snapshot.rows],
        submission_checks=[
            Check(name=_words(check.name), status=_words(check.status), message=check.message)
            for check in snapshot.checks
        ],
        provenance=_filled(
            {
                "Review id": snapshot.review_id,
                "Checklist": f"{snapshot.checklist.key}, revision {snapshot.checklist.revision}",
                "Checklist hash": snapshot.checklist.digest,
                "Engine": snapshot.engine,
                "Audit chain head": snapshot.audit_head,
                "Sealed snapshot hash": seal,
            }
        ),
    )


def _details(snapshot: Snapshot) -> dict[str, str]:
    project, checklist = snapshot.project, snapshot.checklist
    plan = project.shared_plan and State(project.shared_plan).label.lower()
    return _filled(
        {
            "Project": project.name,
            "Farm": project.farm,
            "Shared plan": plan and f"Reviewed separately: {plan}",
            "Note": "An invented sample. No such project exists." if project.is_sample else "",
            "Registry id": project.registry_id,
            "Proponent": project.proponent,
            "Location": project.location,
            "Protocol": checklist.protocol,
            "Methodology": f"{checklist.name}, version {checklist.label}",
            "Program guide version": checklist.program_guide_version,
            "Round": str(snapshot.round),
            "Reviewer": snapshot.reviewer,
            "Approver": snapshot.approver,
        }
    )


def _outcome(snapshot: Snapshot) -> str:
    approval, state = snapshot.approval, State(snapshot.state).label
    if approval is None:
        draft = f"Draft. Nobody has approved this review yet. Its state: {state.lower()}."
        return f"{draft} {snapshot.unsettled}".strip()
    alone = " The approver also did the review, as the team's setting allows." * approval.alone
    return f"{state} by {approval.by} on {approval.at:%d %B %Y}.{alone}"


def _submitted(file: FileDetails) -> Submitted:
    status = SubmittedFile.Status(file.status).label
    return Submitted(
        name=file.name,
        kind=DocumentKind(file.kind).label.capitalize(),
        status=f"{status}: {file.note}" if file.note else status,
        round=file.round,
        sha256=file.sha256,
    )


def _action(row: RowDetails) -> str:
    code = f"{row.requirement.requirement_id} {row.requirement.category}".strip()
    decision = row.decision
    if decision and not decision.stale:
        refused = decision.outcome == Decision.Outcome.NOT_APPROVED
        return f"{code}: {decision.text or row.finding.message}" if refused else ""
    flagged = row.finding.status in (Status.FAIL, Status.WARNING, Status.NOT_CHECKED)
    return f"{code} (found by Assay, not decided): {row.finding.message}" if flagged else ""


def _entry(row: RowDetails, names: dict[str, str]) -> Entry:
    requirement, decision = row.requirement, row.decision
    vouched = [each.citation for each in row.evidence if each.accepted and each.citation]
    quotes = list(dict.fromkeys(_quote(each, names) for each in row.finding.citations + vouched))
    said = [Said(by=decision.by, at=decision.at, text=decision.text)] if decision else []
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
        finding_status=_words(row.finding.status),
        finding=row.finding.message,
        quotes=quotes,
        comments=[each for each in said + row.comments if each.text],
    )


def _decision(decision: DecisionDetails | None) -> str:
    if decision is None:
        return "Not decided"
    label = Decision.Outcome(decision.outcome).label
    return f"Stale (was {label.lower()})" if decision.stale else label


def _quote(citation: Citation, names: dict[str, str]) -> Quote:
    sheet = f"sheet {citation.sheet} {citation.cells}".strip() if citation.sheet else ""
    return Quote(
        file=names[citation.document],
        section=citation.section,
        page=sheet or f"page {citation.page}",
        text=citation.quote,
        ocr=citation.ocr,
    )


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _filled(facts: dict[str, str]) -> dict[str, str]:
    return {label: value for label, value in facts.items() if value}
