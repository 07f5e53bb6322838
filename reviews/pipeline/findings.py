"""What validation is told about a submission's files, and what it concludes."""

from datetime import date
from enum import StrEnum

from checklists.spec.kinds import DocumentKind, Kind
from reviews.pipeline.evidence import Citation, Record, Value


class Status(StrEnum):
    PASS = "pass"
    WARNING = "warning"
    FAIL = "fail"
    NEEDS_REVIEW = "needs_review"
    NOT_CHECKED = "not_checked"


class CitedValue(Record):
    value: Value
    citation: Citation


class PartVerdict(StrEnum):
    SHOWN = "shown"
    CONTRADICTED = "contradicted"
    PUT_OFF = "put_off"
    ABSENT = "absent"


class PartFinding(Record):
    """One of the things that a requirement asks to be shown."""

    text: str
    verdict: PartVerdict
    citations: list[Citation] = []
    by_reviewer: bool = False


class Claim(Record):
    """A document says that another, of this kind, comes with it."""

    kind: DocumentKind
    citation: Citation


class LeaseEnd(Record):
    day: date
    citation: Citation


class Survey(Record):
    """What one document says of itself, whatever the checklist."""

    kind: Kind = DocumentKind.OTHER
    kind_reason: str = ""
    is_rulebook: bool = False  # It sets rules for projects, and so says nothing of this one.
    language: str = ""  # An ISO 639 code. Empty where there are too few words to tell.
    opening: Citation | None = None  # The words that stand for the whole document.
    pages: int = 0
    unread_pages: list[int] = []
    hidden_text_pages: list[int] = []
    project_ids: list[CitedValue] = []
    title_numbers: list[str] = []
    years: list[int] = []  # Those that it speaks for.
    start_year: int | None = None  # The project's, where the document is its plan.
    crediting_end: date | None = None  # Likewise.
    lease_end: LeaseEnd | None = None
    flaw: str = ""  # Why a paper of tenure may prove nothing, such as "seems to be a draft".
    claims: list[Claim] = []
    sketch: list[int] = []  # A sample of its phrases, by which copies are recognised.
    # Project details to propose: any of name, registry_id, proponent and location.
    details: dict[str, str] = {}


class FileFacts(Record):
    """A file of the submission. One that a reviewer set aside is not listed."""

    document: str  # Its SHA-256; two names can share one. Empty for a refused file.
    name: str
    kind: Kind  # The reviewer's choice, or else the survey's.
    failure: str = ""  # Why it could not be read.
    survey: Survey = Survey()
    shared: bool = False  # In a farm's review: it belongs to the plan that all the farms share.


class Finding(Record):
    requirement_id: str
    status: Status
    message: str
    confidence: float
    citations: list[Citation] = []  # Best first.
    values: dict[str, list[CitedValue]] = {}  # By field, best first.
    parts: list[PartFinding] = []


class SubmissionCheck(Record):
    name: str
    status: Status
    message: str
    citations: list[Citation] = []
