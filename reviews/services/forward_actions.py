"""Carries the forward actions that a review leaves open into the project's next review."""

from django.db.models import QuerySet

from reviews.models import Issue, Review
from reviews.services.changes import audit, holding
from reviews.services.issues import next_number
from reviews.services.notifications import notify
from reviews.workflow import CLOSED


def take_over(review: Review) -> list[Issue]:
    """From the sealed reviews that came before it. The caller holds the review."""
    earlier = _same_subject(review).filter(created_at__lt=review.created_at, state__in=CLOSED)
    waiting = Issue.objects.filter(
        review__in=earlier, kind=Issue.Kind.FORWARD, state__in=Issue.UNRESOLVED, carried_to=None
    )
    return [_carry(issue, review) for issue in waiting.order_by("created_at")]


def hand_on(review: Review) -> None:
    """For a review that was just sealed, in case the next one has been opened already."""
    later = _same_subject(review).filter(created_at__gt=review.created_at)
    if following := later.exclude(state__in=CLOSED).order_by("created_at").first():
        with holding(following):
            if not following.is_closed and (carried := take_over(following)):
                told = f"{following} has taken over {', '.join(map(str, carried))}."
                notify([following.reviewer, following.approver], following, told)


def _same_subject(review: Review) -> QuerySet[Review]:
    """The farms of one project each have a line of reviews of their own."""
    return Review.objects.filter(project=review.project_id, farm=review.farm)


def _carry(issue: Issue, review: Review) -> Issue:
    carried = review.issues.create(
        number=next_number(review),
        kind=issue.kind,
        text=issue.text,
        codes=issue.codes,
        quotes_data=issue.quotes_data,
        by_id=issue.by_id,
        created_at=issue.created_at,
        carried_from=issue,
    )
    for message in issue.messages.prefetch_related("files"):
        copy = carried.messages.create(
            action=message.action,
            text=message.text,
            by_id=message.by_id,
            proponent=message.proponent,
            created_at=message.created_at,
        )
        for file in message.files.all():
            copy.files.create(name=file.name, document_id=file.document_id)
    summary = f"Took over {issue} of the project's previous review as {carried}"
    audit(
        review, None, "issue.carried", summary, after={"from": issue.review_id, "text": issue.text}
    )
    return carried
