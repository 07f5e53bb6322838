"""What webhooks are told of a review: its name, state and address, and nothing of its documents."""

from django.conf import settings

from reviews.models import Review
from webhooks import outbox
from webhooks.models import Event


def announce(event: Event, review: Review, **details: object) -> None:
    """The caller holds the review, so the event is kept exactly if the change is."""
    if subscribers := outbox.subscribers(event):
        described = {
            "id": review.pk,
            "name": str(review),
            "project_id": review.project_id,
            "registry_id": review.project.registry_id,
            "batch_id": review.batch_id,
            "state": review.state,
            "url": settings.ASSAY_URL + review.get_absolute_url(),
        }
        outbox.store(subscribers, event, {"review": described, **details})
