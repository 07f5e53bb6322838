"""A verdict on each of the things that a requirement asks to be shown."""

from collections.abc import Sequence

from checklists.spec.requirement_parts import parts_of
from reviews.pipeline.evidence import Evidence, EvidenceStatus, Stance
from reviews.pipeline.findings import PartFinding, PartVerdict
from reviews.pipeline.validation.case import Case

ENOUGH_TO_PASS = 0.5


def judge_parts(case: Case) -> list[PartFinding]:
    return [_judge(part, case) for part in parts_of(case.requirement)]


def shows(found: Evidence, case: Case) -> bool:
    """What cannot be located never counts, and nor does a stray document's word."""
    if found.stance is not Stance.SUPPORTS or not found.citation:
        return False
    is_sure = found.status is EvidenceStatus.FOUND and found.confidence >= ENOUGH_TO_PASS
    return found.accepted or (is_sure and not case.is_stray(case.file_of(found.citation)))


def _judge(part: str, case: Case) -> PartFinding:
    bearing = [f for f in case.evidence if f.citation and (not f.parts or part in f.parts)]
    by_verdict: dict[PartVerdict, Sequence[Evidence]] = {
        PartVerdict.CONTRADICTED: [f for f in bearing if f.stance is Stance.CONTRADICTS],
        PartVerdict.PUT_OFF: [
            f for f in bearing if f.stance is Stance.UNANSWERED and (f.primary or f.accepted)
        ],
        PartVerdict.SHOWN: [f for f in bearing if shows(f, case)],
    }
    if any(found.accepted for found in by_verdict[PartVerdict.SHOWN]):
        by_verdict[PartVerdict.PUT_OFF] = [f for f in by_verdict[PartVerdict.PUT_OFF] if f.accepted]
    for verdict, found in by_verdict.items():
        if found:
            citations = [each.citation for each in found if each.citation]
            by_reviewer = any(each.accepted for each in found)
            return PartFinding(
                text=part, verdict=verdict, citations=citations, by_reviewer=by_reviewer
            )
    return PartFinding(text=part, verdict=PartVerdict.ABSENT)
