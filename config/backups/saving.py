"""Writes a backup of one moment, while people and workers carry on."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Model
from django.utils import timezone

from config.backups import layout
from config.backups.layout import BackupError, Manifest, Table
from documents.models import Document


def save(path: Path) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists():
        raise BackupError(f"{path} exists already. Name a new file.")
    try:
        with _draft_of(path) as archive:
            return _write(archive)
    except OSError as error:
        raise BackupError(f"{path} was not written: {error.strerror or error}.") from error


@contextmanager
def _draft_of(path: Path) -> Iterator[ZipFile]:
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".part")
    try:
        with os.fdopen(handle, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                yield archive
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _write(archive: ZipFile) -> Manifest:
    with _one_moment():
        made_at = timezone.now()
        tables = {label: _table(archive, label, model) for label, model in layout.tables().items()}
        hashes = list(Document.objects.values_list("pk", flat=True))
    # A file is stored before its row and never changes, so these can be copied afterwards.
    lost = {sha256 for sha256 in hashes if not _copy(archive, Document(sha256=sha256))}
    manifest = Manifest(
        format=layout.FORMAT,
        release=version("assay"),
        made_at=made_at,
        migrations=layout.migrations(),
        tables=tables,
        files=[sha256 for sha256 in hashes if sha256 not in lost],
        lost_files=sorted(lost),
        secret_key=settings.SECRET_KEY if settings.ASSAY_KEY_FILE else "",
    )
    archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


@contextmanager
def _one_moment() -> Iterator[None]:
    """Not `atomic`: on SQLite that stops every writer, and on PostgreSQL it sees their commits."""
    on_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if on_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _table(archive: ZipFile, label: str, model: type[Model]) -> Table:
    table = Table(columns=[field.attname for field in layout.fields_of(model)], rows=0)
    rows = model._base_manager.order_by("pk").values_list(*table.columns)
    with archive.open(layout.table_entry(label), "w", force_zip64=True) as entry:
        for row in rows.iterator(layout.ROWS_AT_ONCE):
            entry.write(layout.dump_row(row))
            table.rows += 1
    return table


def _copy(archive: ZipFile, document: Document) -> bool:
    """Whether the file is as it was stored. One lost file must not prevent every later backup."""
    try:
        stored = default_storage.open(document.storage_name)
    except FileNotFoundError:
        return False
    digest = hashlib.sha256()
    unpacked = ZipInfo(layout.file_entry(document.sha256))  # Most files are compressed already.
    with stored, archive.open(unpacked, "w", force_zip64=True) as entry:
        for chunk in stored.chunks():
            digest.update(chunk)
            entry.write(chunk)
    return digest.hexdigest() == document.sha256
