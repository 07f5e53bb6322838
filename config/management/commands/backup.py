from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.backups.layout import BackupError
from config.backups.saving import save


class Command(BaseCommand):
    help = "Write the database, the stored files and the secret key to one zip. Assay may run on."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a zip that is not there yet")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            manifest = save(options["file"])
        except BackupError as error:
            raise CommandError(str(error), returncode=2) from error
        self.stdout.write(f"Wrote {manifest.summary} to {options['file']}.")
        if manifest.lost_files:
            lost = "\n".join(manifest.lost_files)
            raise CommandError(
                f"It lacks these files, which the store has lost or changed:\n{lost}"
            )
