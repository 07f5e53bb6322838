"""Where a finding is not Assay's alone. A pass that a reviewer made must not look like its own."""

from dataclasses import dataclass
from datetime import datetime

from accounts.models import User
from reviews.models import Evidence, PartMark, Review
from reviews.selectors.files import files_in_use


@dataclass(frozen=True)
class Amendment:
    code: str
    by: User
    at: datetime
    text: str


def amendments_of(review: Review) -> list[Amendment]:
    """The marks on which the present findings rest, then the documents that were taken off them."""
    evidence = Evidence.objects.filter(finding__in=review.rows.values("finding"))
    marks = review.marks.filter(fingerprint__in=evidence.values("fingerprint"))
    names = dict(files_in_use(review).values_list("document", "name"))
    removals = review.overrides.filter(mapped=False, document__in=names).order_by("created_at")
    return [
        *(Amendment(m.code, m.by, m.created_at, m.summary) for m in marks.select_related("by")),
        *(Amendment(m.code, m.by, m.created_at, m.summary) for m in _part_marks(review)),
        *(
            Amendment(r.code, r.by, r.created_at, f"Took off the mapping: {names[r.document_id]}")
            for r in removals.select_related("by")
        ),
    ]


def _part_marks(review: Review) -> list[PartMark]:
    marks = review.part_marks.select_related("by")
    rows = review.rows.filter(code__in=marks.values("code")).select_related("finding")
    holding = {
        (row.code, part.text, part.verdict.value)
        for row in rows
        for part in row.finding.record.parts
        if part.by_reviewer
    }
    return [mark for mark in marks if (mark.code, mark.part, mark.verdict) in holding]
