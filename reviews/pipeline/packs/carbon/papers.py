"""Attachments that a plan says come with it, and papers of tenure that may prove nothing."""

import re
from collections.abc import Iterator

from checklists.spec.kinds import DocumentKind
from documents.reading.model import Form
from reviews.pipeline.models.interfaces import AnswerQuestion, Verdicts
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
_DRAFT, _LAPSED = "seems to be an unsigned draft", "seems to be no longer in force"
_FLAWS = {
    "This document is a draft that has not been signed.": _DRAFT,
    "The title was cancelled, or the lease has already ended.": _LAPSED,
    "I no longer own the land.": _LAPSED,
}
_SIGNED = "The document is signed."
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
    for page in reader.reading.pages:
        # Ink can lie over a printed line, so an empty one counts only where there is no print.
        unsigned = page.form is Form.FLOW and _EMPTY_LINE_TO_SIGN.search(page.text)
        marked = " ".join([page.text, *(note.text for note in page.annotations)])
        if unsigned or _MARKED_AS_DRAFT.search(marked):
            return _DRAFT
    for statement, words in _FLAWS.items():
        if _nearest_verdicts(statement, reader).shown >= SURE_OF_A_FLAW:
            return words
    return _DRAFT if _nearest_verdicts(_SIGNED, reader).put_off >= SURE_OF_A_FLAW else ""


def _nearest_verdicts(statement: str, reader: FieldReader) -> Verdicts:
    """Of the passage that is closest to the statement, if any is close."""
    closeness = reader.search.closeness([statement])
    if closeness.max(initial=0) < CLOSE_TO_A_CLAIM:
        return Verdicts(0, 0, 0, 1)
    passage = reader.passages[closeness.argmax()]
    question = AnswerQuestion(passage.heading, (passage.labelled_text,), "", (statement,))
    return reader.search.models.judge.judge(question).statements[0]
