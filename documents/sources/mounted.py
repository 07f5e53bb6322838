"""A folder on this machine, such as a mounted share or a synchronised drive."""

import os
import shutil
import stat
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from documents.sources.base import Entry, Source, SourceError

_LINK = "This is a link, which could lead out of the source. Put the file itself there."


class MountedFolder(Source):
    def __init__(self, name: str, top: Path) -> None:
        super().__init__(name)
        self._top = top

    def _list(self, folder: str, *, deep: bool) -> list[Entry]:
        try:
            return list(_walk(self._top / folder, "", deep))
        except OSError as error:
            raise SourceError(
                f"{self.name} cannot be read: {error.strerror}.", str(error)
            ) from error

    def copy(self, path: str, target: Path) -> None:
        file = self._top.resolve() / path
        try:
            if Path(os.path.realpath(file)) != file:  # It has become one since it was listed.
                raise SourceError(_LINK)
            shutil.copyfile(file, target)
        except OSError as error:
            said = f"It could not be copied from {self.name}: {error.strerror}."
            raise SourceError(said, str(error)) from error


def _walk(folder: Path, prefix: str, deep: bool) -> Iterator[Entry]:
    for path in folder.iterdir():
        entry = _entry(prefix + path.name, path.lstat())
        try:
            if entry.is_folder and deep:
                yield from _walk(path, f"{entry.name}/", deep)
        except OSError as error:
            problem = f"This folder cannot be read: {error.strerror}."
            entry = replace(entry, is_folder=False, problem=problem)
        yield entry


def _entry(name: str, facts: os.stat_result) -> Entry:
    if stat.S_ISDIR(facts.st_mode):
        return Entry(name, is_folder=True)
    if stat.S_ISREG(facts.st_mode):
        return Entry(name, size=facts.st_size, modified=str(facts.st_mtime_ns))
    return Entry(name, problem=_LINK if stat.S_ISLNK(facts.st_mode) else "This is not a file.")
