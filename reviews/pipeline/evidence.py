"""Evidence, as engines hand it over and as validation sees it.

These are stored as JSON, so a new field needs a default.
"""

import hashlib
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from documents.reading.model import Box


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Citation(Record):
    """Words on a page. Only our own code makes one, from the page itself."""

    document: str  # The file's SHA-256.
    page: int
    sheet: str = ""
    cells: str = ""  # "B4:F4" on a sheet.
    section: str = ""
    words: list[int]  # Offsets in the page's words.
    boxes: list[Box]  # One for each line.
    quote: str
    headers: list[str] = []  # The column headings, where the quote is a table row.
    ocr: bool = False


class Value(Record):
    field: str
    value: float | str  # An ISO date, a number in the field's unit, or text.
    raw: str  # As printed.
    doubt: str = ""  # Why a person must confirm it, such as an unsettled day and month order.
    note: str = ""  # What the finding should add, such as that the text layer said otherwise.
    corrected: bool = False  # A reviewer typed it.
    words: list[int] = []  # Offsets, on the cited page, of the words that it was read from.
    bound: Literal["", "at least", "at most"] = ""  # Where the words give no exact figure.
    title: str = ""  # For an owner: the number of the land title that names them.
    company_number: str = ""  # For a company.
    address: str = ""  # For an owner on a title: what follows their name there.
    reservation: str = ""  # Why it cannot pass, though it can still break a rule.
    other_end: float | None = None  # The lower end, where the words give a range.
    first_day: str = ""  # For a period that is given with its dates.


class EvidenceStatus(StrEnum):
    FOUND = "found"
    PARTIAL = "partial"
    NOT_FOUND = "not_found"


class Stance(StrEnum):
    """What the words do for the requirement."""

    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"  # An admission, or an adverse answer.
    UNANSWERED = "unanswered"  # An empty section, a placeholder, a promise, an unticked option.
    UNCLEAR = "unclear"
    CONTEXT = "context"  # On the topic, and settles nothing.


class Conflict(Record):
    """These words and some others cannot both be true."""

    other: str  # The fingerprint of the other evidence.
    reason: str


class BaseEvidence(Record):
    requirement_id: str
    status: EvidenceStatus
    confidence: float = Field(ge=0, le=1)
    method: str  # An engine's name, or "reviewer".
    citation: Citation | None = None  # None where there are no words to show.
    stance: Stance = Stance.SUPPORTS
    reason: str = ""  # One plain sentence on why it has this stance.
    primary: bool = False  # From the section that is meant to answer the requirement.
    values: list[Value] = []
    accepted: bool = False  # A reviewer added it or vouched for it.
    parts: list[str] = []  # Those of the requirement that the stance is on. None means all.
    declares: dict[str, str] = {}  # By field: the words, such as "nil", that stand for a figure.
    titles_cited: list[str] = []  # The numbers of land titles that the words refer to.
    conflict: Conflict | None = None

    @property
    def vouched(self) -> bool:
        """Whether it is a reviewer's word."""
        return self.accepted or any(value.corrected for value in self.values)

    @property
    def fingerprint(self) -> str:
        """The same for the same words in any run, so that reviewers' marks survive a rerun."""
        cited = self.citation
        place = (cited.document, cited.page, cited.quote) if cited else (self.stance.value,)
        return hashlib.sha256(repr((self.requirement_id, place)).encode()).hexdigest()


class PresenceEvidence(BaseEvidence):
    type: Literal["document_presence"] = "document_presence"


class FieldEvidence(BaseEvidence):
    type: Literal["structured_field"] = "structured_field"


class CrossDocumentEvidence(BaseEvidence):
    type: Literal["cross_document"] = "cross_document"


class ManualEvidence(BaseEvidence):
    type: Literal["manual"] = "manual"
    question: str = ""
    suggested_answer: str = ""


Evidence = Annotated[
    PresenceEvidence | FieldEvidence | CrossDocumentEvidence | ManualEvidence,
    Field(discriminator="type"),
]
EVIDENCE = TypeAdapter[Evidence](Evidence)
