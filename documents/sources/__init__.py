"""The mounted folders and rclone remotes that an operator has named. They are only ever read."""

from pathlib import Path

from django.conf import settings

from documents.sources.base import Source, SourceError
from documents.sources.mounted import MountedFolder
from documents.sources.rclone import RcloneRemote


def source_names() -> list[str]:
    return list(settings.ASSAY_SOURCES)


def source_named(name: str) -> Source:
    location = settings.ASSAY_SOURCES.get(name)
    if location is None:
        raise SourceError("No source has this name. An operator names them in ASSAY_SOURCES.")
    if location.startswith("/"):
        return MountedFolder(name, Path(location))
    return RcloneRemote(name, location)
