from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class AuditConfig(AppConfig):
    name = "audit"

    def ready(self) -> None:
        from audit import triggers  # It needs the models to be loaded.

        def reinstall(**signal: Any) -> None:
            triggers.install()

        # Not a migration, since SQLite drops a table's triggers whenever a field is altered.
        post_migrate.connect(reinstall, sender=self, weak=False)
