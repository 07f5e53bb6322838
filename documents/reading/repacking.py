"""Turns a 7z or tar archive into a zip, so that one unpacker and its limits serve all three."""

import shutil
import stat
import tarfile
import zipfile
from pathlib import Path
from typing import IO

import py7zr

from documents.reading import limits
from documents.reading.codec import storable
from documents.reading.formats.source import damage_refused
from documents.reading.model import UnreadableFile


def as_zip(path: Path, target: Path) -> None:
    """Runs in a child process. The zip is not compressed."""
    with damage_refused("archive"), zipfile.ZipFile(target, "w") as archive:
        if py7zr.is_7zfile(path):
            _copy_7z(path, archive)
        else:
            _copy_tar(path, archive)


def _allow(path: Path, files: int, size: int) -> None:
    limits.refuse_above(limits.MAX_UNZIPPED_FILES, files, "files inside it")
    by_ratio = max(limits.ZIP_RATIO_FROM_BYTES, path.stat().st_size * limits.MAX_ZIP_RATIO)
    if size > (limit := min(by_ratio, limits.MAX_UNZIPPED_BYTES)):
        raise UnreadableFile(
            f"The archive unpacks to more than {limits.megabytes(limit)}, which is the limit for "
            "one of its size. Send it in smaller parts."
        )


def _open_member(archive: zipfile.ZipFile, name: str, *, is_link: bool) -> IO[bytes]:
    member = zipfile.ZipInfo(storable(name))
    member.external_attr = (stat.S_IFLNK if is_link else stat.S_IFREG) << 16
    return archive.open(member, "w", force_zip64=True)


def _copy_tar(path: Path, archive: zipfile.ZipFile) -> None:
    if not tarfile.is_tarfile(path):
        raise UnreadableFile(
            "This compressed file is damaged, or holds no tar archive. Unpack it, and send that."
        )
    size = 0
    with tarfile.open(path) as tar:
        for count, entry in enumerate(tar, 1):
            size += entry.size
            _allow(path, count, size)
            if not entry.isdir():
                with _open_member(archive, entry.name, is_link=not entry.isfile()) as member:
                    if entry.isfile() and (content := tar.extractfile(entry)):
                        shutil.copyfileobj(content, member)


def _copy_7z(path: Path, archive: zipfile.ZipFile) -> None:
    try:
        # Given an open file, py7zr unpacks one member after another, as a zip must be written.
        with path.open("rb") as file, py7zr.SevenZipFile(file) as packed:
            entries = list(packed.files)
            _allow(path, len(entries), sum(entry.uncompressed for entry in entries))
            writer = _Writer(archive, {entry.filename for entry in entries if entry.is_symlink})
            try:
                packed.extractall(factory=writer)
            finally:
                writer.finish_member()
    except py7zr.PasswordRequired as error:
        raise UnreadableFile(
            "The archive is password-protected. Send a copy without the password."
        ) from error


class _Writer(py7zr.WriterFactory, py7zr.io.NullIO):
    """Takes what py7zr unpacks, so that no name from the archive becomes a path on disk."""

    def __init__(self, archive: zipfile.ZipFile, links: set[str]) -> None:
        self._archive, self._links = archive, links
        self._member: IO[bytes] | None = None

    def create(self, filename: str) -> py7zr.Py7zIO:
        self.finish_member()
        self._member = _open_member(self._archive, filename, is_link=filename in self._links)
        return self

    def write(self, data: bytes | bytearray) -> int:
        return self._member.write(data) if self._member else 0

    def finish_member(self) -> None:
        if self._member:
            self._member.close()
