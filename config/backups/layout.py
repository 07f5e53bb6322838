"""What a backup holds: a manifest, a file of JSON lines for each table, and the stored files."""

import base64
import json
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.apps import apps
from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, JSONField, Model
from pydantic import BaseModel

FORMAT = 1  # Raise it when this release could no longer read what an earlier one wrote.
MANIFEST = "manifest.json"
ROWS_AT_ONCE = 100  # A row can be a whole page with its word boxes.


class BackupError(Exception):
    """Its message is for the operator."""


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: int
    release: str
    made_at: datetime
    migrations: list[str]
    tables: dict[str, Table]
    files: list[str]  # By hash.
    lost_files: list[str]  # Already missing from the store, or changed, when the backup was made.
    secret_key: str  # Empty where the key came from the environment, and so is kept elsewhere.

    @property
    def summary(self) -> str:
        rows = sum(table.rows for table in self.tables.values())
        return f"{rows:,} rows and {len(self.files):,} files"


def table_entry(label: str) -> str:
    return f"tables/{label}.jsonl"


def file_entry(sha256: str) -> str:
    return f"files/{sha256}"


def tables(registry: Apps = apps) -> dict[str, type[Model]]:
    """Every table, so that one added later cannot be forgotten. Heartbeats belong to a machine."""
    return {
        model._meta.label_lower: model
        for model in registry.get_models(include_auto_created=True)
        if not model._meta.proxy and model._meta.label_lower != "reviews.heartbeat"
    }


def fields_of(model: type[Model]) -> list[Field]:
    return sorted(model._meta.local_concrete_fields, key=lambda field: field.attname)


def migrations() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationLoader(None).graph.nodes)


def dump_row(values: Sequence[Any]) -> bytes:
    return json.dumps(values, default=_as_text, separators=(",", ":")).encode() + b"\n"


def load_row(line: bytes, fields: Sequence[Field]) -> list[Any]:
    """The values as this database takes them."""
    return [_as_stored(field, value) for field, value in zip(fields, json.loads(line), strict=True)]


def _as_text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()  # Django's own encoder drops microseconds, which hashes cover.
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, UUID | Decimal):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


def _as_stored(field: Field, value: Any) -> Any:
    if value is None and isinstance(field, JSONField) and not field.null:
        return field.get_db_prep_value(None, connection)  # JSON's null, and not SQL's.
    return field.get_db_prep_save(None if value is None else field.to_python(value), connection)
