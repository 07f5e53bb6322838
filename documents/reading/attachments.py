"""Files inside a file that is itself read, such as those of a PDF portfolio.

A format that can hold files has a module, named in `_MODULES`, with a function
`attached(path) -> Iterator[Attached]`. It runs in a child process.
"""

import mmap
import re
import uuid
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from documents.reading import limits
from documents.reading.archives import Member
from documents.reading.detect import Format, detect
from documents.reading.isolation import readers
from documents.reading.model import UnreadableFile

_OFFICE = (Format.DOCX, Format.XLSX, Format.PPTX)
_MODULES = {
    Format.PDF: "pdf.attached",
    Format.EMAIL: "formats.mail.mime",
    Format.OUTLOOK: "formats.mail.outlook",
    **dict.fromkeys(_OFFICE, "formats.embedded"),
}
# No reader need open every page of a file whose bytes show that it holds nothing.
_SIGNS = {Format.PDF: re.compile(rb"/(?:EmbeddedFile|FileAttachment|Collection\b)")}
_SIGNS |= dict.fromkeys(_OFFICE, re.compile(rb"/embeddings/"))
# A PDF may keep its signs in compressed streams of objects.
_OBJECT_STREAM = re.compile(rb"/ObjStm\b.{0,500}?stream\r?\n", re.DOTALL)
_MOST_INFLATED = 20 * limits.MB  # Of all those streams. With more, a reader looks.


class Attached(NamedTuple):
    name: str
    content: Callable[[], bytes]  # May raise `UnreadableFile`.


def unpack(path: Path, into: Path, *, depth: int = 0) -> list[Member]:
    """The files inside a file, each saved or refused. `depth` counts the files around `path`."""
    try:
        kind = detect(path)
    except UnreadableFile:  # It is reported when the file itself is read.
        return []
    if not _may_hold_files(path, kind):
        return []
    into.mkdir(parents=True, exist_ok=True)
    arguments = (path.absolute(), kind, into.absolute(), depth)
    try:
        return readers.run(_save, *arguments, seconds=limits.FILE_SECONDS)
    except UnreadableFile as error:
        return [Member("attachments", None, f"The files inside it were not read. {error}")]


def names_in(path: Path, kind: Format) -> list[str]:
    if not _may_hold_files(path, kind):
        return []
    return readers.run(_names, path.absolute(), kind, seconds=limits.FILE_SECONDS)


def _may_hold_files(path: Path, kind: Format) -> bool:
    if kind not in _SIGNS:
        return kind in _MODULES
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if _SIGNS[kind].search(content):
            return True
        room = _MOST_INFLATED
        for start in [stream.end() for stream in _OBJECT_STREAM.finditer(content)]:
            packed = content[start : max(start, content.find(b"endstream", start, start + room))]
            inflating = zlib.decompressobj()
            try:
                objects = inflating.decompress(packed, room)
            except zlib.error:  # Encrypted, or packed in another way.
                return True
            room -= len(objects)
            if not inflating.eof or room <= 0 or _SIGNS[kind].search(objects):
                return True
    return False


def _names(path: Path, kind: Format) -> list[str]:
    return [file.name for file in _attached(path, kind)]


def _save(path: Path, kind: Format, into: Path, depth: int) -> list[Member]:
    members, size = [], 0
    for file in _attached(path, kind):
        try:
            if depth >= limits.MAX_ZIP_DEPTH:
                raise UnreadableFile(f"Files inside files are opened {depth} deep, and no deeper.")
            if size > limits.MAX_UNZIPPED_BYTES:
                limit = limits.megabytes(limits.MAX_UNZIPPED_BYTES)
                raise UnreadableFile(f"The files before it came to the limit of {limit}.")
            saved = into / uuid.uuid4().hex
            size += saved.write_bytes(file.content())
            members.append(Member(file.name, saved))
        except UnreadableFile as error:
            members.append(Member(file.name, None, str(error)))
    return members


def _attached(path: Path, kind: Format) -> Iterator[Attached]:
    """Each under a name of its own, without the folders of the machine that attached it."""
    names: set[str] = set()
    for file in import_module(f"{__package__}.{_MODULES[kind]}").attached(path):
        limits.refuse_above(limits.MAX_UNZIPPED_FILES, len(names) + 1, "files inside it")
        last = re.split(r"[/\\]", file.name)[-1]
        first = PurePosixPath("".join(filter(str.isprintable, last)).strip(". ") or "unnamed")
        name, copy = first.name, 1
        while name in names:
            copy += 1
            name = f"{first.stem} ({copy}){first.suffix}"
        names.add(name)
        yield file._replace(name=name)
