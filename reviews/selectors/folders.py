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
    def entries(self) -> list[Entry]:
        return [entry for each in (self.loose, *self.folders.values()) for entry in each]

    @property
    def refused(self) -> list[BatchFile]:
        latest = {entry.file.name: entry.file for entry in self.entries}
        return [file for file in latest.values() if file.refusal]


def layout_of(batch: Batch) -> Layout:
    """Each selection of files is fitted to those that came before it."""
    selections = defaultdict(list)
    for file in batch.files.select_related("document"):
        selections[file.selection].append(Entry(file.name, file))
    loose: list[Entry] = []
    folders: dict[str, list[Entry]] = {}
    for selection, entries in selections.items():
        part = _split(entries)
        if selection != BatchFile.PLACED:
            filled = {name: held for name, held in folders.items() if held}
            part = _unwrapped(part, beside=Layout(loose, filled))
        loose = _merged(loose, part.loose)
        folders |= {name: _merged(folders.get(name, []), new) for name, new in part.folders.items()}
    return Layout(loose, {name: folders[name] for name in sorted(folders, key=in_natural_order)})


def in_natural_order(name: str) -> list[str]:
    """A sort key that puts "Farm 2" before "Farm 10"."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def _unwrapped(layout: Layout, *, beside: Layout) -> Layout:
    """Looks inside a folder or zip that only wraps the others, such as `farms/` beside a plan.

    Once there are farms, a lone folder is one more, unless it holds some of them again.
    """
    as_it_came = layout
    while len(layout.folders) == 1 and layout.folders.keys().isdisjoint(beside.folders):
        inner = _split(*layout.folders.values())
        known = not inner.folders.keys().isdisjoint(beside.folders)
        has_files = any(map(_files, inner.folders.values()))
        if not known and (not has_files or (inner.loose and (layout.loose or beside.loose))):
            break
        layout = Layout(layout.loose + inner.loose, inner.folders)
    return (
        as_it_came
        if beside.folders and layout.folders.keys().isdisjoint(beside.folders)
        else layout
    )


def _split(entries: list[Entry]) -> Layout:
    loose, folders = [], defaultdict(list)
    for entry in entries:
        folder, inside, rest = entry.name.partition("/")
        if inside:
            folders[folder].append(Entry(rest, entry.file))
        elif folder:
            loose.append(entry)
    return Layout(loose, dict(folders))


def _files(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.file.is_folder]


def _merged(earlier: list[Entry], later: list[Entry]) -> list[Entry]:
    """A later file replaces an earlier one of its name, unless nothing can be read from it."""
    names = {entry.name for entry in earlier}
    later = [entry for entry in _files(later) if _is_usable(entry) or entry.name not in names]
    replaced = {entry.name for entry in later}
    kept = [entry for entry in earlier if entry.name not in replaced]
    return kept + list({(entry.name, entry.file.document_id): entry for entry in later}.values())


def _is_usable(entry: Entry) -> bool:
    return bool(entry.file.document and entry.file.document.size)
