"""A document's kind, told from what it says and never from its file's name."""

import re
from dataclasses import dataclass

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Form, Method, Page, Reading

OPENING_WORDS = 90  # A document names itself on its cover, or after a short covering note.
BODY_CHARACTERS = 150_000
WORDS_ON_A_MAP = 250  # A title, a legend and labels. More than this on a page is prose.
WORDS_OF_A_TITLE_PLAN = 800  # With its covering note, and the labels on the map.
WORDS_OF_A_LETTER = 800
PAGES_OF_MAPS = 12
MAP_SHARE_OF_PAGE = 0.3
MARKS_OF_A_RECORD_SHEET = 3
NEVER = 99


@dataclass(frozen=True, slots=True)
class _Signs:
    kind: DocumentKind
    titles: tuple[str, ...]  # What such a document calls itself.
    marks: tuple[str, ...] = ()  # What it goes on to speak of.
    with_title: int = 0  # Marks needed beside a title.
    alone: int = NEVER  # Marks that are enough without one.
    needs: str = ""  # What it cannot fail to speak of.
    handicap: int = 0  # Characters by which its title must come before another kind's.


_HOLDER = r"(?:(?:land)?owner|tenant|proprietor|freeholder)"
_LAND = (
    r"land|farm|propert|premises|estate|title|holding|field|parcel|acre|hectare|proprietor|tenan"
)
_CROPS = r"wheat|barley|maize|oats|pasture|\bley\b|grass"
_REVIEW = _Signs(
    DocumentKind.FINISHED_REVIEW,
    titles=(
        r"(?:registry|registration|issuance|completeness|agent|project|submission) review\b",
        r"review (?:report|checklist|outcome)",
        r"(?<!monitoring and )(?:validation|verification) report",
    ),
    marks=(
        r"registry agent\b|reviewed by|reviewer",
        r"review (?:outcome|status)|(?:validation|verification) (?:opinion|conclusion)",
        r"not approved|approved by|corrective action request",
        r"(?:submitted|accepted) evidence|documents (?:submitted|reviewed)",
        r"required actions?|needs review",
    ),
    with_title=1,
    alone=4,
)
_PLAN = _Signs(
    DocumentKind.PROJECT_PLAN,
    titles=(
        r"project (?:and monitoring )?(?:plan|description|design document|document)\b|\bpdd\b",
        r"monitoring report (?:and|&) project description",
    ),
    marks=(
        *(r"start(?:ing)? date", r"crediting (?:period|term)", "additionality", "monitoring plan"),
        *(r"project (?:proponent|developer)", "stakeholder", "leakage", "baseline scenario"),
        *(r"project (?:boundary|location)", "ownership|tenure", "buffer"),
    ),
    alone=6,
)
_TITLE = _Signs(
    DocumentKind.LAND_TITLE,
    titles=(
        r"register of title|official copy of (?:the )?register",
        r"title (?:register|deed|sheet|search)|transfer of (?:whole|part) of registered title",
        r"certificate of (?:title|ownership)|(?:warranty|grant|quitclaim) deed|\bdeed of \w+",
        r"(?:lease|tenancy|land use|grazing) (?:agreement|licen[cs]e)|farm business tenancy",
        r"this (?:lease|conveyance|indenture)|^lease\b",
        r"(?:attestation|declaration|confirmation|proof) of (?:land )?(?:ownership|tenure)",
        r"(?:tenure|ownership|land ?owner(?:['’]s)?) (?:attestation|declaration|consent)",
        rf"\b(?:i am|we are) the (?:\w+ ){{0,3}}{_HOLDER}",
        r"(?:landlord|freeholder)(?:['’]s)? consent",
    ),
    marks=(
        *(r"proprietorship (?:register|section)", r"property (?:register|section)"),
        *(r"title (?:absolute|number)", r"proprietor ?:|registered (?:owner|proprietor)"),
        *("land registry", "freehold|leasehold|fee simple", "landlord|lessor|grantor"),
        *("the tenant|lessee|grantee", "hereby|demised|yearly rent"),
    ),
    alone=3,
    needs=_LAND,
)
_EMISSIONS = _Signs(
    DocumentKind.EMISSIONS_REPORT,
    titles=(
        r"(?:emissions?|ghg|greenhouse gas|carbon) (?:report|inventory|audit|footprint|assessment)",
        "carbon calculator",
    ),
    marks=(
        *("emissions", r"t(?:onnes)? ?co ?[2₂]? ?e", r"scope [123]", r"\bfuels?\b|diesel"),
        *(r"carbon (?:balance|footprint)|offset", r"fertili[sz]er|livestock|electricity"),
    ),
    with_title=2,
    alone=5,
)
_RECORDS = _Signs(
    DocumentKind.RECORDS,
    titles=(
        r"(?:farm|field|crop(?:ping)?|management|yield|grazing) (?:records?|history|diary|log)\b",
        r"\bfield report\b|\bcropping (?:plan|summary|\d{4})|\brotation (?:history|record)",
        r"historic(?:al)? (?:\S+ ){0,2}(?:management|yields?|cropping)|year management plan",
    ),
    marks=(
        *(r"\b(?:field|paddock|parcel)s?\b", r"\bcrop(?:s|ping)?\b|land use", r"\byields?\b"),
        *("cultivation|tillage|drill", _CROPS),
        *("grazing|stocking|livestock", r"fertili[sz]er|manure|residue"),
    ),
    with_title=2,
)
# Where several fit by their marks alone, the first wins: a review speaks of all that a plan
# does, and a plan of freeholds and emissions.
_SIGNS = (
    _REVIEW,
    _PLAN,
    _TITLE,
    _EMISSIONS,
    _RECORDS,
    _Signs(DocumentKind.BASELINE_REPORT, (r"baseline (?:\w+ ){0,2}(?:report|survey|assessment)",)),
    _Signs(DocumentKind.MONITORING_REPORT, (r"monitoring (?:\w+ ){0,2}report",)),
    # A rulebook. A plan's cover can name the one that it follows.
    _Signs(DocumentKind.OTHER, (r"program(?:me)? guide|credit class|user guide",), handicap=150),
    _Signs(DocumentKind.OTHER, (r"^(?:\S+ ){0,4}methodology (?:of|for|proposal)\b",)),
)
_MAP_WORDS = re.compile(
    r"\bmaps?\b|land (?:cover|use)|\blegend\b|\bscale\b|corine|sentinel|landsat|\bndvi\b|satellite|"
    r"aerial (?:photo|image|view)|"
    r"google earth|imagery|ordnance survey|openstreetmap|\b(?:site|field|location) plan"
)
_TITLE_PLAN = re.compile(r"\b(?:title|transfer) plan\b")
_NAMES_A_HOLDER = re.compile(r"proprietor|\b(?:land)?owner|tenant|transferee")
_ATTESTS = re.compile(
    r"\b(?:confirm|attest|certif[yi]|declare|swear)\w* that\b[^.]{0,80}?"
    rf"\b(?:(?:owns?|owned|leases?|rents?)\b|(?:am|is|are|been) the (?:\w+ ){{0,3}}{_HOLDER})"
    rf"[^.]{{0,60}}(?:{_LAND}|freehold)"
)
_A_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_PROSE = re.compile(r"(?:\b[a-z]+,? ){12}[a-z]+\.")

Marks = dict[_Signs, list[str]]


def classify(reading: Reading) -> tuple[DocumentKind, str]:
    """The kind, and the reason for it."""
    if reading.boundary:
        return DocumentKind.BOUNDARY, "It holds the outline of an area."
    words = [word.text.lower() for page in reading.pages for word in page.words]
    body = " ".join(words)[:BODY_CHARACTERS]
    marks = {s: [seen[0] for mark in s.marks if (seen := re.search(mark, body))] for s in _SIGNS}
    opening = " ".join(words[:OPENING_WORDS])
    # The labels on a large estate's map can run to any length.
    title_plan = _TITLE_PLAN.search(body if len(words) <= WORDS_OF_A_TITLE_PLAN else opening)
    if title_plan and not _NAMES_A_HOLDER.search(body):
        return DocumentKind.MAP, "It is the plan of a land title, and names no owner."
    if _is_record_sheet(reading, marks):
        return DocumentKind.RECORDS, "It tabulates what was done on the land."
    marks = {signs: found for signs, found in marks.items() if re.search(signs.needs, body)}
    if titled := _by_title(opening, marks):
        return titled
    for signs, found in marks.items():
        if len(found) >= signs.alone:
            return signs.kind, f"It speaks of {', '.join(f'“{mark}”' for mark in found[:3])}."
    if _is_table_of_crops(reading, marks, body):
        return DocumentKind.RECORDS, "It tabulates what was grown, year by year."
    if len(words) <= WORDS_OF_A_LETTER and _ATTESTS.search(body):
        return DocumentKind.LAND_TITLE, "It is a statement of who holds the land."
    pictured = any(map(_mostly_picture, reading.pages)) or not _PROSE.search(body)
    if _few_words(reading) and pictured and _MAP_WORDS.search(body):
        return DocumentKind.MAP, "It is a picture of land, with few words."
    return DocumentKind.OTHER, "Nothing in it marks it as one of the known kinds."


def _by_title(opening: str, marks: Marks) -> tuple[DocumentKind, str] | None:
    """The first title wins, since a document goes on to name others."""
    titled = [
        (title.start() + signs.handicap, -len(title[0]), signs.kind, title[0])
        for signs, found in marks.items()
        if (title := re.search("|".join(signs.titles), opening)) and len(found) >= signs.with_title
    ]
    if not titled:
        return None
    _, _, kind, words = min(titled)
    return kind, f"It opens with the words “{words}”."


def _is_record_sheet(reading: Reading, marks: Marks) -> bool:
    return (
        all(page.form is Form.SHEET for page in reading.pages)
        and len(marks[_RECORDS]) >= MARKS_OF_A_RECORD_SHEET
        and all(len(marks[signs]) < signs.alone for signs in (_REVIEW, _PLAN, _EMISSIONS))
    )


def _is_table_of_crops(reading: Reading, marks: Marks, body: str) -> bool:
    """Records with no title, in a file of any format."""
    cells = (cell for table in reading.tables for row in table.rows for cell in row if cell)
    return (
        len(marks[_RECORDS]) > 1
        and re.search(_CROPS, body) is not None
        and len(set(_A_YEAR.findall(body))) > 1
        and sum(len(cell.words) for cell in cells) > len(body.split()) / 2
    )


def _few_words(reading: Reading) -> bool:
    return len(reading.pages) <= PAGES_OF_MAPS and all(
        page.form is Form.PRINT and sum(not word.picture for word in page.words) <= WORDS_ON_A_MAP
        for page in reading.pages
    )


def _mostly_picture(page: Page) -> bool:
    """A scan of a letter is a picture too, but its page has no text of its own."""
    covered = sum((box.x1 - box.x0) * (box.y1 - box.y0) for box in page.pictures)
    return covered >= MAP_SHARE_OF_PAGE and page.method is Method.TEXT
