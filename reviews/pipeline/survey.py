"""What a document says of itself: its kind, its language, its ids, what it claims."""

import heapq
import re
import zlib
from collections.abc import Sequence
from typing import Any

from checklists.spec.checklist import Pack
from checklists.spec.kinds import DocumentKind, Kind, KindSpec
from documents.reading.model import Method, Reading, Role
from reviews.pipeline.edition_labels import edition_label
from reviews.pipeline.evidence import Citation, Value
from reviews.pipeline.findings import CitedValue, Claim, LeaseEnd, Survey
from reviews.pipeline.models.loading import Models, load_models
from reviews.pipeline.packs.carbon import papers, terms
from reviews.pipeline.packs.carbon.project_details import propose_details
from reviews.pipeline.packs.carbon.project_ids import ProjectId, find_project_ids
from reviews.pipeline.packs.land_registry_uk import registers
from reviews.pipeline.packs.land_registry_uk.titles import title_number
from reviews.pipeline.packs.registry import hooks_of
from reviews.pipeline.text.citations import cite_reading
from reviews.pipeline.text.kinds import RULEBOOK, classify
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Search
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.years import years_covered

SURVEY_VERSION = "6"

SKETCH_SIZE = 64  # Phrases kept: enough to tell four fifths in common from a half.
PHRASE_WORDS = 4
OPENING_WORDS = 40
WORDS_OF_A_TITLE_PLAN = 800  # With its covering note, and the labels on the map.
COVER_PAGES = 2  # After these, a registry's id with no label is likely to be another project's.


def survey(
    document: str,
    reading: Reading,
    own_kinds: Sequence[KindSpec] = (),
    packs: Sequence[Pack] = tuple(Pack),
    models: Models | None = None,
) -> Survey:
    search = Search.of(reading, models or load_models())
    kind, reason = _kind(search, own_kinds, packs)
    is_rulebook = kind == RULEBOOK
    kind = DocumentKind.OTHER if is_rulebook else kind
    project_ids = [] if is_rulebook else _project_ids(document, reading)
    of_land = kind in (DocumentKind.LAND_TITLE, DocumentKind.MAP) and Pack.LAND_REGISTRY_UK in packs
    numbers = [title_number(page.text) for page in reading.pages if of_land]
    reader = FieldReader(search, kind, hooks_of(packs))
    found = Survey(
        kind=kind,
        kind_reason=reason,
        is_rulebook=is_rulebook,
        language=search.language,
        opening=_opening(document, reading),
        pages=len(reading.pages),
        unread_pages=[page.number for page in reading.pages if page.method is Method.FAILED],
        hidden_text_pages=[p.number for p in reading.pages if not all(h.struck for h in p.hidden)],
        struck_pages=[p.number for p in reading.pages if any(h.struck for h in p.hidden)],
        annotated_pages=[page.number for page in reading.pages if page.annotations],
        project_ids=project_ids,
        title_numbers=list(dict.fromkeys(filter(None, numbers))),
        years=years_covered(reading, kind),
        sketch=_sketch(reading),
        details=propose_details(kind, search.passages, project_ids),
        **_of_a_carbon_project(document, reader)
        if Pack.CARBON in packs and not is_rulebook
        else {},
    )
    edition = edition_label(document, reading, reader.conventions, found)
    return found.model_copy(update={"edition": edition})


def _kind(search: Search, own_kinds: Sequence[KindSpec], packs: Sequence[Pack]) -> tuple[Kind, str]:
    reading = search.reading
    is_short = sum(len(page.words) for page in reading.pages) <= WORDS_OF_A_TITLE_PLAN
    if Pack.LAND_REGISTRY_UK in packs and is_short and registers.is_title_plan(reading):
        return DocumentKind.MAP, "It is the plan of a land title, and names no owner."
    if Pack.LAND_REGISTRY_UK in packs and registers.opens_as_a_register(reading):
        return DocumentKind.LAND_TITLE, "It is laid out as a register of title."
    return classify(reading, search.models, own_kinds)


def _of_a_carbon_project(document: str, reader: FieldReader) -> dict[str, Any]:
    def cited(passage: Passage) -> Citation:
        return cite_reading(document, reader.reading, passage.page, passage.words)

    if reader.kind in (DocumentKind.PROJECT_PLAN, DocumentKind.OTHER):  # It may be the plan.
        return {
            "start_year": terms.start_year(reader),
            "crediting_end": terms.crediting_end(reader),
            "claims": [Claim(kind=kind, citation=cited(at)) for kind, at in papers.claims(reader)],
        }
    if reader.kind is DocumentKind.LAND_TITLE:
        lease = terms.lease_end(reader)
        return {
            "lease_end": lease and LeaseEnd(day=lease[0], citation=cited(lease[1])),
            "flaw": papers.flaw(reader),
        }
    return {}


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


def _sketch(reading: Reading) -> list[int]:
    """The smallest hashes of its phrases. Two documents share as many of them as of phrases."""
    words = re.findall(r"\w+", " ".join(page.text for page in reading.pages).casefold())
    phrases = zip(*(words[shift:] for shift in range(PHRASE_WORDS)), strict=False)
    return heapq.nsmallest(SKETCH_SIZE, {zlib.crc32(" ".join(p).encode()) for p in phrases})
