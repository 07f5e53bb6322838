"""A document's kind, told from what it says and never from its file's name."""

import re
from dataclasses import dataclass

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Form, Page, Reading

# A document names itself on its cover. A title can open with a page of covering note.
OPENING_WORDS = 90
BODY_CHARACTERS = 150_000
# A map has a title, a legend and labels. More words than this on a page make it prose.
WORDS_ON_A_MAP = 250
PAGES_OF_MAPS = 12
MAP_SHARE_OF_PAGE = 0.3


@dataclass(frozen=True, slots=True)
class _Signs:
    kind: DocumentKind
    titles: str  # What such a document calls itself.
    marks: tuple[str, ...] = ()  # What it goes on to speak of.
    with_title: int = 0  # Marks needed beside a title.
    alone: int = 99  # Marks that are enough without one.


# Where several fit by their marks alone, the first wins: a review speaks of all that a plan does.
_SIGNS = (
    _Signs(
        DocumentKind.FINISHED_REVIEW,
        r"(?:registry|registration|issuance|completeness|agent|project|submission) review\b|"
        r"review (?:report|checklist|outcome)|(?<!monitoring and )(?:validation|verification) report",
        (r"registry agent\b|reviewed by|reviewer", r"review (?:outcome|status)|(?:validation|verification) (?:opinion|conclusion)",
         r"not approved|approved by|corrective action request", r"(?:submitted|accepted) evidence|documents (?:submitted|reviewed)",
         r"required actions?|req-\d+"),
        with_title=1, alone=4,
    ),
    _Signs(
        DocumentKind.LAND_TITLE,
        r"register of title|official copy of (?:the )?register|title (?:register|deed|sheet|search)|"
        r"certificate of (?:title|ownership)|(?:warranty|grant|quitclaim) deed|deed of \w+|"
        r"(?:lease|tenancy|land use|grazing) (?:agreement|licen[cs]e)|this (?:lease|conveyance|indenture)|"
        r"farm business tenancy|^lease\b|(?:attestation|declaration|confirmation|statement|proof) of (?:land )?"
        r"(?:ownership|tenure)|(?:tenure|ownership|land ?owner(?:['’]s)?) (?:attestation|declaration|consent)|"
        r"\b(?:i|we) (?:am|are) the (?:\w+ ){0,3}(?:(?:land)?owner|tenant|proprietor|freeholder)",
        (r"proprietorship (?:register|section)", r"property (?:register|section)", r"title (?:absolute|number)",
         r"proprietor ?:|registered (?:owner|proprietor)", r"land registry", r"\b(?:freehold|leasehold|fee simple)",
         r"\b(?:landlord|lessor|grantor)\b", r"\b(?:the tenant|lessee|grantee)\b", r"\b(?:hereby|demised|yearly rent)\b"),
        alone=3,
    ),
    _Signs(
        DocumentKind.PROJECT_PLAN,
        r"project (?:and monitoring )?(?:plan|description|design document|document|proposal)\b|\bpdd\b",
        (r"start(?:ing)? date", r"crediting (?:period|term)", r"additionality", r"monitoring plan", r"project (?:proponent|developer)",
         r"stakeholder", r"leakage", r"baseline scenario", r"project (?:boundary|location)", r"ownership|tenure", r"buffer"),
        alone=6,
    ),
    _Signs(DocumentKind.BASELINE_REPORT, r"baseline (?:\w+ ){0,2}(?:report|survey|assessment|study)"),
    _Signs(DocumentKind.MONITORING_REPORT, r"monitoring (?:\w+ ){0,2}report"),
    _Signs(
        DocumentKind.OTHER,
        r"\bmethodology (?:of|for|proposal)\b|program(?:me)? guide|credit class\b(?! (?:name|version))|user (?:guide|manual)",
    ),
    _Signs(
        DocumentKind.EMISSIONS_REPORT,
        r"(?:emissions?|ghg|greenhouse gas|carbon) (?:report|inventory|audit|footprint|assessment)|carbon calculator",
        (r"emissions", r"t(?:onnes)? ?co ?[2₂]? ?e", r"scope [123]", r"\bfuels?\b|diesel", r"carbon (?:balance|footprint)|offset", r"fertili[sz]er|livestock|electricity"),
        with_title=2, alone=5,
    ),
    _Signs(
        DocumentKind.RECORDS,
        r"(?:farm|field|crop(?:ping)?|management|yield|grazing|spray) (?:records?|history|diary|log)|historic(?:al)? (?:\S+ ){0,2}(?:management|yields?|cropping)",
        (r"\b(?:field|paddock|parcel)s?\b", r"\bcrop(?:s|ping)?\b|land use", r"\byields?\b", r"cultivation|tillage|drill", r"wheat|barley|maize|oats|pasture|\bley\b|grass",
         r"grazing|stocking|livestock", r"fertili[sz]er|manure|residue", r"\b20\d\d\b.{1,400}\b20\d\d\b"),
        with_title=2,
    ),
)  # fmt: skip
MARKS_OF_A_RECORD_SHEET = 3
_MAP_WORDS = re.compile(
    r"\bmaps?\b|land (?:cover|use)|\blegend\b|\bscale\b|corine|sentinel|landsat|\bndvi\b|satellite|"
    r"google earth|imagery|ordnance survey|openstreetmap|\b(?:title|transfer|site|field|location) plan"
)
_A_REGISTER = re.compile(r"proprietorship (?:register|section)|proprietor ?:|registered owner")
_TITLE_PLAN = re.compile(r"\b(?:title|transfer) plan\b")


def classify(reading: Reading) -> tuple[DocumentKind, str]:
    """The kind, and the reason for it."""
    if reading.boundary:
        return DocumentKind.BOUNDARY, "It holds the outline of an area."
    text = " ".join(word.text for page in reading.pages for word in page.words).lower()
    body, opening = text[:BODY_CHARACTERS], " ".join(text.split(" ", OPENING_WORDS)[:OPENING_WORDS])
    marks = {
        signs: [m[0] for mark in signs.marks if (m := re.search(mark, body))] for signs in _SIGNS
    }
    if _TITLE_PLAN.search(body) and len(reading.pages) <= 3 and not _A_REGISTER.search(body):
        if "lease" not in opening and len(text.split()) < 2 * WORDS_ON_A_MAP:
            return DocumentKind.MAP, "It is the plan of a land title, and names no owner."
    if all(page.form is Form.SHEET for page in reading.pages):
        records = marks[_SIGNS[-1]]
        if (
            len(records) >= MARKS_OF_A_RECORD_SHEET
            and len(marks[_SIGNS[-2]]) < _SIGNS[-2].alone
            and len(marks[_SIGNS[0]]) < _SIGNS[0].alone
        ):
            return DocumentKind.RECORDS, "It tabulates what was done on the land."
    titled = [
        (title.start(), index, title[0])
        for index, signs in enumerate(_SIGNS)
        if (title := re.search(signs.titles, opening)) and len(marks[signs]) >= signs.with_title
    ]
    if titled:
        _, index, words = min(titled)
        return _SIGNS[index].kind, f"It opens with the words “{words}”."
    if _is_map(reading, body):
        return DocumentKind.MAP, "It is a picture of land, with few words."
    return _by_marks(marks, len(reading.pages))


def _by_marks(marks: dict[_Signs, list[str]], pages: int) -> tuple[DocumentKind, str]:
    fitting = [signs for signs in _SIGNS if len(marks[signs]) >= signs.alone]
    kinds = {signs.kind for signs in fitting}
    if {DocumentKind.LAND_TITLE, DocumentKind.PROJECT_PLAN} <= kinds:
        # A plan speaks of freeholds and landlords, but no title speaks of additionality.
        fitting = [signs for signs in fitting if signs.kind is not DocumentKind.LAND_TITLE]
    if not fitting or not pages:
        return DocumentKind.OTHER, "Nothing in it marks it as one of the known kinds."
    spoken_of = ", ".join(f"“{mark[:30]}”" for mark in marks[fitting[0]][:3])
    return fitting[0].kind, f"It uses the words {spoken_of}."


def _is_map(reading: Reading, text: str) -> bool:
    pages = reading.pages
    return (
        len(pages) <= PAGES_OF_MAPS
        and all(page.form is Form.PRINT and len(page.words) <= WORDS_ON_A_MAP for page in pages)
        and _MAP_WORDS.search(text) is not None
        and (
            any(map(_mostly_picture, pages)) or not re.search(r"(?:\b[a-z]+,? ){12}[a-z]+\.", text)
        )
    )


def _mostly_picture(page: Page) -> bool:
    """A scan of a letter is a picture too, but all its words come from OCR of the whole page."""
    covered = sum((box.x1 - box.x0) * (box.y1 - box.y0) for box in page.pictures)
    return covered >= MAP_SHARE_OF_PAGE and page.method.value == "text"
