"""Opens zips and their members within the limits. Word files, workbooks and KMZ are zips too."""

import contextlib
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from documents.reading import limits
from documents.reading.model import UnreadableFile

# `zipfile` lets through whatever its decompressors and its own unpacking raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, RuntimeError),
)
_ENCRYPTED = 0x1
_CHUNK_BYTES = limits.MB
# Python inflates bzip2 and LZMA members without bound, whatever size they declare.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@contextlib.contextmanager
def open_zip(
    path: Path | IO[bytes], names_encoding: str | None = None
) -> Iterator[zipfile.ZipFile]:
    try:
        archive = zipfile.ZipFile(path, metadata_encoding=names_encoding)
    except _DAMAGE as error:
        raise UnreadableFile(
            "The file is truncated or damaged: its list of contents cannot be read. "
            "Ask for it again."
        ) from error
    with archive:
        limits.refuse_above(limits.MAX_UNZIPPED_FILES, len(archive.filelist), "files inside it")
        yield archive


def check_member(member: zipfile.ZipInfo, limit: int = limits.MAX_PART_BYTES) -> None:
    """Refuse from the declared size, which `zipfile` never reads beyond."""
    size = member.file_size
    if member.flag_bits & _ENCRYPTED:
        raise UnreadableFile("The zip is password-protected. Send a copy without the password.")
    if member.compress_type not in _METHODS:
        raise UnreadableFile(
            "The zip uses a compression method that is not read. Zip it again with Deflate."
        )
    if size > limit:
        raise UnreadableFile(
            f"It unzips to {limits.megabytes(size)}; the limit is {limits.megabytes(limit)}."
        )
    if size > max(limits.ZIP_RATIO_FROM_BYTES, member.compress_size * limits.MAX_ZIP_RATIO):
        raise UnreadableFile(
            f"It unzips to {limits.megabytes(size)}, more than {limits.MAX_ZIP_RATIO} times "
            "its zipped size, which is the limit."
        )


def chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    try:
        with archive.open(member) as source:
            while chunk := source.read(_CHUNK_BYTES):
                yield chunk
    except _DAMAGE as error:
        raise UnreadableFile("The file is damaged and cannot be unzipped.") from error


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    check_member(member)
    return b"".join(chunks(archive, member))
