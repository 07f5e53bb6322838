import pytest
from django.db import migrations
from django.db.migrations.loader import MigrationLoader

from tests.installations import ROOT, Installation

SHAPE = """
    SELECT m.name, 'column', c.name, c.type || c."notnull" || c.pk
    FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'
    UNION ALL SELECT m.name, 'key', k."from", k."table"
    FROM sqlite_master m, pragma_foreign_key_list(m.name) k WHERE m.type = 'table'
    UNION ALL SELECT m.name, 'index', i."unique" || i.partial,
        (SELECT group_concat(name) FROM pragma_index_info(i.name))
    FROM sqlite_master m, pragma_index_list(m.name) i WHERE m.type = 'table'
    UNION ALL SELECT tbl_name, type, name, sql FROM sqlite_master WHERE type = 'trigger'
    UNION ALL SELECT app, 'migration', name, '' FROM django_migrations
    UNION ALL SELECT codename, 'permission', name, '' FROM auth_permission
"""


@pytest.mark.processes
def test_a_new_database_is_as_its_migrations_would_have_made_it(tmp_path):
    made, migrated = Installation(tmp_path / "made"), Installation(tmp_path / "migrated")
    made.run("verify")
    migrated.run("migrate", "--skip-checks")
    assert sorted(made.query(SHAPE), key=str) == sorted(migrated.query(SHAPE), key=str)


def test_no_migration_of_ours_does_what_a_new_database_would_miss():
    """Mark one that only changes existing rows `elidable=True`."""
    operations = [
        operation
        for (app, _), migration in MigrationLoader(None).graph.nodes.items()
        if (ROOT / app).is_dir()
        for operation in migration.operations
    ]
    by_hand = (migrations.RunPython, migrations.RunSQL)
    assert operations
    assert [each for each in operations if isinstance(each, by_hand) and not each.elidable] == []
