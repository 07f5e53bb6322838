"""Imports a folder of folders. Files gather first, so that a person sees what will be opened."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.db import transaction
from django.template.defaultfilters import pluralize

from accounts.models import User
from audit import trail
from checklists.models import ChecklistVersion
from documents.reading.archives import is_clutter
from reviews import permissions
from reviews.errors import Conflict, Invalid, Refused
from reviews.models import Batch, BatchFile, Project, Review
from reviews.permissions import Actor
from reviews.selectors.folders import Entry, Layout, layout_of
from reviews.services import cases, intake, runs
from reviews.services.changes import typed, user_of
from reviews.services.intake import Arrival, Result, Stored

# All reviews are opened in one transaction, which on SQLite keeps other writers waiting.
MAX_FOLDERS = 500
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Choices:
    version: ChecklistVersion
    shared_plan: bool = False  # One project, whose plan is the files beside the folders.
    local_only: bool = False
    engine: str = ""
    in_process: bool = False


def open_batch(*, actor: Actor, name: str) -> Batch:
    if not (name := typed(name)[:_LONGEST_NAME]):
        raise Invalid("Give the batch a name.")
    return Batch.objects.create(name=name, created_by=user_of(actor))


def add_upload(*, batch: Batch, actor: Actor, name: str, content: IO[bytes]) -> list[Arrival]:
    """A zip counts as a folder of its name."""
    _require_unstarted(batch, actor)
    return _gather(batch, actor, intake.store_upload(name, content, in_folder=True))


def add_path(*, batch: Batch, actor: Actor, path: Path) -> list[Arrival]:
    _require_unstarted(batch, actor)
    files = intake.files_under(path) if path.is_dir() else [(path.name, path)]
    return _gather(batch, actor, intake.store_files(files))


def discard(*, batch: Batch, actor: Actor) -> None:
    with _changing(batch, actor):
        batch.delete()


def start(*, batch: Batch, actor: Actor, choices: Choices) -> list[Review]:
    """Open a review for each folder and start its run. Either all are opened, or none."""
    with _changing(batch, actor):
        layout = layout_of(batch)
        _check(layout, choices)
        plan = _open_plan(batch, actor, choices, layout.loose) if choices.shared_plan else None
        reviews = [plan] if plan else []
        for folder, entries in layout.folders.items():
            name = re.sub(r"(?i)(?<=.)\.zip$", "", folder)[:_LONGEST_NAME]
            review = cases.open_review(
                actor=actor,
                project=plan.project if plan else Project(name=name, local_only=choices.local_only),
                version=choices.version,
                scope=Review.Scope.FARM if plan else Review.Scope.ALL,
                parent=plan,
                farm=name if plan else "",
                batch=batch,
            )
            _fill_and_run(review, actor, choices, entries)
            reviews.append(review)
        left_out = [] if plan else [entry.file for entry in layout.loose]
        batch.files.exclude(pk__in=[file.pk for file in left_out]).delete()
        trail.record(
            actor=actor,
            action="batch.started",
            summary=f"Started the batch {batch}, of {len(reviews)} review{pluralize(len(reviews))}",
            after={"batch": batch.pk, "left_out": [file.name for file in left_out]},
        )
    return reviews


def _check(layout: Layout, choices: Choices) -> None:
    if not layout.folders:
        raise Invalid("There are no folders. A batch needs one for each farm or project.")
    if len(layout.folders) > MAX_FOLDERS:
        raise Invalid(
            f"There are {len(layout.folders):,} folders; the limit is {MAX_FOLDERS}. "
            "Split them into several batches."
        )
    if not choices.shared_plan:
        return
    if not layout.loose:
        raise Invalid("There is no shared plan. Put its files beside the farms' folders.")
    scopes = set(choices.version.requirements.values_list("scope", flat=True))
    for scope in (Review.Scope.META, Review.Scope.FARM):
        if scope not in scopes:
            raise Invalid(
                f"{choices.version} has no {scope.value} requirements, so it cannot be split "
                "between a plan and its farms. Import the folders as separate projects."
            )


def _open_plan(batch: Batch, actor: Actor, choices: Choices, entries: list[Entry]) -> Review:
    plan = cases.open_review(
        actor=actor,
        project=Project(name=batch.name, local_only=choices.local_only),
        version=choices.version,
        scope=Review.Scope.META,
        batch=batch,
    )
    _fill_and_run(plan, actor, choices, entries)
    return plan


def _fill_and_run(review: Review, actor: Actor, choices: Choices, entries: list[Entry]) -> None:
    stored = [Stored(entry.name, entry.file.document, entry.file.refusal) for entry in entries]
    intake.register(review, actor, stored)
    runs.start_run(review=review, actor=actor, engine=choices.engine, in_process=choices.in_process)


def _gather(batch: Batch, actor: Actor, stored: Iterable[Stored]) -> list[Arrival]:
    arrivals, files = [], []
    for each in stored:
        if is_clutter(each.name):
            arrivals.append(Arrival(each.name, Result.IGNORED, intake.CLUTTER))
            continue
        result = Result.REFUSED if each.refusal else Result.ADDED
        arrivals.append(Arrival(each.name, result, each.refusal))
        files.append(
            BatchFile(batch=batch, name=each.name, document=each.document, refusal=each.refusal)
        )
    with _changing(batch, actor):
        BatchFile.objects.bulk_create(files)
    return arrivals


@contextmanager
def _changing(batch: Batch, actor: Actor) -> Iterator[None]:
    with transaction.atomic():
        if not Batch.objects.select_for_update(no_key=True).filter(pk=batch.pk).first():
            raise Conflict("This batch was discarded.")
        _require_unstarted(batch, actor)
        yield


def _require_unstarted(batch: Batch, actor: Actor) -> None:
    if isinstance(actor, User) and not (batch.created_by == actor or permissions.oversees(actor)):
        raise Refused("Only whoever opened the batch, a manager or an admin may change it.")
    if batch.reviews.exists():
        raise Conflict("This batch has started. Add files to the review that they belong to.")
