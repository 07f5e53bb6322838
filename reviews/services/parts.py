"""A reviewer's verdict on one part of a requirement. It acts at once, and survives reruns."""

from accounts.models import User
from reviews.errors import Conflict, Invalid
from reviews.models import Evidence, Row
from reviews.models.findings import Verdict
from reviews.pipeline.evidence import Citation
from reviews.pipeline.findings import PartVerdict
from reviews.services import judging
from reviews.services.changes import audit, changing_row


def judge_part(
    *,
    row: Row,
    actor: User,
    revision: int,
    number: int,
    verdict: str,
    evidence: Evidence | None = None,
) -> None:
    """`number` counts from 1, and `evidence` gives the words. An empty verdict takes it back."""
    if verdict not in ("", *PartVerdict):
        raise Invalid(f"The verdict must be one of {', '.join(PartVerdict)}, or empty.")
    with changing_row(row, actor, revision):
        parts = row.finding.record.parts
        if not 1 <= number <= len(parts):
            raise Invalid(f"{row.code} has no part {number}.")
        part = parts[number - 1]
        taken_back, _ = row.review.part_marks.filter(code=row.code, part=part.text).delete()
        after = {"part": part.text, "verdict": verdict}
        if verdict:
            cited = None if verdict == PartVerdict.ABSENT else _words_of(row, evidence)
            quoted = (each.record.citation for each in row.finding.evidence.all())
            row.review.part_marks.create(
                code=row.code,
                part=part.text,
                verdict=verdict,
                citation_data=cited.model_dump(mode="json") if cited else None,
                quotes_seen=sorted({each.quote for each in quoted if each}),
                documents_seen=[
                    file.document for file in row.finding.run.files if not file.failure
                ],
                by=actor,
            )
            summary = f"Marked part {number} of {row.code} as {PartVerdict(verdict).label}"
            after |= {"sha256": cited.document, "quote": cited.quote} if cited else {}
        elif taken_back:
            summary = f"Took back the verdict on part {number} of {row.code}"
        else:
            raise Invalid("No reviewer has given a verdict on this part.")
        before = {"part": part.text, "verdict": part.verdict.value}
        audit(row.review, actor, "part.marked", summary, before=before, after=after)
        judging.judge_again(row)


def _words_of(row: Row, evidence: Evidence | None) -> Citation:
    if evidence is None or evidence.record.citation is None:
        raise Invalid(
            "Choose the words that this verdict rests on. If they are not listed, select them on "
            "the page and add them first."
        )
    present = row.finding.evidence.filter(fingerprint=evidence.fingerprint).first()
    if present is None:
        raise Conflict(f"This evidence is no longer part of {row.code}. Look at the row again.")
    if present.verdict == Verdict.REJECTED:
        raise Invalid("These words were rejected as evidence. Take that back first.")
    return evidence.record.citation
