"""What a report says, in full. The JSON report is this, as it stands."""

from datetime import datetime

from reviews.pipeline.calculations.claims import CreditClaim
from reviews.pipeline.evidence import Record
from reviews.snapshot import (
    Attachment,
    RequestDetails,
    Said,
)

KIND_OF_REVIEW = "Registration review"


class Quote(Record):
    file: str
    section: str
    page: str  # "page 4", or a sheet with its cells.
    text: str
    ocr: bool

    @property
    def place(self) -> str:
        return ", ".join(part for part in (self.file, self.section, self.page) if part)


class RequirementPart(Record):
    """One of the things that a requirement asks to be shown."""

    text: str
    verdict: str
    by_reviewer: bool
    quotes: list[Quote]


class Working(Record):
    """A calculation, in words."""

    formula: str
    holds: bool | None
    subject: str
    inputs: list[str]  # Each with its figure and where that stands.
    result: str
    stated: str
    difference: str
    rows: list[str]  # Those that fail.
    note: str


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
    comments: list[Said]  # The reason, what reviewers did to the evidence, and their remarks.
    decided_by: str = ""
    decided_at: datetime | None = None
    reason: str = ""
    remarks: list[Said] = []
    evidence_changes: list[Said] = []
    amended: bool = False  # The finding rests on evidence that a reviewer changed.
    parts: list[RequirementPart] = []
    working: list[Working] = []
    issues: list[str] = []  # Their labels.


class Submitted(Record):
    name: str
    kind: str
    status: str
    round: int
    sha256: str
    in_use: bool = True
    read_whole: bool = True


class Check(Record):
    name: str
    status: str
    message: str
    quotes: list[Quote] = []


class Action(Record):
    reference: str  # A requirement or an issue.
    text: str
    decided: bool = True  # Otherwise only Assay has found it.

    def __str__(self) -> str:
        undecided = "" if self.decided else " (found by Assay, not decided)"
        return f"{self.reference}{undecided}: {self.text}"


class Message(Said):
    action: str
    files: list[Attachment]


class LoggedIssue(Said):
    label: str
    kind: str
    state: str
    requirement_ids: list[str]
    carried_from: str
    resolution: Said | None  # How it was closed, or why it was withdrawn.
    thread: list[Message]
    quotes: list[Quote]


class Report(Record):
    title: str
    draft: bool
    as_of: datetime
    details: dict[str, str]
    documents: list[Submitted]
    outcome: str
    outcome_note: str  # The conditions, or the reason for a rejection.
    decisions: dict[str, int]  # How many requirements have each.
    comments: list[Said]
    requirements: list[Entry]
    submission_checks: list[Check]
    provenance: dict[str, str]
    required_actions: list[str]
    actions: list[Action] = []  # The same, in parts.
    kind: str = KIND_OF_REVIEW
    subject: str = ""  # The project, with its farm.
    status: str = ""  # The outcome in a word or three.
    team: str = ""
    time_zone: str = "UTC"
    summary: str = ""
    summary_by: str = ""  # Empty where it is Assay's draft.
    issues: list[LoggedIssue] = []
    requests: list[RequestDetails] = []
    claim: CreditClaim | None = None  # For an issuance.
    superseded: bool = False  # It was sealed, and the review has since been reopened.
    annex: bool = True
    public: bool = False
