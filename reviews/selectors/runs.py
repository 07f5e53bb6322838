"""How far a run has come, what a round changed, and whether anyone is doing the work."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, QuerySet
from django.utils import timezone

from reviews.models import Finding, Heartbeat, Review, Round, Run, Step, SubmittedFile
from reviews.selectors.staleness import says_the_same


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
    # The codes of those whose mapping or checklist a person changed before the same run.
    also_edited: frozenset[str] = frozenset()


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


def steps_under_way(runs: QuerySet[Run]) -> list[str]:
    """Each as its phase and file, such as “Reading plan.pdf”."""
    running = Step.objects.filter(run__in=runs, status=Step.Status.RUNNING)
    return [str(step) for step in running.select_related("file").only("phase", "file__name")]


def worker_is_alive() -> bool:
    since = timezone.now() - timedelta(seconds=settings.ASSAY_LEASE_SECONDS)
    return Heartbeat.objects.filter(seen_at__gt=since).exists()


def changes_in(round: Round) -> RoundChanges:
    """From the findings as its files found them to those of its first run, before any edit."""
    runs = Run.objects.filter(review=round.review_id, trial=False).exclude(files_data=[])
    last, own = runs.filter(round__number__lt=round.number).first(), runs.filter(round=round)
    first = own.filter(status=Run.Status.DONE).last() or own.first()
    added, replaced = list(round.files.all()), list(round.replaced_files.all())
    if last is None or first is None:
        return RoundChanges(round, added, replaced, [])
    before, after = findings_of(last), dict[str, Finding]()
    for finding in first.findings.order_by("created_at"):
        after.setdefault(finding.code, finding)
    changed = [
        (before.get(code), finding)
        for code, finding in after.items()
        if code not in before or not says_the_same(before[code], finding)
    ]
    return RoundChanges(round, added, replaced, changed, _edited_between(last, first))


def _edited_between(earlier: Run, later: Run) -> frozenset[str]:
    span = earlier.created_at, later.created_at
    remapped = later.review.overrides.filter(created_at__range=span).values_list("code", flat=True)
    asked = earlier.checklist.requirements
    reworded = (each.requirement_id for each in later.checklist.requirements if each not in asked)
    return frozenset([*remapped, *reworded])


def findings_of(run: Run | None) -> dict[str, Finding]:
    """The last finding for each requirement, by code."""
    return {each.code: each for each in run.findings.order_by("created_at")} if run else {}
