"""Files that were inserted into a Word file, a workbook or a presentation as objects."""

import io
import posixpath
import re
import struct
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import olefile

from documents.reading import charsets
from documents.reading.attachments import Attached
from documents.reading.detect import OFFICE_97
from documents.reading.formats.source import damage_refused
from documents.reading.zips import open_zip, read_member

# What Windows wraps around a file that is shown as an icon: its name, two paths, and its size.
_WRAPPER = re.compile(rb".{6}([^\0]*)\0[^\0]*\0.{8}[^\0]*\0(.{4})", re.DOTALL)
_STREAMS = {"CONTENTS": ".pdf", "Package": "", "package_stream": ""}


def attached(path: Path) -> Iterator[Attached]:
    with open_zip(path) as archive:
        for part in _embedded(archive):
            name = posixpath.basename(part)
            content = read_member(archive, part)
            found = _unwrapped(name, content) if content.startswith(OFFICE_97) else (name, content)
            if found:
                yield Attached(found[0], partial(bytes, found[1]))


def _embedded(archive: zipfile.ZipFile) -> Iterator[str]:
    """A chart keeps its figures in a workbook, which nobody meant to send."""
    names = archive.namelist()
    links = (name for name in names if "/charts/_rels/" in name and name.endswith(".rels"))
    of_charts = b"".join(read_member(archive, name) for name in links)
    for name in names:
        last = posixpath.basename(name)
        if last and "/embeddings/" in name and f"/{last}".encode() not in of_charts:
            yield name


def _unwrapped(name: str, content: bytes) -> tuple[str, bytes] | None:
    """None for an equation, which is part of the text."""
    with damage_refused("inserted object"), olefile.OleFileIO(io.BytesIO(content)) as container:
        if container.exists("Equation Native"):
            return None
        if container.exists("\x01Ole10Native"):
            native = container.openstream("\x01Ole10Native").read()
            if wrapper := _WRAPPER.match(native):
                (size,) = struct.unpack("<I", wrapper[2])
                return charsets.decode(wrapper[1]), native[wrapper.end() : wrapper.end() + size]
        for stream, suffix in _STREAMS.items():
            if container.exists(stream):
                return posixpath.splitext(name)[0] + suffix, container.openstream(stream).read()
    return name, content
