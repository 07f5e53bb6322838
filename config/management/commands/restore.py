from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.backups.layout import BackupError
from config.backups.restoring import restore
from config.secret_key import unreadable_secrets


class Command(BaseCommand):
    help = "Fill a new installation, on either database, from a zip made by `assay backup`."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            manifest = restore(options["file"])
        except BackupError as error:
            raise CommandError(f"{error}\nNothing was restored.", returncode=2) from error
        self.stdout.write(
            f"Restored {manifest.summary}, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC. "
            "Check them with `assay verify`."
        )
        if not (manifest.secret_key and settings.ASSAY_KEY_FILE):
            self.stdout.write("Unless ASSAY_SECRET_KEY is as it was, everyone must sign in again.")
        if unreadable_secrets():
            self.stdout.write("Some secrets were stored under another key. Run `assay rekey`.")
        if manifest.lost_files:
            lost = "\n".join(manifest.lost_files)
            raise CommandError(f"These files were lost before the backup was made:\n{lost}")
