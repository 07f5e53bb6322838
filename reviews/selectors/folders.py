"""Sorts the files of a batch into its folders, each of which becomes a review."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from reviews.models import Batch, BatchFile


@dataclass(frozen=True)
class Entry:
    name: str  # Its path inside the folder.
    file: BatchFile


@dataclass
class Layout:
    loose: list[Entry] = field(default_factory=list)  # Beside the folders: a shared plan, if any.
    folders: dict[str, list[Entry]] = field(default_factory=dict)

    @property
    def refused(self) -> list[BatchFile]:
        entries = [entry for each in (self.loose, *self.folders.values()) for entry in each]
        latest = {entry.file.name: entry.file for entry in entries}
        return [file for file in latest.values() if file.refusal]


def layout_of(batch: Batch) -> Layout:
    """Looks inside a folder or zip that only wraps the others, such as `farms/` beside a plan."""
    layout = _split([Entry(file.name, file) for file in batch.files.select_related("document")])
    while len(layout.folders) == 1:
        inner = _split(*layout.folders.values())
        if not inner.folders or (layout.loose and inner.loose):
            break
        layout = Layout(layout.loose + inner.loose, inner.folders)
    return layout


def in_natural_order(name: str) -> list[str]:
    """A sort key that puts "Farm 2" before "Farm 10"."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def _split(entries: list[Entry]) -> Layout:
    loose, folders = [], defaultdict(list)
    for entry in entries:
        folder, inside, rest = entry.name.partition("/")
        if inside:
            folders[folder].append(Entry(rest, entry.file))
        else:
            loose.append(entry)
    return Layout(loose, {name: folders[name] for name in sorted(folders, key=in_natural_order)})
