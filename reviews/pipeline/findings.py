"""What validation is told about a submission's files, and what it concludes."""

from datetime import date
from enum import StrEnum

from pydantic import Field

from checklists.spec.kinds import DocumentKind, Kind
from documents.reading.model import Boundary
from reviews.pipeline.calculations.records import Calculation, Measurements, Period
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

    @property
    def label(self) -> str:
        return self.value.replace("_", " ")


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


class EditionLabel(Record):
    """What a document says of its own edition. Each part is empty where it is not stated."""

    version: str = ""
    last_in_history: str = ""  # The highest version in its table of revisions.
    day: str = ""  # An ISO date, cut short where only its month or year is known.
    title: str = ""  # The rest of its cover.
    citations: list[Citation] = []

    @property
    def number(self) -> str:
        return self.version or self.last_in_history

    @property
    def in_words(self) -> str:
        history = self.last_in_history if self.last_in_history != self.number else ""
        parts = {"version": self.number, "history up to": history, "dated": self.day}
        return ", ".join(f"{name} {part}" for name, part in parts.items() if part)


class Edition(Record):
    document: str
    name: str
    pages: int
    label: EditionLabel
    used: bool


class EditionsBasis(StrEnum):
    """What settled which edition is used."""

    CONTENT = "content"
    ROUND = "round"  # The content does not tell, and one was sent later.
    REVIEWER = "reviewer"
    UNCLEAR = "unclear"


class Editions(Record):
    members: list[Edition]
    basis: EditionsBasis


class Survey(Record):
    """What one document says of itself, whatever the checklist."""

    kind: Kind = DocumentKind.OTHER
    kind_reason: str = ""
    is_rulebook: bool = False  # It sets rules for projects, and so says nothing of this one.
    language: str = ""  # An ISO 639 code. Empty where there are too few words to tell.
    read_by_model: bool = False  # A language model read it, whatever its kind and language.
    opening: Citation | None = None  # The words that stand for the whole document.
    pages: int = 0
    unread_pages: list[int] = []
    hidden_text_pages: list[int] = []
    struck_pages: list[int] = []
    annotated_pages: list[int] = []
    project_ids: list[CitedValue] = []
    title_numbers: list[str] = []
    years: list[int] = []  # Those that it speaks for.
    start_year: int | None = None  # The project's, where the document is its plan.
    crediting_end: date | None = None  # Likewise.
    lease_end: LeaseEnd | None = None
    flaw: str = ""  # Why a paper of tenure may prove nothing, such as "seems to be a draft".
    claims: list[Claim] = []
    sketch: list[int] = []  # A sample of its phrases, by which copies are recognised.
    edition: EditionLabel = EditionLabel()
    # Project details to propose: any of name, registry_id, proponent and location.
    details: dict[str, str] = {}


class FileFacts(Record):
    """A file of the submission. One that a reviewer set aside is not listed."""

    document: str  # Its SHA-256; two names can share one. Empty for a refused file.
    name: str
    kind: Kind  # The reviewer's choice, or else the survey's.
    kind_is_chosen: bool = False
    failure: str = ""  # Why it could not be read.
    survey: Survey = Survey()
    shared: bool = False  # In a farm's review: it belongs to the plan that all the farms share.
    editions: Editions | None = None  # Those that are not used are not listed as files.
    boundary: Boundary | None = Field(None, exclude=True)  # It is stored with the reading.
    period: Period | None = None  # In an issuance, where it can be told.
    # Its step keeps these, and they can be long.
    measurements: Measurements = Field(Measurements(), exclude=True)

    @property
    def periods_back(self) -> int | None:
        return self.period.back if self.period else None


class Finding(Record):
    requirement_id: str
    status: Status
    message: str
    confidence: float
    citations: list[Citation] = []  # Best first.
    values: dict[str, list[CitedValue]] = {}  # By field, best first.
    parts: list[PartFinding] = []
    calculations: list[Calculation] = []


class SubmissionCheck(Record):
    name: str
    status: Status
    message: str
    citations: list[Citation] = []
