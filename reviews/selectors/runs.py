"""How far a run has come, what a round changed, and whether anyone is doing the work."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from reviews.models import Finding, Heartbeat, Review, Round, Run, Step, SubmittedFile


@dataclass(frozen=True)
class PhaseProgress:
    phase: Step.Phase
    ended: int
    total: int  # An upper bound, until the earlier phases have ended.
    failed: int


@dataclass(frozen=True)
class RoundChanges:
    round: Round
    added: list[SubmittedFile]
    replaced: list[SubmittedFile]
    findings: list[tuple[Finding | None, Finding]]  # Before and after.


def latest_run(review: Review) -> Run | None:
    return review.runs.filter(trial=False).first()


def progress_of(run: Run) -> list[PhaseProgress]:
    rows = run.steps.order_by().values_list("phase", "status").annotate(Count("pk"))
    counts = {(phase, status): count for phase, status, count in rows}
    progress, coming = [], 0
    for phase in Step.Phase:
        waiting, running, done, failed = (counts.get((phase, each), 0) for each in Step.Status)
        coming += waiting + running
        total = 1 if phase == Step.Phase.VALIDATE else done + failed + coming
        progress.append(PhaseProgress(phase, done + failed, total, failed))
    return progress


def worker_is_alive() -> bool:
    since = timezone.now() - timedelta(seconds=settings.ASSAY_LEASE_SECONDS)
    return Heartbeat.objects.filter(seen_at__gt=since).exists()


def changes_in(round: Round) -> RoundChanges:
    runs = Run.objects.filter(review=round.review_id, trial=False).exclude(files_data=[])
    before = findings_of(runs.filter(round__number__lt=round.number).first())
    after = findings_of(runs.filter(round=round).first()) if before else {}
    changed = [
        (before.get(code), finding)
        for code, finding in after.items()
        if code not in before or before[code].digest != finding.digest
    ]
    return RoundChanges(round, list(round.files.all()), list(round.replaced_files.all()), changed)


def findings_of(run: Run | None) -> dict[str, Finding]:
    """The last finding for each requirement, by code."""
    return {each.code: each for each in run.findings.order_by("created_at")} if run else {}
