"""One requirement's evidence, as its reviewers' verdicts on its parts leave it."""

from collections.abc import Sequence

from checklists.spec.checklist import RequirementSpec
from checklists.spec.requirement_parts import parts_of
from reviews.models import PartMark
from reviews.pipeline.assemble import evidence_for
from reviews.pipeline.evidence import Evidence, EvidenceStatus, Stance
from reviews.pipeline.findings import Finding, PartVerdict
from reviews.selectors.marked_evidence import MarkedEvidence

_STANCES = {
    PartVerdict.SHOWN: Stance.SUPPORTS,
    PartVerdict.CONTRADICTED: Stance.CONTRADICTS,
    PartVerdict.PUT_OFF: Stance.UNANSWERED,
    PartVerdict.ABSENT: Stance.UNANSWERED,
}
_ADVERSE = (Stance.CONTRADICTS, Stance.UNANSWERED, Stance.UNCLEAR)


class MarkedParts:
    """A verdict holds while its words are in a file that counts, and have not been rejected."""

    def __init__(
        self, requirement: RequirementSpec, marks: Sequence[PartMark], marked: MarkedEvidence
    ) -> None:
        self._requirement, self._parts = requirement, parts_of(requirement)
        self._documents = {
            file.document
            for file in marked.files
            if not file.failure and file.name not in marked.left_out
        }
        rejected = {record.fingerprint for record in marked.rejected}
        self._marks = [
            mark
            for mark in marks
            if mark.code == requirement.requirement_id
            and mark.part in self._parts
            and (mark.citation is None or mark.citation.document in self._documents)
            and record_of(mark, requirement).fingerprint not in rejected
        ]

    def applied_to(self, evidence: Sequence[Evidence]) -> list[Evidence]:
        return [*map(self._record, self._marks), *map(self._without_marked_parts, evidence)]

    def credited_in(self, finding: Finding) -> Finding:
        """An absent part has no words by which validation could tell that a reviewer said so."""
        verdicts = {(mark.part, mark.verdict) for mark in self._marks}
        parts = [
            part.model_copy(update={"by_reviewer": True})
            if (part.text, part.verdict) in verdicts
            else part
            for part in finding.parts
        ]
        return finding.model_copy(update={"parts": parts})

    def _record(self, mark: PartMark) -> Evidence:
        record = record_of(mark, self._requirement)
        if mark.citation or self._documents <= {*mark.documents_seen}:
            return record
        reason = f"A reviewer found this part absent before newer files came: “{mark.part}”"
        doubt = {"stance": Stance.UNCLEAR, "status": EvidenceStatus.PARTIAL, "accepted": False}
        return record.model_copy(update=doubt | {"reason": reason})

    def _without_marked_parts(self, record: Evidence) -> Evidence:
        """Adverse words that the reviewer never saw still count against the part."""
        adverse_words = (
            record.citation.quote if record.citation and record.stance in _ADVERSE else ""
        )
        overruled = {mark.part for mark in self._marks if adverse_words in ("", *mark.quotes_seen)}
        bears_on = record.parts or self._parts
        if overruled.isdisjoint(bears_on):
            return record
        if left := [part for part in bears_on if part not in overruled]:
            return record.model_copy(update={"parts": left})
        return record.model_copy(update={"stance": Stance.CONTEXT})


def record_of(mark: PartMark, requirement: RequirementSpec) -> Evidence:
    verdict = PartVerdict(mark.verdict)
    return evidence_for(
        requirement,
        status=EvidenceStatus.FOUND if mark.citation else EvidenceStatus.NOT_FOUND,
        confidence=1,
        method="reviewer",
        citation=mark.citation,
        stance=_STANCES[verdict],
        reason=f"A reviewer found this part {verdict.label}: “{mark.part}”",
        primary=True,
        accepted=True,
        parts=[mark.part],
    )
