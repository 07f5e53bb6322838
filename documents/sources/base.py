"""What every source offers. A path is relative to the source's top, with "/" between its names."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from documents.reading import limits
from documents.reading.names import is_clutter


class SourceError(Exception):
    """Its message is for users. `detail` may name paths and hosts, and is for the operator."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


@dataclass(frozen=True)
class Entry:
    name: str  # Its path inside the folder that was listed.
    is_folder: bool = False
    size: int = 0  # Below 0 if it is unknown, as for a Google document.
    modified: str = ""
    problem: str = ""  # Why it will not be copied.

    @property
    def stamp(self) -> str:
        """This changes when the file does."""
        return f"{self.size} {self.modified}"


class Source(ABC):
    def __init__(self, name: str) -> None:
        self.name = name

    def entries(self, folder: str, *, deep: bool = False) -> list[Entry]:
        """A folder is only entered if its parent lists it, so no path leads out of the source."""
        names = folder.split("/") if folder else []
        for depth, name in enumerate(names):
            beside = self._listed("/".join(names[:depth]), deep=False)
            if not any(each.is_folder and each.name == name for each in beside):
                raise SourceError(f"{self.name} has no such folder. It may have been moved.")
        return self._listed(folder, deep=deep)

    def _listed(self, folder: str, *, deep: bool) -> list[Entry]:
        found = [each for each in self._list(folder, deep=deep) if not is_clutter(each.name)]
        if deep and sum(not each.is_folder for each in found) > limits.MAX_UNZIPPED_FILES:
            raise SourceError(
                f"This folder holds more than {limits.MAX_UNZIPPED_FILES:,} files, which is the "
                "limit. Choose a folder inside it."
            )
        namesakes = Counter(each.name for each in found)
        checked = {each.name: _checked(each, namesakes[each.name]) for each in found}
        return [checked[name] for name in sorted(checked)]

    @abstractmethod
    def _list(self, folder: str, *, deep: bool) -> list[Entry]: ...

    @abstractmethod
    def copy(self, path: str, target: Path) -> None:
        """`path` is that of a listed file. It arrives whole, or `SourceError` is raised."""


def _checked(entry: Entry, namesakes: int) -> Entry:
    if entry.name != printable_name(entry.name) or not {"", ".", ".."}.isdisjoint(
        entry.name.split("/")
    ):
        problem = "Its name is not plain text. Rename it at the source."
    elif namesakes > 1:  # Google Drive allows it.
        problem = f"{namesakes} things in one folder have this name. Rename them at the source."
    elif entry.size > limits.MAX_FILE_BYTES:
        problem = (
            f"The file is {limits.megabytes(entry.size)}; the limit is "
            f"{limits.megabytes(limits.MAX_FILE_BYTES)}. Split it into smaller files."
        )
    else:
        return entry
    return replace(entry, name=printable_name(entry.name), is_folder=False, problem=problem)


def printable_name(name: str) -> str:
    return name.encode(errors="replace").decode().replace("\x00", "?")
