"""Starts a project's next review, and settles the credits that an approval grants."""

from django.db import transaction

from accounts.models import User
from checklists.models import ChecklistVersion
from reviews.errors import Conflict, Invalid
from reviews.models import Project, Review
from reviews.pipeline.calculations.claims import CreditClaim
from reviews.selectors.issuances import claim_in_findings
from reviews.services.cases import open_review
from reviews.workflow import CLOSED, GRANTED, Move

MOST_CREDITS = 2_000_000_000  # What every database's integer holds.


@transaction.atomic
def open_next_review(*, after: Review, actor: User, version: ChecklistVersion) -> Review:
    """For the same project and farm. One period is reviewed at a time."""
    project = Project.objects.select_for_update(no_key=True).get(pk=after.project_id)
    if project.reviews.filter(farm=after.farm).exclude(state__in=CLOSED).exists():
        raise Conflict("Another review of this project is still open. Close it first.")
    return open_review(actor=actor, project=project, version=version, farm=after.farm)


def states_credits(review: Review, move: Move) -> bool:
    return review.is_issuance and move.target in GRANTED


def claim_to_seal(review: Review, move: Move, credits: int | None, note: str) -> CreditClaim | None:
    claim = claim_in_findings(review)
    if not states_credits(review, move):
        if credits is not None:
            raise Invalid("Credits are stated only when an issuance is approved.")
        return claim
    if credits is None or not 0 <= credits <= MOST_CREDITS:
        raise Invalid("State the credits approved, with the buffer's, as a whole number.")
    assert claim  # A review without findings cannot be approved.
    if claim.credits_claimed is not None and credits != claim.credits_claimed and not note:
        raise Invalid(
            f"{claim.credits_claimed:,.0f} credits were claimed. Say why you approve {credits:,}."
        )
    return claim.model_copy(update={"credits_approved": credits})
