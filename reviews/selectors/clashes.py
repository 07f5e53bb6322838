"""Where another review claims a review's land or title."""

from django.db.models import QuerySet

from reviews.models import Clash, Review
from reviews.pipeline.findings import Status, SubmissionCheck
from reviews.workflow import State


def standing_clashes() -> QuerySet[Clash]:
    """A farm that was rejected claims nothing."""
    return Clash.objects.exclude(other__state=State.REJECTED).select_related("other__project")


def clashes_of(review: Review) -> list[Clash]:
    return list(standing_clashes().filter(review=review))


def disputed_codes(review: Review) -> set[str]:
    """Requirements whose pass is not a clean one."""
    return {code for clash in clashes_of(review) for code in clash.codes}


def decided_before_a_clash(review: Review) -> list[str]:
    latest = {code: clash.created_at for clash in clashes_of(review) for code in clash.codes}
    decided = review.rows.filter(code__in=latest).values_list("code", "decision__created_at")
    return [code for code, decided_at in decided if decided_at and decided_at < latest[code]]


def checks_with_clashes(review: Review) -> list[SubmissionCheck]:
    """The checks of the submission as a whole, its clashes first."""
    if (run := review.current_run) is None:
        return []
    clashes = clashes_of(review)
    openings = {file.document: file.survey.opening for file in run.files} if clashes else {}
    warnings = [
        SubmissionCheck(
            name=clash.kind,
            status=Status.WARNING,
            message=str(clash),
            citations=[opening] if (opening := openings.get(clash.document_id)) else [],
        )
        for clash in clashes
    ]
    return [*warnings, *run.checks]
