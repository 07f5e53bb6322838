"""A project's issuances: what each claims, and what was approved before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import OuterRef, QuerySet, Subquery, Sum

from checklists.spec.checklist import ReviewKind
from reviews.models import Approval, Review
from reviews.pipeline.calculations.claims import CreditClaim, claim_of
from reviews.pipeline.calculations.records import ApprovedPeriod
from reviews.workflow import GRANTED


@dataclass(frozen=True)
class Stage:
    """One review in a project's life."""

    review: Review
    claim: CreditClaim | None  # None for a registration, and until an issuance has findings.


def present_claim(review: Review) -> CreditClaim | None:
    """The sealed one, if the review is closed."""
    if not review.is_issuance or review.current_run is None:
        return None
    if review.is_closed:
        sealed = review.approvals.defer("snapshot").latest().claim
        return CreditClaim.model_validate(sealed) if sealed else None
    return claim_in_findings(review)


def claim_in_findings(review: Review) -> CreditClaim | None:
    if not review.is_issuance or (run := review.current_run) is None:
        return None
    findings = (row.finding.record for row in review.rows.select_related("finding"))
    return claim_of(run.checklist, findings, run.files)


def approved_before(review: Review) -> ApprovedPeriod | None:
    """The last issuance of the same project and farm that was opened earlier, and stands."""
    earlier = Review.objects.filter(
        project=review.project_id,
        farm=review.farm,
        version__review_kind=ReviewKind.ISSUANCE,
        state__in=GRANTED,
        created_at__lt=review.created_at,
    )
    last = earlier.order_by("-created_at").first()
    claim = present_claim(last) if last else None
    return claim.as_approved_in(str(last.pk)) if last and claim else None


def life_of(reviews: QuerySet[Review]) -> list[Stage]:
    """In the order in which they were opened."""
    ordered = reviews.select_related("version", "current_run", "project").order_by("created_at")
    return [Stage(review, present_claim(review)) for review in ordered]


def credits_approved(reviews: QuerySet[Review]) -> int:
    """Only a review's last seal counts, and only while it stands."""
    seals = Approval.objects.filter(review=OuterRef("review")).order_by("-created_at")
    standing = Approval.objects.filter(
        credits__isnull=False,
        review__in=reviews.filter(state__in=GRANTED),
        pk=Subquery(seals.values("pk")[:1]),
    )
    return standing.aggregate(total=Sum("credits"))["total"] or 0


def sequence_warnings(stages: Sequence[Stage]) -> list[str]:
    """Where two approved periods of one farm overlap or leave a gap."""
    last: dict[str, CreditClaim] = {}
    warnings = []
    for stage in stages:
        if stage.claim and stage.review.state in GRANTED:
            before, last[stage.review.farm] = last.get(stage.review.farm), stage.claim
            if before and (days := stage.claim.days_after(before)):
                fault = "leave a gap" if days > 0 else "overlap"
                warnings.append(f"The periods {before.period} and {stage.claim.period} {fault}.")
    return warnings
