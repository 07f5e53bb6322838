"""Attachments that a plan says come with it, and papers of tenure that may prove nothing."""

import re
from collections.abc import Iterator

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Form
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.values.reader import FieldReader

CLOSE_TO_A_CLAIM = 0.5
SURE = 0.6
SURE_OF_A_FLAW = 0.75
_CLAIMS = {
    DocumentKind.LAND_TITLE: "Proof of land tenure, such as title deeds, is attached.",
    DocumentKind.RECORDS: "Farm management records are attached.",
    DocumentKind.MAP: "A map or satellite image is attached.",
    DocumentKind.BOUNDARY: "A GIS file of the boundary is attached.",
}
_FLAWS = {
    "seems to be an unsigned draft": "This document is a draft that has not been signed.",
    "seems to be no longer in force": "The title was cancelled, or the lease has already ended.",
}
_MARKED_AS_DRAFT = re.compile(r"\bDRAFT\b")
_EMPTY_LINE_TO_SIGN = re.compile(r"\w:? ?[_.…]{6}")


def claims(reader: FieldReader) -> Iterator[tuple[DocumentKind, Passage]]:
    for kind, claim in _CLAIMS.items() if reader.passages else ():
        closeness = reader.search.closeness([claim])
        for index in closeness.argsort()[::-1][:2]:
            passage = reader.passages[index]
            if (
                closeness[index] >= CLOSE_TO_A_CLAIM
                and reader.chance_that(claim, [passage]) >= SURE
            ):
                yield kind, passage
                break


def flaw(reader: FieldReader) -> str:
    draft = next(iter(_FLAWS))
    for page in reader.reading.pages:
        # Ink can lie over a printed line, so an empty one counts only where there is no print.
        unsigned = page.form is Form.FLOW and _EMPTY_LINE_TO_SIGN.search(page.text)
        marked = " ".join([page.text, *(note.text for note in page.annotations)])
        if unsigned or _MARKED_AS_DRAFT.search(marked):
            return draft
    for words, statement in _FLAWS.items() if reader.passages else ():
        closeness = reader.search.closeness([statement])
        passage = reader.passages[closeness.argmax()]
        is_close = closeness.max() >= CLOSE_TO_A_CLAIM
        if is_close and reader.chance_that(statement, [passage]) >= SURE_OF_A_FLAW:
            return words
    return ""
