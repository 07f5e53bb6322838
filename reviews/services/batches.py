"""Imports a folder of folders. Files gather first, so that a person sees what will be opened."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from django.db import transaction
from django.template.defaultfilters import pluralize

from accounts.models import User
from audit import trail
from checklists.models import ChecklistVersion
from documents.reading.archives import folders_in, is_clutter
from reviews import permissions
from reviews.errors import Conflict, Invalid, Refused
from reviews.models import Batch, BatchFile, Project, Review
from reviews.permissions import Actor
from reviews.selectors.folders import Entry, Layout, layout_of
from reviews.services import cases, intake, runs, source_folders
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


def add_upload(
    *, batch: Batch, actor: Actor, name: str, content: IO[bytes], selection: str = ""
) -> list[Arrival]:
    """A zip counts as a folder of its name. Files that were chosen together share a `selection`."""
    _require_unstarted(batch, actor)
    stored, folders = intake.store_upload(name, content, in_folder=True), []
    if _was_unpacked(name, stored) and content.seekable():
        content.seek(0)
        with tempfile.NamedTemporaryFile(prefix="assay-") as copy:
            shutil.copyfileobj(content, copy)
            copy.flush()
            folders = _folders_in_zip(name, Path(copy.name))
    return _gather(batch, actor, stored, folders, selection)


def add_folder(*, batch: Batch, actor: Actor, name: str, selection: str = "") -> list[Arrival]:
    """A folder with no files, for a farm that has sent nothing."""
    if not name.strip("./\\ "):
        raise Invalid("Give the folder a name.")
    _gather(batch, actor, [], [name], selection)
    return [Arrival(intake.clean_name(name), Result.ADDED, "The folder is empty.")]


def add_path(*, batch: Batch, actor: Actor, path: Path) -> list[Arrival]:
    _require_unstarted(batch, actor)
    if path.is_dir():
        stored = intake.store_files(intake.files_under(path))
        folders = [os.path.relpath(inner, path) for inner, *_ in os.walk(path)][1:]
    else:
        stored = intake.store_files([(path.name, path)])
        folders = _folders_in_zip(path.name, path) if _was_unpacked(path.name, stored) else []
    return _gather(batch, actor, stored, folders, "")


def add_stored(
    *, batch: Batch, actor: Actor, stored: list[Stored], folders: list[str], selection: str
) -> list[Arrival]:
    """Files that a transfer has put in the store, and the folders that it saw."""
    return _gather(batch, actor, stored, folders, selection)


def remove_file(*, batch: Batch, actor: Actor, file_id: int) -> None:
    with _rearranging(batch, actor) as layout:
        for entries in (layout.loose, *layout.folders.values()):
            entries[:] = [entry for entry in entries if entry.file.pk != file_id]


def remove_folder(*, batch: Batch, actor: Actor, name: str) -> None:
    with _rearranging(batch, actor) as layout:
        layout.folders.pop(name, None)


def unwrap_folder(*, batch: Batch, actor: Actor, name: str) -> None:
    """Its folders become the batch's, and its own files lie beside them."""
    with _rearranging(batch, actor) as layout:
        layout.loose += layout.folders.pop(name, [])


def discard(*, batch: Batch, actor: Actor) -> None:
    with _changing(batch, actor):
        batch.delete()


def start(*, batch: Batch, actor: Actor, choices: Choices) -> list[Review]:
    """Open a review for each folder and start its run. Either all are opened, or none."""
    with _changing(batch, actor):
        source, layout = source_folders.release(batch), layout_of(batch)
        _check(layout, choices)
        plan = _open_plan(batch, actor, choices, layout.loose) if choices.shared_plan else None
        reviews = [plan] if plan else []
        if source and plan:
            source_folders.hand_on(source, plan, files={entry.name for entry in layout.loose})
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
            if source:
                source_folders.hand_on(source, review, name=folder)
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
    if stored or review.parent:
        engine, in_process = choices.engine, choices.in_process
        runs.start_run(review=review, actor=actor, engine=engine, in_process=in_process)


def _was_unpacked(name: str, stored: list[Stored]) -> bool:
    return all(each.name != intake.clean_name(name) for each in stored)


def _folders_in_zip(name: str, path: Path) -> list[str]:
    return [f"{name}/{folder}" for folder in folders_in(path)]


def _gather(
    batch: Batch, actor: Actor, stored: list[Stored], folders: list[str], selection: str
) -> list[Arrival]:
    arrivals, files = [], []
    present = set(batch.files.values_list("name", "document"))
    for each in stored:
        if is_clutter(each.name):
            arrivals.append(Arrival(each.name, Result.IGNORED, intake.CLUTTER))
            folders = [*folders, each.name.rpartition("/")[0]]
            continue
        result = Result.REFUSED if each.refusal else Result.ADDED
        if each.document and (each.name, each.document.pk) in present:
            result = Result.UNCHANGED
        arrivals.append(Arrival(each.name, result, each.refusal))
        files.append(
            BatchFile(batch=batch, name=each.name, document=each.document, refusal=each.refusal)
        )
    filled = {str(parent) for file in files for parent in PurePosixPath(file.name).parents}
    empty = {intake.clean_name(folder) for folder in folders if folder} - filled
    files += [BatchFile(batch=batch, name=f"{name}/") for name in empty if not is_clutter(name)]
    for file in files:
        file.selection = selection
    with _changing(batch, actor):
        BatchFile.objects.bulk_create(files)
    return arrivals


@contextmanager
def _rearranging(batch: Batch, actor: Actor) -> Iterator[Layout]:
    """Files are renamed to their places, so that what is left is not sorted anew."""
    with _changing(batch, actor):
        layout = layout_of(batch)
        yield layout
        places = {"": layout.loose} | {f"{name}/": held for name, held in layout.folders.items()}
        batch.files.all().delete()
        for folder, entries in places.items():
            for entry in entries:
                entry.file.name, entry.file.selection = folder + entry.name, BatchFile.PLACED
        BatchFile.objects.bulk_create(entry.file for entry in layout.entries)
        BatchFile.objects.bulk_create(
            BatchFile(batch=batch, name=f"{name}/", selection=BatchFile.PLACED)
            for name, entries in layout.folders.items()
            if not entries
        )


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
