"""Brings the database up to this release, once, however many processes start together."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from filelock import FileLock

_ADVISORY_LOCK = 0x4153534159  # Any number that no other program on the server uses.


def make_ready() -> None:
    with alone():
        executor = MigrationExecutor(connection)
        if not connection.introspection.table_names():
            _create_tables(executor)
        elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def _create_tables(executor: MigrationExecutor) -> None:
    """From the models, in an eighth of the time that replaying every migration takes.

    So a migration may change tables and rows, but what a new database needs besides its tables
    belongs in a handler of `post_migrate`.
    """
    models: list[type[Model]] = [*apps.get_models(), executor.recorder.Migration]
    with connection.schema_editor() as editor:  # One transaction.
        for model in models:
            if not model._meta.proxy:
                editor.create_model(model)
        while editor.deferred_sql:  # The handlers below need the indexes.
            editor.execute(editor.deferred_sql.pop(0), None)
        executor.recorder.migration_qs.bulk_create(
            executor.recorder.Migration(app=app, name=name) for app, name in _names(executor)
        )
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def _names(executor: MigrationExecutor) -> list[tuple[str, str]]:
    """A squashed migration stands for those that it replaces, which Django records too."""
    migrations = executor.loader.graph.nodes
    replaced = [name for each in migrations.values() for name in each.replaces]
    return sorted({*migrations, *replaced})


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
