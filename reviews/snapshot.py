"""A review as it stands at one moment, whole. Approval seals one, and every report renders one.

Sealed snapshots are stored as JSON, so a new field needs a default. Times are those of the
snapshot's own zone, so that no later setting changes a sealed date.
"""

from datetime import date, datetime

from checklists.spec.checklist import RequirementSpec, ReviewKind
from checklists.spec.fields import FieldRole
from reviews.pipeline.calculations.claims import CreditClaim
from reviews.pipeline.evidence import Citation, Evidence, Record
from reviews.pipeline.findings import Finding, SubmissionCheck
from reviews.pipeline.packs.carbon.presets import preset


class ProjectDetails(Record):
    name: str
    farm: str
    registry_id: str
    proponent: str
    location: str
    is_sample: bool
    shared_plan: str = ""  # For a farm: the state of the review of its plan.


class ChecklistDetails(Record):
    key: str
    name: str
    label: str
    revision: int | None
    protocol: str
    program_guide_version: str
    digest: str


class FileDetails(Record):
    name: str
    sha256: str
    kind: str
    status: str
    note: str  # Why it was set aside or could not be read, or what of it was left out.
    pages: int
    round: int

    @property
    def in_use(self) -> bool:
        return self.status not in ("replaced", "set_aside", "superseded")


class Said(Record):
    by: str
    at: datetime
    text: str


class CommentDetails(Said):
    on_evidence: bool = False  # It records what a reviewer did to the evidence, and quotes it.


class DecisionDetails(Said):
    outcome: str
    overrules: bool
    stale: bool


class RowDetails(Record):
    requirement: RequirementSpec
    finding: Finding
    evidence: list[Evidence]  # Without what a reviewer rejected.
    decision: DecisionDetails | None
    comments: list[CommentDetails]  # What reviewers did to its evidence, then their remarks.


class ApprovalDetails(Said):
    outcome: str
    alone: bool


class Attachment(Record):
    name: str
    sha256: str


class MessageDetails(Said):
    action: str
    files: list[Attachment]


class IssueQuote(Record):
    file: str  # A forward action may quote a file of an earlier review.
    citation: Citation


class IssueDetails(Said):
    label: str
    kind: str
    state: str
    codes: list[str]
    carried_from: str  # For a forward action: its label in the project's previous review.
    quotes: list[IssueQuote]
    messages: list[MessageDetails]


class RequestDetails(Said):
    """A request for information. Its text is the reviewer's covering message."""

    status: str
    issues: list[str]  # Their labels. The answers to them are in their threads.
    reply: Said | None  # Once it is answered. Its text is what the proponent added in general.
    files: list[str]


class LetterheadDetails(Record):
    name: str = ""
    logo: str = ""  # Its SHA-256.


class Snapshot(Record):
    format: int = 1
    review_id: str
    taken_at: datetime
    state: str
    round: int
    project: ProjectDetails
    checklist: ChecklistDetails
    engine: str
    reviewer: str  # Those whose decisions stand, or else the person who is assigned.
    approver: str
    approval: ApprovalDetails | None  # None in a draft.
    files: list[FileDetails]
    rows: list[RowDetails]
    checks: list[SubmissionCheck]
    comments: list[Said]
    audit_head: str
    review_kind: ReviewKind = ReviewKind.REGISTRATION
    claim: CreditClaim | None = None  # For an issuance.
    unsettled: str = ""  # Why the findings may not be those of the files that are listed.
    # Since format 2.
    time_zone: str = "UTC"
    summary: str = ""
    summary_by: str = ""  # Empty where it is Assay's draft.
    crediting_period: str = ""
    # Those that name who holds the land. An earlier seal has only the built-in one.
    holder_fields: list[str] = [preset(FieldRole.LAND_HOLDER).name]
    submitted_on: date | None = None
    submitted_by: str = ""  # Who put the review up for approval.
    issues: list[IssueDetails] = []
    requests: list[RequestDetails] = []
    run_notes: list[str] = []
    letterhead: LetterheadDetails = LetterheadDetails()
    template: str = ""  # The SHA-256 of the checklist's Word template.
