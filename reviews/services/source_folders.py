"""Ties reviews and batches to folders in sources, and asks for transfers from them."""

from collections.abc import Collection
from pathlib import PurePosixPath

from django.db import transaction

from accounts.models import User
from reviews import permissions
from reviews.errors import Conflict, Refused
from reviews.models import Batch, Review, SourceFolder
from reviews.runner import delivery
from reviews.services.intake import clean_name


@transaction.atomic
def link(*, owner: Review | Batch, actor: User, source: str, path: str) -> SourceFolder:
    """The folder's files follow in the background."""
    folder = SourceFolder(source=source, path=path)
    if isinstance(owner, Review):
        folder.review = owner
    else:
        folder.batch = owner
    folder.save()
    start_transfer(folder=folder, actor=actor)
    return folder


def start_transfer(*, folder: SourceFolder, actor: User) -> None:
    """Copy what is new or changed, unless that is under way already."""
    require_right(folder, actor)
    idle = SourceFolder.objects.filter(pk=folder.pk, status=SourceFolder.Status.ENDED)
    waiting = SourceFolder.Status.WAITING
    if idle.update(status=waiting, by=actor, attempts=0, due_at=delivery.one_lease_on()):
        delivery.send_transfer(folder.pk)


def require_right(folder: SourceFolder, actor: User) -> None:
    if folder.review:
        permissions.require(actor, permissions.INTAKE, folder.review)
    elif folder.batch and not (folder.batch.created_by == actor or permissions.oversees(actor)):
        raise Refused("Only whoever opened the batch, a manager or an admin may change it.")


def release(batch: Batch) -> SourceFolder | None:
    """For a batch that is starting: takes its folder from it, to be handed on to its reviews."""
    folder = SourceFolder.objects.filter(batch=batch).first()
    if folder and folder.is_transferring:
        raise Conflict(f"The files are still being copied from {folder}.")
    SourceFolder.objects.filter(batch=batch).delete()
    return folder


def hand_on(
    folder: SourceFolder, review: Review, *, name: str = "", files: Collection[str] = ()
) -> None:
    """Ties a review to the subfolder called `name`, or with no name to where its `files` lie.

    People may have rearranged the batch, so a review is left untied where that is in doubt.
    """
    paths = [PurePosixPath(each) for each in folder.taken]
    if name:
        places = {up for path in paths for up in path.parents if clean_name(up.name) == name}
    else:
        places = {path.parent for path in paths if clean_name(path.name) in files}
    depth = min((len(place.parts) for place in places), default=0)
    match [place for place in places if len(place.parts) == depth]:
        case [place]:
            prefix = "".join(f"{part}/" for part in place.parts)
        case _:
            return
    inside = {
        path.removeprefix(prefix): stamp
        for path, stamp in folder.taken.items()
        if path.startswith(prefix)
    }
    SourceFolder.objects.create(
        review=review,
        source=folder.source,
        path=f"{folder.path}/{prefix}".strip("/"),
        top_only=not name,
        taken={path: stamp for path, stamp in inside.items() if name or "/" not in path},
    )
