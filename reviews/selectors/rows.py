"""A review's rows, and what stands between them and an approval."""

from django.db.models import Q, QuerySet

from accounts.models import User
from reviews.models import Decision, Review, Row, Run
from reviews.pipeline.findings import Status
from reviews.selectors.clashes import decided_before_a_clash, disputed_codes
from reviews.workflow import GRANTED

_NAMED_ROWS = 5


def rows_of(review: Review) -> QuerySet[Row]:
    return review.rows.select_related("requirement", "finding", "decision__by")


def deciders_of(review: Review) -> QuerySet[User]:
    """Those whose decisions stand, whoever is named as the reviewer now."""
    return User.objects.filter(pk__in=review.rows.values("decision__by")).order_by("username")


def clean_passes(review: Review) -> QuerySet[Row]:
    """Passes that nobody has decided. A stale decision or a clash needs a person to look."""
    passes = review.rows.filter(finding__status=Status.PASS, decision=None)
    return passes.exclude(code__in=disputed_codes(review))


def failing_rows(review: Review) -> QuerySet[Row]:
    """What the proponent should mend: by the decision, or by the finding until there is one."""
    undecided = Q(decision=None) | Q(stale=True)
    flagged = Q(finding__status__in=[Status.FAIL, Status.WARNING, Status.NOT_CHECKED])
    refused = Q(decision__outcome=Decision.Outcome.NOT_APPROVED, stale=False)
    return rows_of(review).filter(refused | (undecided & flagged))


def why_unsettled(review: Review) -> str:
    """Why the findings cannot be relied on just now. Empty if they can."""
    if review.runs.filter(status=Run.Status.RUNNING, trial=False).exists():
        return "A run is under way. Wait for its findings."
    if review.current_run_id is None:
        return "There are no findings yet. Run the review first."
    if review.outdated:
        return "The files or the checklist have changed since the last run. Run the review again."
    return ""


def obstacles_to_submitting(review: Review) -> list[str]:
    obstacles = [
        why_unsettled(review),
        _naming(review.rows.filter(requirement__mandatory=True, decision=None), "Not decided yet"),
        _naming(review.rows.filter(stale=True), "Decided on evidence that has since changed"),
        _naming(
            review.rows.filter(code__in=decided_before_a_clash(review)),
            "Decided before another farm's claim was known",
        ),
    ]
    return [obstacle for obstacle in obstacles if obstacle]


def obstacle_in_shared_plan(review: Review) -> str:
    """A farm answers only its own requirements, so its approval rests on that of the plan."""
    plan = review.parent
    if plan is None:
        return ""
    if plan.state not in GRANTED:
        state = plan.get_state_display().lower()
        return f"The shared plan is {state}. It must be approved before its farms."
    if plan.version_id != review.version_id:
        return "The shared plan follows a newer checklist. Send this farm back to be moved to it."
    return ""


def obstacle_to_plain_approval(review: Review) -> str:
    refused = review.rows.filter(
        requirement__mandatory=True, decision__outcome=Decision.Outcome.NOT_APPROVED
    )
    named = _naming(refused, "Mandatory, and not approved")
    return named and f"{named} Approve with conditions, reject, or send the review back."


def _naming(rows: QuerySet[Row], what: str) -> str:
    codes = list(rows.values_list("code", flat=True))
    more = f" and {len(codes) - _NAMED_ROWS} more" if len(codes) > _NAMED_ROWS else ""
    return f"{what}: {', '.join(codes[:_NAMED_ROWS])}{more}." if codes else ""
