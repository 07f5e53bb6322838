"""Unpacks zip, 7z and tar archives of folders. No name from one is ever used as a path on disk."""

import contextlib
import re
import stat
import struct
import unicodedata
import uuid
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from documents.reading import charsets, limits
from documents.reading.detect import HEAD_BYTES, ZIP_MARKS, Format, format_of_head, zip_format
from documents.reading.isolation import readers
from documents.reading.model import UnreadableFile
from documents.reading.names import companions_of, is_clutter
from documents.reading.zips import check_member, chunks, open_zip

__all__ = ["Member", "companions_of", "is_clutter", "is_folder_archive", "unpack"]

_UTF8_NAME = 0x800
_UNICODE_PATH_FIELD = 0x7075
_NAME_OFFSET = 30  # In a member's header.


@dataclass(frozen=True, slots=True)
class Member:
    name: str  # A relative POSIX path. The files of an inner "a.zip" are named "a.zip/...".
    path: Path | None  # None if it was refused.
    refusal: str = ""


def is_folder_archive(path: Path) -> bool:
    """False for a Word file, workbook, KMZ or one zipped shapefile, and for a damaged zip."""
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        if not head.startswith(ZIP_MARKS):
            return format_of_head(head) is Format.ARCHIVE
        with open_zip(path) as archive:
            return zip_format(archive) is Format.FOLDER
    except (UnreadableFile, OSError):
        return False


def unpack(path: Path, into: Path) -> Iterator[Member]:
    """Every file in a zip and in the zips inside it, clutter included, each under its own name.

    A file that cannot be unpacked comes with its refusal. `UnreadableFile` is raised, before
    anything is yielded, if the zip as a whole is damaged or over a limit.
    """
    into.mkdir(parents=True, exist_ok=True)
    return _Unpacking(into).members(path, "", depth=1)


def folders_in(path: Path) -> list[str]:
    """The folders that a zip lists, which `unpack` passes over. None if it is no sound zip."""
    try:
        with open_zip(path, _names_encoding(path)) as archive:
            listed = [e for e in archive.infolist() if e.filename.endswith(("/", "\\"))]
            return [_safe_name(_unicode_name(entry) or entry.filename) for entry in listed]
    except UnreadableFile:
        return []


@dataclass
class _Unpacking:
    into: Path
    size: int = 0
    files: int = 0
    names: set[str] = field(default_factory=set)

    def members(self, path: Path, folder: str, depth: int) -> Iterator[Member]:
        with self._as_zip(path) as zipped, open_zip(zipped, _names_encoding(zipped)) as archive:
            entries = [e for e in archive.infolist() if not e.filename.endswith(("/", "\\"))]
            self._allow(entries)
            for entry in entries:
                name = self._unused(folder + _safe_name(_unicode_name(entry) or entry.filename))
                try:
                    yield from self._member(archive, entry, name, depth)
                except UnreadableFile as error:
                    yield Member(name, None, str(error))

    @contextlib.contextmanager
    def _as_zip(self, path: Path) -> Iterator[Path]:
        with path.open("rb") as file:
            is_zip = file.read(4).startswith(ZIP_MARKS)
        repacked = self.into.absolute() / uuid.uuid4().hex
        try:
            if not is_zip:
                readers.run(_repack, path.absolute(), repacked, seconds=limits.FILE_SECONDS)
            yield path if is_zip else repacked
        finally:
            repacked.unlink(missing_ok=True)

    def _member(
        self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str, depth: int
    ) -> Iterator[Member]:
        path = self._extract(archive, entry)
        if is_clutter(name) or not is_folder_archive(path):
            yield Member(name, path)
            return
        try:
            if depth >= limits.MAX_ZIP_DEPTH:
                raise UnreadableFile(f"Zips inside zips are opened {depth} deep, and no deeper.")
            yield from self.members(path, f"{name}/", depth + 1)
        finally:
            path.unlink()

    def _extract(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Path:
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise UnreadableFile("This is a link to a file, not the file itself.")
        check_member(entry, limits.MAX_FILE_BYTES)
        path = self.into / uuid.uuid4().hex
        try:
            with path.open("xb") as target:
                target.writelines(chunks(archive, entry))
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        return path

    def _allow(self, entries: list[zipfile.ZipInfo]) -> None:
        if not entries:
            raise UnreadableFile("The zip holds no files.")
        size = self.size + sum(e.file_size for e in entries if e.file_size <= limits.MAX_FILE_BYTES)
        limits.refuse_above(limits.MAX_UNZIPPED_FILES, self.files + len(entries), "files inside it")
        if size > limits.MAX_UNZIPPED_BYTES:
            raise UnreadableFile(
                f"The zip unpacks to {limits.megabytes(size)}; the limit is "
                f"{limits.megabytes(limits.MAX_UNZIPPED_BYTES)}. Send it in smaller parts."
            )
        self.size = size
        self.files += len(entries)

    def _unused(self, name: str) -> str:
        first, copy = PurePosixPath(name), 1
        while name in self.names:
            copy += 1
            name = str(first.with_name(f"{first.stem} ({copy}){first.suffix}"))
        self.names.add(name)
        return name


def _safe_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    name = re.sub(r"^[A-Za-z]:|[\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]", "", name)
    return "/".join(part for part in name.split("/") if part.strip(". ")) or "unnamed"


def _repack(path: Path, target: Path) -> None:
    from documents.reading.repacking import as_zip  # So that only a child loads its decompressors.

    as_zip(path, target)


def _names_encoding(path: Path) -> str:
    """Of the names that are not marked as UTF-8. One name is too short to tell it from."""
    with open_zip(path) as archive, path.open("rb") as file:
        names = []
        for entry in archive.infolist():
            if not (entry.flag_bits & _UTF8_NAME or entry.filename.isascii()):
                file.seek(max(0, entry.header_offset) + _NAME_OFFSET)
                names.append(file.read(len(entry.orig_filename)))
    return charsets.encoding_of(b"\n".join(names), charsets.DOS)


def _unicode_name(entry: zipfile.ZipInfo) -> str:
    extra = entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH_FIELD:
            return charsets.decode(extra[9 : 4 + size])  # After a version byte and a checksum.
        extra = extra[4 + size :]
    return ""
