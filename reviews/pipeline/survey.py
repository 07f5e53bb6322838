"""What a document says of itself, whatever the checklist: its kind, its ids, what it claims."""

import heapq
import re
import zlib
from collections.abc import Iterator, Sequence

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Form, Method, Reading, Role
from reviews.pipeline import terms
from reviews.pipeline.citations import cite_reading
from reviews.pipeline.classification import classify
from reviews.pipeline.edition_labels import edition_label
from reviews.pipeline.evidence import Citation, Value
from reviews.pipeline.extraction.passages import Passage, passages_of
from reviews.pipeline.findings import CitedValue, Claim, LeaseEnd, Survey
from reviews.pipeline.parsing.mentions import Conventions
from reviews.pipeline.parsing.project_ids import ProjectId, find_project_ids
from reviews.pipeline.parsing.quantities import conventions_of
from reviews.pipeline.parsing.titles import title_number
from reviews.pipeline.project_details import propose_details
from reviews.pipeline.years import years_covered

SURVEY_VERSION = "5"

SKETCH_SIZE = 64  # Phrases kept: enough to tell four fifths in common from a half.
PHRASE_WORDS = 4
OPENING_WORDS = 40
COVER_PAGES = 2  # After these, a registry's id with no label is likely to be another project's.
_ATTACHED = re.compile(
    r"\b(?:appended|attached|enclosed|annex\w*|appendix|accompan\w+|"
    r"(?:provided|submitted|supplied|included|sent) (?:separately|with|alongside|as a separate))\b",
    re.IGNORECASE,
)
_NOT_YET = re.compile(r"\b(?:no|not|never|will be|to be|cannot)\b", re.IGNORECASE)
_DRAFT = re.compile(
    r"\bDRAFT\b|^Draft\b|(?i:\bnot (?:yet )?(?:been )?signed|\bunsigned|\bawaiting signature|"
    r"\[(?:to be signed|signature|insert)|\bsign(?:ed|ature):? ?(?:to follow|pending|tbc))",
    re.MULTILINE,
)
_LAPSED = re.compile(
    r"\b(?:title (?:is|was|has been) (?:closed|cancelled)|no longer (?:own|hold|the owner)|"
    r"(?:lease|tenancy) has (?:expired|ended|been (?:terminated|surrendered)))",
    re.IGNORECASE,
)
_UNSIGNED_LINE = re.compile(r"\bsign(?:ed|ature):?\s*[_.…]{4}", re.IGNORECASE)
_CLAIMED = {
    DocumentKind.LAND_TITLE: r"tenure|ownership|\btitles?\b|\bdeeds?\b|\blease|tenancy",
    DocumentKind.RECORDS: r"\brecords\b|management (?:information|plans?|history|data)",
    DocumentKind.MAP: r"\bmaps?\b|\bimage(?:s|ry)\b",
    DocumentKind.BOUNDARY: r"\b(?:GIS|KML|KMZ|GeoJSON|shape ?files?)\b|boundary file",
    DocumentKind.BASELINE_REPORT: r"baseline report",
    DocumentKind.MONITORING_REPORT: r"monitoring report",
    DocumentKind.EMISSIONS_REPORT: r"emissions? report",
}


def survey(document: str, reading: Reading) -> Survey:
    kind, reason = classify(reading)
    passages = passages_of(reading)
    project_ids = _project_ids(document, reading)
    conventions = conventions_of("\n".join(page.text for page in reading.pages))
    is_plan, is_title = kind is DocumentKind.PROJECT_PLAN, kind is DocumentKind.LAND_TITLE
    of_land = kind in (DocumentKind.LAND_TITLE, DocumentKind.MAP)
    numbers = [title_number(page.text) for page in reading.pages if of_land]
    found = Survey(
        kind=kind,
        kind_reason=reason,
        opening=_opening(document, reading),
        pages=len(reading.pages),
        unread_pages=[page.number for page in reading.pages if page.method is Method.FAILED],
        hidden_text_pages=[page.number for page in reading.pages if page.hidden],
        project_ids=project_ids,
        title_numbers=list(dict.fromkeys(filter(None, numbers))),
        years=years_covered(reading, kind),
        start_year=terms.start_year(passages, conventions) if is_plan else None,
        crediting_end=terms.crediting_end(passages, conventions) if is_plan else None,
        lease_end=_lease_end(document, reading, passages, conventions) if is_title else None,
        flaw=_flaw(reading) if is_title else "",
        claims=list(_claims(document, reading, passages)),
        sketch=_sketch(reading),
        details=propose_details(kind, passages, project_ids),
    )
    edition = edition_label(document, reading, conventions, found)
    return found.model_copy(update={"edition": edition})


def _opening(document: str, reading: Reading) -> Citation | None:
    """The first lines. Words in pictures count only where there are no others."""
    for roles in ({Role.HEADING, Role.ANSWER, Role.TABLE_ROW}, {Role.PICTURE}):
        for page in reading.pages:
            words: list[int] = []
            for block in (block for block in page.blocks if block.role in roles):
                if words and len(words) + len(block.words) > OPENING_WORDS:
                    break
                words += block.words[:OPENING_WORDS]
            if words:
                return cite_reading(document, reading, page.number, words)
    return None


def _project_ids(document: str, reading: Reading) -> list[CitedValue]:
    """Each id where it first stands. Covers and running headers count: that is where ids are."""
    found: dict[ProjectId, CitedValue] = {}
    for page in reading.pages:
        for block in page.blocks:
            if block.role in (Role.INSTRUCTION, Role.CONTENTS):
                continue
            passage = Passage.of(page, block.words)
            unlabelled = page.number <= COVER_PAGES or block.role is Role.RUNNING
            for mention in find_project_ids(passage.text, unlabelled=unlabelled):
                text = str(mention.value)
                if ProjectId.of(text) not in found:
                    words = passage.words_in(mention.start, mention.end)
                    lines = {page.words[word].line for word in words}
                    quoted = [word for word in block.words if page.words[word].line in lines]
                    found[ProjectId.of(text)] = CitedValue(
                        value=Value(field="project_id", value=text, raw=text, words=words),
                        citation=cite_reading(document, reading, page.number, quoted),
                    )
    return list(found.values())


def _lease_end(
    document: str, reading: Reading, passages: Sequence[Passage], conventions: Conventions
) -> LeaseEnd | None:
    if not (found := terms.lease_end(passages, conventions)):
        return None
    day, passage = found
    return LeaseEnd(day=day, citation=cite_reading(document, reading, passage.page, passage.words))


def _flaw(reading: Reading) -> str:
    for page in reading.pages:
        # Ink can lie over a printed line, so an empty one counts only where there is no print.
        if _DRAFT.search(page.text) or (
            page.form is Form.FLOW and _UNSIGNED_LINE.search(page.text)
        ):
            return "seems to be an unsigned draft"
        if lapsed := _LAPSED.search(" ".join(page.text.split())):
            return f"says “{lapsed[0]}”"
    return ""


def _claims(document: str, reading: Reading, passages: Sequence[Passage]) -> Iterator[Claim]:
    attaching = [
        passage
        for passage in passages
        if (claim := _ATTACHED.search(passage.text))
        and not _NOT_YET.search(passage.text, 0, claim.start())
    ]
    for kind, words in _CLAIMED.items():
        passage = next((p for p in attaching if re.search(words, p.text, re.IGNORECASE)), None)
        if passage:
            yield Claim(
                kind=kind, citation=cite_reading(document, reading, passage.page, passage.words)
            )


def _sketch(reading: Reading) -> list[int]:
    """The smallest hashes of its phrases. Two documents share as many of them as of phrases."""
    words = re.findall(r"\w+", " ".join(page.text for page in reading.pages).casefold())
    phrases = zip(*(words[shift:] for shift in range(PHRASE_WORDS)), strict=False)
    return heapq.nsmallest(SKETCH_SIZE, {zlib.crc32(" ".join(p).encode()) for p in phrases})
