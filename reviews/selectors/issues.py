"""A review's issues, what they stand in the way of, and how many the team has open."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from reviews.models import Issue, Project, Review
from reviews.selectors.passages import Place, Places
from reviews.workflow import CLOSED


@dataclass(frozen=True)
class OpenIssues:
    kind: Issue.Kind
    issues: int = 0
    with_proponent: int = 0
    reviews: int = 0


def issues_of(review: Review) -> QuerySet[Issue]:
    issues = review.issues.select_related("by", "carried_from")
    return issues.prefetch_related("messages__by", "messages__files")


def issues_on(review: Review, code: str) -> list[Issue]:
    """Those about one requirement or, with no code, those about none."""
    issues = review.issues.prefetch_related("messages__by", "messages__files")
    return [each for each in issues if (code in each.codes if code else not each.codes)]


def quoted_places(issue: Issue) -> list[Place]:
    """A forward action quotes the files of the reviews that it came through."""
    holder: Issue | None = issue
    found: dict[int, Place] = {}
    while holder and len(found) < len(issue.quotes_data):
        places = Places(holder.review)
        for position, quote in enumerate(issue.quotes):
            for place in places.of([quote]):
                found.setdefault(position, place)
        holder = holder.carried_from
    return [found[position] for position in sorted(found)]


def unresolved_issues(review: Review) -> QuerySet[Issue]:
    return review.issues.filter(state__in=Issue.UNRESOLVED)


def obstacle_in_issue_log(review: Review) -> str:
    """Why the review cannot be approved without conditions."""
    blocking = unresolved_issues(review).filter(kind=Issue.Kind.CORRECTIVE)
    named = ", ".join(map(str, blocking))
    return named and (
        f"Corrective actions that are still open: {named}. "
        "Approve with conditions, reject, or send the review back to have them closed."
    )


def outstanding_issues() -> QuerySet[Issue]:
    """Unresolved ones that someone can act on, without the sample's. A carried one counts once."""
    awaits_next_review = Q(kind=Issue.Kind.FORWARD) | ~Q(review__state__in=CLOSED)
    unresolved = Issue.objects.filter(state__in=Issue.UNRESOLVED, carried_to=None)
    return unresolved.filter(awaits_next_review).exclude(review__project__in=Project.samples())


def open_issue_counts() -> list[OpenIssues]:
    counts = (
        outstanding_issues()
        .order_by()
        .values_list("kind")
        .annotate(
            total=Count("*"),
            asked=Count("state", filter=Q(state=Issue.State.ASKED)),
            reviews=Count("review", distinct=True),
        )
    )
    by_kind = {kind: figures for kind, *figures in counts}
    return [OpenIssues(kind, *by_kind.get(kind, ())) for kind in Issue.Kind]
