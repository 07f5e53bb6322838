"""Fills an empty installation from a backup, wholly or not at all."""

import hashlib
import json
import shutil
import tempfile
import zlib
from contextlib import ExitStack, suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.apps.registry import Apps
from django.conf import settings
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from audit import triggers
from config import database
from config.backups import layout
from config.backups.layout import BackupError, Manifest, Table
from config.secret_key import rekey
from documents.models import Document

_FILLED_BY_MIGRATION: tuple[type[Model], ...] = (Permission, ContentType)
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, ValidationError)


def restore(path: Path) -> Manifest:
    try:
        with ZipFile(path) as archive:
            manifest = _manifest_of(archive)
            _load(archive, manifest)
    except _DAMAGE as error:
        cause = " ".join(str(error).split())[:200]
        raise BackupError(f"{path} is damaged, or is no backup of Assay ({cause}).") from error
    except OSError as error:
        raise BackupError(f"{path} cannot be restored: {error.strerror or error}.") from error
    except DatabaseError as error:
        raise BackupError(f"The database refused the backup: {error}") from error
    return manifest


def _manifest_of(archive: ZipFile) -> Manifest:
    content = json.loads(archive.read(layout.MANIFEST))
    if isinstance(content, dict) and content["format"] != layout.FORMAT:
        raise BackupError(
            f"The backup has format {content['format']}, and this release reads format "
            f"{layout.FORMAT}. Restore it with the release that made it."
        )
    return Manifest.model_validate(content)


def _models_of(manifest: Manifest) -> Apps:
    """The models as they stood in the release that made the backup."""
    loader, migrations = MigrationLoader(None), _migrations_of(manifest)
    if migrations and set(migrations) <= set(loader.graph.nodes):
        registry = loader.project_state(migrations).apps
        ours = {
            label: [field.attname for field in layout.fields_of(model)]
            for label, model in layout.tables(registry).items()
        }
        if ours == {label: table.columns for label, table in manifest.tables.items()}:
            return registry
    raise BackupError(
        f"The backup is of release {manifest.release}, whose tables this one ({version('assay')}) "
        "does not know. Restore it with that release or a later one."
    )


def _migrations_of(manifest: Manifest) -> list[tuple[str, str]]:
    return [(app, name) for app, name in (each.split(".") for each in manifest.migrations)]


def _load(archive: ZipFile, manifest: Manifest) -> None:
    """Into the tables that the backup came from, which are then migrated as in any upgrade."""
    registry = _models_of(manifest)
    with database.alone(), ExitStack() as undo:
        _refuse_unless_empty()
        with database.new_tables(registry, _migrations_of(manifest)):
            _load_tables(archive, manifest, layout.tables(registry))
            triggers.install()
            for sha256 in manifest.files:
                _load_file(archive, Document(sha256=sha256), undo)
            if manifest.secret_key and settings.ASSAY_KEY_FILE:
                undo.callback(_use_key, settings.SECRET_KEY)
                _use_key(manifest.secret_key)
        undo.callback(database.start_empty)
        ContentType.objects.clear_cache()
        database.migrate()
        if manifest.secret_key:  # This installation may have a key of its own.
            rekey(manifest.secret_key)
        undo.pop_all()


def _use_key(key: str) -> None:
    """In this process too, since a migration may encrypt with it."""
    assert settings.ASSAY_KEY_FILE
    settings.ASSAY_KEY_FILE.write_text(key)
    settings.SECRET_KEY = key


def _refuse_unless_empty() -> None:
    models = layout.tables().values()
    if any(model._base_manager.exists() for model in models if model not in _FILLED_BY_MIGRATION):
        raise BackupError(
            "This installation holds data, which a restore never replaces. Point ASSAY_HOME at a "
            "new folder, or DATABASE_URL at a new database, and restore before the first start."
        )


def _load_tables(archive: ZipFile, manifest: Manifest, tables: dict[str, type[Model]]) -> None:
    for label, model in tables.items():
        _load_table(archive, label, model, manifest.tables[label])
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [*tables.values()]):
            cursor.execute(statement)


def _load_table(archive: ZipFile, label: str, model: type[Model], table: Table) -> None:
    """In plain SQL, since saving a model would set its timestamps anew."""
    fields, quote = layout.fields_of(model), connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})"
    with archive.open(layout.table_entry(label)) as entry, connection.cursor() as cursor:
        while lines := list(islice(entry, layout.ROWS_AT_ONCE)):
            try:
                cursor.executemany(insert, [layout.load_row(line, fields) for line in lines])
            except DatabaseError as error:
                raise BackupError(f"The database refused a row of {label}: {error}") from error
    if (count := model._base_manager.count()) != table.rows:
        raise ValueError(f"{label} has {count} rows of {table.rows}")


def _load_file(archive: ZipFile, document: Document, undo: ExitStack) -> None:
    name = document.storage_name
    with (
        archive.open(layout.file_entry(document.sha256)) as entry,
        tempfile.TemporaryFile() as copy,
    ):
        shutil.copyfileobj(entry, copy)
        copy.seek(0)
        if hashlib.file_digest(copy, "sha256").hexdigest() != document.sha256:
            raise ValueError(f"file {document.sha256} does not match its hash")
        # The store may be the one that the backup came from. Its files are mended, never removed.
        if not default_storage.exists(name):
            undo.callback(_remove, name)
        default_storage.save(name, File(copy))


def _remove(name: str) -> None:
    with suppress(OSError):  # The store's failure may be what ended the restore.
        default_storage.delete(name)
