"""Takes files in. Each has its own result, and a refused one costs the others nothing."""

import errno
import re
import tempfile
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from itertools import count, takewhile
from pathlib import Path, PurePosixPath
from typing import IO
from uuid import UUID

from documents import services as documents
from documents.models import Document
from documents.reading import archives, attachments, limits
from documents.reading.model import UnreadableFile
from reviews import permissions
from reviews.models import Review, Round, SubmittedFile
from reviews.permissions import Actor
from reviews.services.changes import audit, changing, mark_outdated
from reviews.services.files import carry_choices

CLUTTER = "A system's or an editor's own file."
EMPTY = "It is empty (0 bytes), so nothing can be read from it."
_LONGEST_NAME = 500
# Control characters, marks that turn text around, and bytes of a name that were not text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Result(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    IGNORED = "ignored"
    REFUSED = "refused"


@dataclass(frozen=True)
class Arrival:
    name: str
    result: Result
    message: str = ""
    file: SubmittedFile | None = None


@dataclass(frozen=True)
class Stored:
    name: str
    document: Document | None = None
    refusal: str = ""
    # The name of the file that it replaces, or empty for none. By default its own name decides.
    replaces: str | None = None


def add_upload(*, review: Review, actor: Actor, name: str, content: IO[bytes]) -> list[Arrival]:
    """Add one uploaded file, or all the files in a zip. `name` may hold its folders."""
    permissions.require(actor, permissions.INTAKE, review)
    return register(review, actor, store_upload(name, content, in_folder="/" in clean_name(name)))


def store_upload(name: str, content: IO[bytes], *, in_folder: bool) -> list[Stored]:
    """With `in_folder`, the files of a zip are named as if it were a folder."""
    name = clean_name(name)
    try:
        with tempfile.TemporaryDirectory(prefix="assay-") as scratch:
            path = Path(scratch) / "upload"
            with path.open("wb") as copy:
                copy.writelines(iter(lambda: content.read(limits.MB), b""))
            return list(_store(name, path, in_folder=in_folder))
    except OSError as error:
        return [Stored(name, refusal=_cause(error))]


def add_path(*, review: Review, actor: Actor, path: Path) -> list[Arrival]:
    """Add a file, zip or folder from this machine. Names are relative to the folder."""
    permissions.require(actor, permissions.INTAKE, review)
    if not path.is_dir():
        return register(review, actor, list(_store(clean_name(path.name), path, in_folder=False)))
    return add_files(review=review, actor=actor, files=files_under(path))


def add_files(*, review: Review, actor: Actor, files: Iterable[tuple[str, Path]]) -> list[Arrival]:
    """Add the files of a folder, each under the name given."""
    return register(review, actor, store_files(files))


def store_files(files: Iterable[tuple[str, Path]]) -> list[Stored]:
    return [each for name, path in files for each in _store(clean_name(name), path, in_folder=True)]


def files_under(folder: Path) -> Iterator[tuple[str, Path]]:
    """Also names a broken link or a closed folder, which is then refused and not overlooked."""
    seen = set()

    def walk(path: Path) -> Iterator[Path]:
        if not path.is_dir():
            yield path
        elif path.resolve() not in seen:
            seen.add(path.resolve())
            try:
                inside = sorted(path.iterdir())
            except OSError:
                yield path
            else:
                for each in inside:
                    yield from walk(each)

    return ((path.relative_to(folder).as_posix(), path) for path in walk(folder))


def _store(name: str, path: Path, *, in_folder: bool, depth: int = 0) -> Iterator[Stored]:
    try:
        if archives.is_clutter(name):
            yield Stored(name)
        elif path.is_file() and archives.is_folder_archive(path):
            yield from _store_members(f"{name}/" if in_folder else "", path, archives.unpack, depth)
        else:
            yield Stored(name, _store_one(path))
            unpack = partial(attachments.unpack, depth=depth)
            yield from _store_members(f"{name}/", path, unpack, depth + 1)
    except (UnreadableFile, OSError) as error:
        yield Stored(name, refusal=_cause(error))


def _store_members(
    folder: str, path: Path, unpack: Callable[[Path, Path], Iterable[archives.Member]], depth: int
) -> Iterator[Stored]:
    with tempfile.TemporaryDirectory(prefix="assay-") as scratch:
        for member in unpack(path, Path(scratch)):
            name = clean_name(folder + member.name)
            if member.path is None:
                yield Stored(name, refusal=member.refusal)
            else:
                yield from _store(name, member.path, in_folder=True, depth=depth)
                member.path.unlink()


def _store_one(path: Path) -> Document:
    if not path.is_file():
        raise UnreadableFile("This is a broken link, a closed folder or a device, and not a file.")
    if (size := path.stat().st_size) > limits.MAX_FILE_BYTES:
        raise UnreadableFile(
            f"The file is {limits.megabytes(size)}; the limit is "
            f"{limits.megabytes(limits.MAX_FILE_BYTES)}. Split it into smaller files."
        )
    return documents.store(path)


def _cause(error: UnreadableFile | OSError) -> str:
    if isinstance(error, UnreadableFile):
        return str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The server's disk is full, so the file was not stored. Send it again later."
    return f"The file could not be stored: {error.strerror or error}."


def clean_name(name: str) -> str:
    name = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", name)).replace("\\", "/")
    return "/".join(part for part in name.split("/") if part.strip(". "))[-_LONGEST_NAME:] or "file"


def register(review: Review, actor: Actor, stored: list[Stored]) -> list[Arrival]:
    with changing(review, actor, permissions.INTAKE):
        present = {file.name: file for file in review.files.filter(replaced_in=None)}
        # Before the first findings, two files of one name are more often two folders' than one
        # file's editions. Neither are two that come together.
        replaceable = {file.pk for file in present.values()} if review.current_run_id else set()
        arrivals = [_register_one(review, actor, each, present, replaceable) for each in stored]
        if any(each.file and each.result is not Result.UNCHANGED for each in arrivals):
            _link_shapefile_parts(present)
            mark_outdated(review)
    return arrivals


def _register_one(
    review: Review,
    actor: Actor,
    stored: Stored,
    present: dict[str, SubmittedFile],
    replaceable: set[UUID],
) -> Arrival:
    name = stored.name
    earlier = present.get(name if stored.replaces is None else stored.replaces)
    is_empty = stored.document is not None and not stored.document.size
    if archives.is_clutter(name):
        return Arrival(name, Result.IGNORED, CLUTTER)
    if same := _same_file(stored, earlier, present):
        return Arrival(same.name, Result.UNCHANGED, "The same file is here already.", same)
    if earlier and (refusal := EMPTY if is_empty else stored.refusal):
        audit(review, actor, "file.refused", f"{name} was refused: {refusal}")
        return Arrival(name, Result.REFUSED, f"{refusal} The earlier file stays.")

    round = _round_for_new_files(review, actor)
    result, message = (Result.REFUSED, stored.refusal) if stored.refusal else (Result.ADDED, "")
    if earlier and (earlier.pk in replaceable or _is_useless(earlier)):
        earlier.replaced_in = round
        earlier.save(update_fields=["replaced_in"])
        del present[earlier.name]
        which = "of this name" if earlier.name == name else earlier.name
        result, message = Result.REPLACED, f"It replaces the earlier file {which}."
    if name in present:
        name = _unused(name, present)
        message = (
            f"{message} Another file has this name, so this one is kept as {name}. "
            "Both are used, unless you set one aside."
        ).strip()
    file = present[name] = SubmittedFile.objects.create(
        review=review,
        round=round,
        name=name,
        document=stored.document,
        failure=stored.refusal,
        added_by=str(actor),
        ocr_every_page=bool(earlier and earlier.ocr_every_page),
    )
    audit(
        review,
        actor,
        f"file.{result}",
        f"{result.capitalize()} {name}. {stored.refusal}".strip(),
        before={"sha256": earlier.document_id} if earlier and earlier.replaced_in_id else None,
        after={"name": name, "sha256": file.document_id},
    )
    if earlier and result is Result.REPLACED:
        carry_choices(earlier, file)
    return Arrival(name, result, f"{message} {EMPTY}".strip() if is_empty else message, file)


def _same_file(
    stored: Stored, earlier: SubmittedFile | None, present: dict[str, SubmittedFile]
) -> SubmittedFile | None:
    """The file that has its bytes: the one that it would replace, or a numbered namesake."""
    if stored.document is None:
        return None
    candidates = [earlier] if earlier else []
    if not stored.replaces and stored.name in present:
        numbered = takewhile(present.__contains__, _numbered(stored.name))
        candidates += [present[name] for name in (stored.name, *numbered)]
    return next((each for each in candidates if each.document_id == stored.document.pk), None)


def _is_useless(file: SubmittedFile) -> bool:
    return bool(file.failure) or not (file.document and file.document.size)


def _round_for_new_files(review: Review, actor: Actor) -> Round:
    latest = review.rounds.latest()
    if review.current_run is None or review.current_run.round_id != latest.pk:
        return latest
    round = Round.objects.create(review=review, number=latest.number + 1)
    audit(review, actor, "round.opened", f"New files opened round {round.number}")
    return round


def _unused(name: str, taken: Container[str]) -> str:
    return next(copy for copy in _numbered(name) if copy not in taken)


def _numbered(name: str) -> Iterator[str]:
    path = PurePosixPath(name)
    return (str(path.with_stem(f"{path.stem} ({n})")) for n in count(2))


def _link_shapefile_parts(present: dict[str, SubmittedFile]) -> None:
    stored = [name for name, file in present.items() if file.document_id]
    for name in stored:
        parts = [present[part].pk for part in archives.companions_of(name, stored).values()]
        if parts:
            SubmittedFile.objects.filter(pk__in=parts).update(part_of=present[name], failure="")
