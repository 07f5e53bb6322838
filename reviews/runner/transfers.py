"""Copies a source's folder in the background. Its files are added together, at the end.

A file that did not arrive is added as refused, so that nothing in it is ever called missing.
"""

import logging
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounts.models import User
from documents.sources import source_named
from documents.sources.base import Entry, SourceError
from reviews.errors import ReviewError
from reviews.models import Review, SourceFolder
from reviews.pipeline.engines.registry import LOCAL
from reviews.runner import delivery, leases
from reviews.selectors.engines import default_engine
from reviews.selectors.sources import FolderChanges, changes_in
from reviews.services import batches, files, intake, runs
from reviews.services.changes import audit
from reviews.services.intake import Arrival, Result, Stored

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_AT_ONCE = 4
_FAILURES_IN_A_ROW = 12  # The source is then taken to be down, and the rest are not tried.
_Status = SourceFolder.Status


@dataclass(frozen=True)
class _Copy:
    entry: Entry
    stored: list[Stored]  # Several for a zip.
    arrived: bool = False


def perform_transfer(folder_id: UUID | str) -> None:
    this = SourceFolder.objects.filter(pk=folder_id)
    if not this.filter(status=_Status.WAITING).update(
        status=_Status.RUNNING, attempts=F("attempts") + 1, due_at=delivery.one_lease_on()
    ):
        return
    folder = this.get()
    held = this.filter(status=_Status.RUNNING, attempts=folder.attempts)
    with leases.renewed(held):
        try:
            changes = changes_in(folder)
            _end(folder, held, changes, list(_copies(folder, changes.to_copy)))
        except (SourceError, ReviewError) as error:
            logger.warning(
                "Nothing came from %s: %s %s", folder, error, getattr(error, "detail", "")
            )
            _fail(held, str(error))


def resend_lapsed() -> None:
    """For transfers whose message was lost, or whose worker died."""
    late = SourceFolder.objects.filter(
        status__in=[_Status.WAITING, _Status.RUNNING], due_at__lt=timezone.now()
    )
    _fail(late.filter(attempts__gte=MAX_ATTEMPTS), f"The transfer stopped {MAX_ATTEMPTS} times.")
    for pk in late.values_list("pk", flat=True):
        if late.filter(pk=pk).update(status=_Status.WAITING, due_at=delivery.one_lease_on()):
            delivery.send_transfer(pk)


def _fail(folders: QuerySet[SourceFolder], reason: str) -> None:
    folders.update(status=_Status.ENDED, summary="No file was added.", problems=[reason])


def _copies(folder: SourceFolder, entries: list[Entry]) -> Iterator[_Copy]:
    source, failures = source_named(folder.source), 0

    def fetch(entry: Entry, target: Path) -> str:
        """Why it did not arrive, or nothing."""
        if entry.problem or failures >= _FAILURES_IN_A_ROW:
            return entry.problem or f"It was not tried, as {source.name} had stopped answering."
        try:
            source.copy(f"{folder.path}/{entry.name}".lstrip("/"), target)
        except SourceError as error:
            logger.warning("%s did not arrive: %s %s", entry.name, error, error.detail)
            return str(error)
        return ""

    for start in range(0, len(entries), _AT_ONCE):
        group = entries[start : start + _AT_ONCE]
        with tempfile.TemporaryDirectory(prefix="assay-") as scratch, ThreadPoolExecutor() as pool:
            targets = [Path(scratch, str(number)) for number in range(len(group))]
            for entry, target, refusal in zip(
                group, targets, list(pool.map(fetch, group, targets)), strict=True
            ):
                if refusal:
                    failures += not entry.problem
                    yield _Copy(entry, [Stored(intake.clean_name(entry.name), refusal=refusal)])
                else:
                    failures, stored = 0, intake.store_files([(entry.name, target)])
                    yield _Copy(entry, stored, arrived=not all(each.refusal for each in stored))


@transaction.atomic
def _end(
    folder: SourceFolder, held: QuerySet[SourceFolder], changes: FolderChanges, copies: list[_Copy]
) -> None:
    if not held.update(status=_Status.ENDED):
        return
    assert folder.by  # Whoever asked for the transfer.
    arrived = {copy.entry.name: copy.entry.stamp for copy in copies if copy.arrived}
    stored = [each for copy in copies for each in copy.stored]
    if folder.review:
        arrivals = _add_to_review(folder, folder.review, folder.by, copies)
    else:
        assert folder.batch
        arrivals = batches.add_stored(
            batch=folder.batch,
            actor=folder.by,
            stored=stored,
            folders=changes.folders,
            selection=uuid4().hex,
        )
    taken = sum(each.result in (Result.ADDED, Result.REPLACED) for each in arrivals)
    gone = set(changes.gone)
    SourceFolder.objects.filter(pk=folder.pk).update(
        taken={name: stamp for name, stamp in (folder.taken | arrived).items() if name not in gone},
        summary=f"The last transfer brought {taken} new or changed file{pluralize(taken)}.",
        problems=[f"{each.name}: {each.refusal}" for each in stored if each.refusal],
    )


def _add_to_review(
    folder: SourceFolder, review: Review, actor: User, copies: list[_Copy]
) -> list[Arrival]:
    arrivals = intake.register(review, actor, [each for copy in copies for each in copy.stored])
    arrived = [intake.clean_name(copy.entry.name) for copy in copies if copy.arrived]
    # A zip that arrives is unpacked under other names, and so replaces nothing.
    for file in review.files.filter(document=None, replaced_in=None, set_aside=""):
        if file.name in arrived:
            files.set_aside(file=file, actor=actor, reason="It came whole in a later transfer.")
    summary = f"Copied {len(arrived)} of {len(copies)} new or changed file(s) from {folder}"
    audit(review, actor, "source.copied", summary)
    # A first run that would send documents away waits for someone who has seen its cost.
    agreed = review.current_run_id or default_engine(review.project) == LOCAL
    if review.outdated and agreed and len(arrived) == len(copies):
        runs.start_run(review=review, actor=actor)
    return arrivals
