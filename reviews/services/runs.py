"""Starts runs. A run plans one step for each file; each step that ends plans the next."""

from django.utils import timezone

from accounts.models import User
from checklists.models import ChecklistVersion
from documents.reading.archives import companions_of
from reviews import permissions
from reviews.errors import Invalid
from reviews.models import Review, Run, Step
from reviews.permissions import Actor
from reviews.pipeline.engines.registry import LOCAL
from reviews.runner import phases, steps
from reviews.selectors.engines import usable_engines
from reviews.selectors.files import files_of, files_to_run
from reviews.services import engines
from reviews.services.changes import audit, changing, enter_state, holding, user_of
from reviews.workflow import EDITABLE, MOVES, State


def start_run(*, review: Review, actor: Actor, engine: str = "", in_process: bool = False) -> Run:
    """Start a run, or give back the one under way if nothing has changed since it began.

    With no engine named, the review keeps the one that it last ran on.
    """
    with changing(review, actor, permissions.INTAKE):
        last = review.runs.filter(trial=False).first()
        engine = _engine(review, engine, last)
        if last and last.status == Run.Status.RUNNING:
            if not review.outdated and engine == last.engine:
                return last
            _supersede(last)
        run = _plan(review, review.version, actor, engine=engine, in_process=in_process)
        review.outdated = False
        review.save(update_fields=["outdated"])
        summary = f"Started a run with the {engine} engine"
        audit(review, actor, "run.started", summary, after={"run": run.pk, "engine": engine})
        if review.state == State.INTAKE:
            enter_state(review, MOVES["begin"], None)
        # Whoever may change the shared plan may have its farms follow.
        for farm in review.farms.filter(outdated=True, state__in=EDITABLE - {State.INTAKE}):
            start_run(review=farm, actor=str(actor), in_process=in_process)
    return run


def start_trial(*, review: Review, version: ChecklistVersion, actor: User) -> Run:
    """Run another checklist on a review's files, to compare. The review does not change."""
    with holding(review):
        engine = _engine(review, "", review.current_run)
        return _plan(review, version, actor, engine=engine, trial=True)


def start_replay(*, review: Review, engine: str, actor: Actor) -> Run:
    """A trial of the review's own checklist, blind to its reviewers' work. The caller runs it."""
    with holding(review):
        engine = engines.choose_engine(review.project, engine)
        return _plan(
            review, review.version, actor, engine=engine, trial=True, blind=True, in_process=True
        )


def discard_replay(run: Run) -> None:
    """Answers that were paid for stay in the memo, so that a second replay is free."""
    with holding(run.review):
        Run.objects.filter(pk=run.pk, blind=True).delete()


def _engine(review: Review, wanted: str, last: Run | None) -> str:
    if not wanted and last:
        # Documents go to no other server than before, unless somebody chooses it.
        wanted = last.engine if last.engine in dict(usable_engines(review.project)) else LOCAL
    return engines.choose_engine(review.project, wanted)


def _plan(review: Review, version: ChecklistVersion, actor: Actor, **options: str | bool) -> Run:
    files = list(files_to_run(review).select_related("document"))
    if not files:
        raise Invalid("There are no files to review. Add some first.")
    run = Run.objects.create(
        review=review,
        round=review.rounds.latest(),
        version=version,
        started_by=user_of(actor),
        **options,
    )
    if not run.checklist.requirements:
        raise Invalid(f"{version} has no requirements for this review.")
    parts = files_of(review).filter(replaced_in=None, part_of__isnull=False)
    hashes = {(part.part_of_id, part.name): part.document_id for part in parts}
    # The largest first, so that no worker is left with it at the end.
    files.sort(key=lambda file: -file.document.size if file.document else 0)
    planned = []
    for file in files:
        names = [name for main, name in hashes if main == file.pk]
        companions = {
            suffix: str(hashes[file.pk, name])
            for suffix, name in companions_of(file.name, names).items()
        }
        planned.append(phases.first_step(run, file, companions))
    steps.enlist(run, planned)
    return run


def _supersede(run: Run) -> None:
    """Steps under way may end, so that the next run can use their results."""
    run.status, run.finished_at = Run.Status.SUPERSEDED, timezone.now()
    run.save(update_fields=["status", "finished_at"])
    run.steps.filter(status=Step.Status.WAITING).update(
        status=Step.Status.FAILED, error="A newer run took over."
    )
