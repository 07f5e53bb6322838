"""From the paths that someone names to the files to read: zips unpacked, shapefiles joined."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from documents.reading import attachments
from documents.reading.archives import is_folder_archive, unpack
from documents.reading.model import UnreadableFile
from documents.reading.names import companions_of, is_clutter


@dataclass(frozen=True, slots=True)
class NamedFile:
    name: str
    path: Path | None  # None if it was refused.
    refusal: str = ""
    companions: Mapping[str, Path] = field(default_factory=dict)


def files_in(paths: Sequence[Path], scratch: Path) -> Iterator[NamedFile]:
    """Zips and attachments are unpacked into `scratch`. A shapefile finds its parts beside it."""
    for file in _named(paths, scratch):
        yield from _with_attachments(file, scratch, depth=0)


def _with_attachments(file: NamedFile, scratch: Path, depth: int) -> Iterator[NamedFile]:
    yield file
    for member in attachments.unpack(file.path, scratch, depth=depth) if file.path else ():
        inner = [NamedFile(f"{file.name}/{member.name}", member.path, member.refusal)]
        if member.path and is_folder_archive(member.path):
            inner = list(_unpacked(inner[0].name, member.path, scratch))
        for each in inner:
            yield from _with_attachments(each, scratch, depth + 1)


def _named(paths: Sequence[Path], scratch: Path) -> Iterator[NamedFile]:
    companions = {path: _parts_beside(path) for path in paths}
    parts = {part for found in companions.values() for part in found.values()}
    for path in companions:
        if is_folder_archive(path):
            yield from _unpacked(path.name, path, scratch)
        elif path not in parts:
            yield NamedFile(path.name, path, companions=companions[path])


def _parts_beside(path: Path) -> dict[str, Path]:
    if path.suffix.lower() != ".shp":
        return {}
    parts = companions_of(path.name, (other.name for other in path.parent.glob("*")))
    return {suffix: path.with_name(name) for suffix, name in parts.items()}


def _unpacked(outer: str, path: Path, scratch: Path) -> Iterator[NamedFile]:
    try:
        members = [member for member in unpack(path, scratch) if not is_clutter(member.name)]
    except UnreadableFile as error:
        yield NamedFile(outer, None, str(error))
        return
    if not members:
        yield NamedFile(outer, None, "The zip holds no documents.")
    paths = {member.name: member.path for member in members if member.path}
    companions = {name: companions_of(name, paths) for name in paths}
    parts = {part for found in companions.values() for part in found.values()}
    for member in members:
        if member.name not in parts:
            own = {suffix: paths[name] for suffix, name in companions.get(member.name, {}).items()}
            yield NamedFile(f"{outer}/{member.name}", member.path, member.refusal, own)
