"""What has changed in a source's folder since its files were copied."""

from dataclasses import dataclass

from documents.sources import source_named
from documents.sources.base import Entry
from reviews.models import Batch, Review, SourceFolder


@dataclass(frozen=True)
class FolderChanges:
    new: list[Entry]
    changed: list[Entry]
    gone: list[str]
    folders: list[str]  # All of them, since an empty one is a farm that has sent nothing.

    @property
    def to_copy(self) -> list[Entry]:
        return self.new + self.changed


def folder_of(owner: Review | Batch) -> SourceFolder | None:
    """A page reads this before its files, or a transfer that ended in between would go unshown."""
    return getattr(owner, "source_folder", None)


def changes_in(folder: SourceFolder) -> FolderChanges:
    """Raises `SourceError`."""
    entries = source_named(folder.source).entries(folder.path, deep=not folder.top_only)
    files = {each.name: each for each in entries if not each.is_folder}
    return FolderChanges(
        new=[each for name, each in files.items() if name not in folder.taken],
        changed=[
            each for name, each in files.items() if folder.taken.get(name, each.stamp) != each.stamp
        ],
        gone=sorted(folder.taken.keys() - files.keys()),
        folders=[each.name for each in entries if each.is_folder],
    )
