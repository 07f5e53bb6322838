"""Whether the reviews are as their audit trails and seals say. `assay verify` asks."""

import hashlib
from collections.abc import Iterator

from django.db.models import OuterRef

from audit.models import AuditEvent
from audit.trail import SITE_CHAIN
from reviews.models import Approval, Review
from reviews.workflow import CLOSED, State


def trail_faults() -> Iterator[str]:
    """A chain cannot show that the whole of it is gone, or that its review is."""
    trails = AuditEvent.objects.filter(number=1).exclude(chain=SITE_CHAIN)
    chains = set(trails.values_list("chain", flat=True))
    reviews = {str(key) for key in Review.objects.values_list("pk", flat=True)}
    for key in sorted(chains - reviews):
        yield f"Review {key} is missing, though its audit trail is here."
    for key in sorted(reviews - chains):
        if not AuditEvent.objects.filter(chain=key).exists():  # It may have just been opened.
            yield f"The audit trail of review {key} is missing."


def seal_faults() -> Iterator[str]:
    """A sentence for each sealed snapshot that is missing, or not as its trail recorded."""
    for approval in Approval.objects.iterator(50):
        digest = hashlib.sha256(approval.snapshot.encode()).hexdigest()
        recorded = AuditEvent.objects.filter(
            chain=str(approval.review_id), action="review.sealed", change__contains=digest
        )
        if digest != approval.snapshot_hash or not recorded.exists():
            yield f"The sealed snapshot of review {approval.review_id} was changed."
    last = Approval.objects.filter(review=OuterRef("pk")).order_by("-created_at")[:1]
    closed = Review.objects.filter(state__in=CLOSED).annotate(sealed=last.values("outcome"))
    for key, state, sealed in closed.values_list("pk", "state", "sealed").iterator():
        if sealed != state:
            yield f"Review {key} is {State(state).label.lower()}, but was not sealed as such."
