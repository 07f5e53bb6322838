"""Brings the database up to this release, once, however many processes start together."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from filelock import FileLock

_ADVISORY_LOCK = 0x4153534159  # Any number that no other program on the server uses.


def make_ready() -> None:
    with alone():
        if connection.introspection.table_names():
            migrate()
        else:
            start_empty()


def migrate() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def start_empty() -> None:
    """Makes this release's tables, in place of any that are there."""
    with new_tables(apps, MigrationLoader(None).graph.nodes):
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


@contextmanager
def new_tables(registry: Apps, migrations: Iterable[tuple[str, str]]) -> Iterator[None]:
    """Replaces Assay's tables with empty ones for these models, in one transaction with the block.

    They are made from the models, in an eighth of the time that replaying every migration takes.
    So a migration may change tables and rows, but what a new database needs besides its tables
    belongs in a handler of `post_migrate`.
    """
    # SQLite's schema editor needs its checks off before the transaction begins.
    with connection.constraint_checks_disabled(), transaction.atomic():
        recorder = MigrationRecorder(connection)
        with connection.schema_editor() as editor:
            for table in _own_tables(registry, recorder):
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
            models: list[type[Model]] = [*registry.get_models(), recorder.Migration]
            for model in models:
                if not model._meta.proxy:
                    editor.create_model(model)
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name) for app, name in _with_replaced(migrations)
        )
        yield


def _own_tables(registry: Apps, recorder: MigrationRecorder) -> set[str]:
    """Those that exist, at whichever migration the database stands. Others' are left alone."""
    existing = set(connection.introspection.table_names())
    if not existing:
        return existing
    loader = MigrationLoader(connection)
    applied = [name for name in loader.applied_migrations if name in loader.graph.nodes]
    registries = (registry, loader.project_state(applied).apps)
    models = [model for each in registries for model in each.get_models(include_auto_created=True)]
    return existing & {recorder.Migration._meta.db_table, *(each._meta.db_table for each in models)}


def _with_replaced(migrations: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """A squashed migration stands for those that it replaces, which Django records too."""
    nodes = MigrationLoader(None).graph.nodes
    return sorted({each for name in migrations for each in (name, *nodes[name].replaces)})


@contextmanager
def alone() -> Iterator[None]:
    """Keeps out any other process that is setting this database up."""
    if connection.vendor != "postgresql":
        with FileLock(settings.ASSAY_HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
