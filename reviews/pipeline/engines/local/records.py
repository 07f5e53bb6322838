"""The notes on a document's passages, as evidence records."""

from collections.abc import Iterator, Sequence

from checklists.spec.checklist import RequirementSpec, ValidationType
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.engines.base import Source
from reviews.pipeline.engines.local.notes import LIKELY, Note
from reviews.pipeline.evidence import Evidence, EvidenceStatus, Stance
from reviews.pipeline.extraction.values import METHOD, MOST_CONFIDENT
from reviews.pipeline.text.citations import cite

_WORST_FIRST = (
    Stance.CONTRADICTS,
    Stance.UNANSWERED,
    Stance.UNCLEAR,
    Stance.SUPPORTS,
    Stance.CONTEXT,
)


def records_of(
    source: Source, requirement: RequirementSpec, notes: Sequence[Note]
) -> Iterator[Evidence]:
    """One for each passage, so that a reviewer accepts or rejects its words once."""
    for passage in dict.fromkeys(note.passage for note in notes):
        yield _record(source, requirement, [note for note in notes if note.passage is passage])


def _record(source: Source, requirement: RequirementSpec, notes: Sequence[Note]) -> Evidence:
    """Of one passage's notes, those with the worst stance count."""
    stance = min((note.stance for note in notes), key=_WORST_FIRST.index)
    worst = [note for note in notes if note.stance is stance]
    passage, reason = worst[0].passage, worst[0].reason
    citation = cite(source, passage.page, passage.words)
    confidence = (min if stance is Stance.SUPPORTS else max)(note.confidence for note in worst)
    # A note that names no part is about the whole requirement, and then so is the record.
    is_whole = not all(note.parts for note in worst)
    parts = [] if is_whole else list(dict.fromkeys(part for note in worst for part in note.parts))
    if stance is Stance.CONTRADICTS and citation.ocr:
        confidence = min(confidence, LIKELY)  # OCR can lose a "not", so a person confirms.
    if stance is Stance.SUPPORTS and parts and len(worst) > 1:
        reason = f"It shows: {' '.join(parts)}"
    added = source.reading.pages[passage.page - 1].annotations_on(passage.words)
    if stance is Stance.SUPPORTS and added:
        # A later hand may have withdrawn the answer, and only a person can tell.
        stance, reason = Stance.UNCLEAR, f"A {added[0].kind.value} on it says “{added[0].text}”."
    extra = {}
    if requirement.validation_type is ValidationType.MANUAL and worst[0].primary:
        extra["suggested_answer"] = _suggestion(worst[0], citation.quote)
    settles = stance in (Stance.SUPPORTS, Stance.CONTRADICTS)
    return evidence_for(
        requirement,
        status=EvidenceStatus.FOUND if settles else EvidenceStatus.PARTIAL,
        confidence=round(min(confidence, MOST_CONFIDENT), 2),
        method=METHOD,
        citation=citation,
        stance=stance,
        reason=reason,
        primary=any(note.primary for note in worst),
        parts=parts,
        declares={name: words for note in worst for name, words in note.declares.items()},
        **extra,
    )


def _suggestion(note: Note, quote: str) -> str:
    if note.stance is Stance.SUPPORTS:
        return f"It seems to be met: the document says “{quote}”"
    if note.stance is Stance.CONTRADICTS:
        return f"It seems not to be met: the document says “{quote}”"
    return note.reason if note.stance is Stance.UNANSWERED else f"The document says “{quote}”"
