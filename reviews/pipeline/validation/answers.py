"""What the documents' words do for a requirement: from the stances of its evidence to outcomes."""

from collections.abc import Iterator, Sequence

from checklists.spec.requirement_parts import parts_of
from reviews.pipeline.evidence import Citation, Evidence, EvidenceStatus, Stance
from reviews.pipeline.findings import PartVerdict, Status
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import CERTAIN, IN_DOUBT, NOT_FOUND, Lack, Outcome
from reviews.pipeline.validation.parts import ENOUGH_TO_PASS, judge_parts, shows
from reviews.pipeline.validation.wording import sentence

# An adverse answer that is less sure than this goes to a person: a fail is sent to the proponent.
ENOUGH_TO_FAIL = 0.75
LIKELIEST = 3  # Passages that a person is shown, where none settles it.


def objections(case: Case, *, values_read: bool) -> Iterator[Outcome]:
    """An adverse answer anywhere, or an empty or unclear one where the answer should be.

    `values_read` says that the rules found their values there, which leaves nothing unclear.
    """
    support = _support(case)
    vouchers = [found for found in support if found.vouched]

    def vouched(objection: Evidence) -> bool:
        """A reviewer's word for one part does not answer an objection to another."""
        disputed = {*(objection.parts or parts_of(case.requirement))}
        settled = {part for found in vouchers for part in found.parts or disputed}
        return bool(vouchers) and disputed <= settled

    answered = any(found.primary or found.values for found in support)
    if adverse := _with_stance(case, Stance.CONTRADICTS):
        worst = adverse[0]
        sure = worst.accepted or (
            worst.confidence >= ENOUGH_TO_FAIL and worst.citation and not vouched(worst)
        )
        reason = worst.reason or "The answer goes against the requirement."
        yield _objection(Status.FAIL if sure else Status.NEEDS_REVIEW, reason, adverse)
    # A reviewer who vouches for an answer has settled that there is one.
    empty = [
        f
        for f in _with_stance(case, Stance.UNANSWERED)
        if f.accepted or (f.primary and not vouched(f))
    ]
    if empty:
        sure = empty[0].accepted or (not answered and empty[0].confidence >= ENOUGH_TO_FAIL)
        reason = empty[0].reason or "The section that should answer this gives no answer."
        yield _objection(Status.FAIL if sure else Status.NEEDS_REVIEW, reason, empty, Lack.ANSWER)
    unclear = [f for f in _with_stance(case, Stance.UNCLEAR) if f.primary and not vouched(f)]
    if unclear and not values_read:
        reason = unclear[0].reason or "It is unclear whether the answer meets the requirement."
        yield _objection(Status.NEEDS_REVIEW, reason, unclear)


def presence(case: Case) -> Outcome:
    """Whether words show every part of the requirement, with enough confidence."""
    support = _support(case)
    if not support:
        related = [found.citation for found in case.evidence if found.citation]
        if related:
            message = "Related text was found, but none that surely answers the requirement."
            return _short_of_words(Status.NEEDS_REVIEW, message, IN_DOUBT, related[:LIKELIEST])
        message = "Nothing in the documents is near the subject of the requirement."
        return _short_of_words(Status.FAIL, message, NOT_FOUND, [])
    full = [found for found in support if found.status is EvidenceStatus.FOUND or found.accepted]
    best = max(
        full or support,
        key=lambda found: (found.accepted, shows(found, case), found.primary),
    )
    cited = _citations([best])
    place = _place(case, cited[0])
    parts = judge_parts(case)
    lacking = [part.text for part in parts if part.verdict is not PartVerdict.SHOWN]
    if lacking and shows(best, case):
        message = sentence(f"Part is shown in {place}, but this was not found: {' '.join(lacking)}")
        return _short_of_words(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)
    if best.accepted:
        return Outcome(Status.PASS, f"A reviewer accepted the answer in {place}.", CERTAIN, cited)
    if best.confidence < ENOUGH_TO_PASS or case.is_stray(case.file_of(cited[0])):
        message = f"The text in {place} may answer the requirement, but the match is weak."
        return _short_of_words(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)
    if not full:
        message = f"The requirement is only partly answered in {place}."
        return _short_of_words(Status.WARNING, message, best.confidence, cited)
    shown = [found for found in support if shows(found, case)]
    # The weakest part decides how sure the pass is.
    confidence = min(
        (max(f.confidence for f in shown if not f.parts or part.text in f.parts) for part in parts),
        default=best.confidence,
    )
    cited += [part.citations[0] for part in parts]
    places = dict.fromkeys(
        _place(case, each) for each in (cited[1:] if len(parts) > 1 else cited[:1])
    )
    what = f"All {len(parts)} parts are" if len(parts) > 1 else "It is"
    message = f"{what} shown in {'; and in '.join(places)}."
    return Outcome(Status.PASS, message, confidence, cited)


def _short_of_words(
    status: Status, message: str, confidence: float, cited: list[Citation]
) -> Outcome:
    return Outcome(status, message, confidence, cited, Lack.WORDS, unanswered=True)


def _support(case: Case) -> list[Evidence]:
    """What cannot be located never counts."""
    return [found for found in _with_stance(case, Stance.SUPPORTS) if found.citation]


def _with_stance(case: Case, stance: Stance) -> list[Evidence]:
    found = [
        evidence
        for evidence in case.evidence
        if evidence.stance is stance
        and (evidence.status is not EvidenceStatus.NOT_FOUND or stance is Stance.UNANSWERED)
    ]
    if stance is Stance.SUPPORTS:
        return found
    return sorted(found, key=lambda evidence: (not evidence.accepted, -evidence.confidence))


def _objection(
    status: Status, reason: str, found: Sequence[Evidence], lacks: Lack | None = None
) -> Outcome:
    if found[0].accepted:
        return Outcome(status, sentence(reason), CERTAIN, _citations(found), unanswered=True)
    confidence = found[0].confidence if status is Status.FAIL else IN_DOUBT
    return Outcome(status, sentence(reason), confidence, _citations(found), lacks, unanswered=True)


def _citations(evidence: Sequence[Evidence]) -> list[Citation]:
    return [found.citation for found in evidence if found.citation]


def _place(case: Case, citation: Citation) -> str:
    part = f"sheet {citation.sheet}" if citation.sheet else f"page {citation.page}"
    return ", ".join(filter(None, [case.file_of(citation).name, citation.section, part]))
