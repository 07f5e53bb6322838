"""Database triggers that refuse any change to an append-only table."""

from django.apps import apps
from django.db import connection

from audit.models import AppendOnly

_REFUSAL = "These records are append-only"
_POSTGRESQL_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger AS $$
    BEGIN RAISE EXCEPTION '{_REFUSAL}' USING ERRCODE = 'integrity_constraint_violation'; END
    $$ LANGUAGE plpgsql
"""


def install() -> None:
    remove()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL_FUNCTION)
            action = "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        else:
            action = f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
        for table, verb in _guards():
            cursor.execute(f"CREATE TRIGGER {table}_no_{verb} BEFORE {verb} ON {table} {action}")


def remove() -> None:
    with connection.cursor() as cursor:
        for table, verb in _guards():
            where = f" ON {table}" if connection.vendor == "postgresql" else ""
            cursor.execute(f"DROP TRIGGER IF EXISTS {table}_no_{verb}{where}")


def _guards() -> list[tuple[str, str]]:
    verbs = ["update", "delete", *(["truncate"] if connection.vendor == "postgresql" else [])]
    existing = connection.introspection.table_names()
    tables = [model._meta.db_table for model in apps.get_models() if issubclass(model, AppendOnly)]
    return [(table, verb) for table in tables if table in existing for verb in verbs]
