from typing import Any

from django.core.management.base import BaseCommand, CommandError

from config import doctor


class Command(BaseCommand):
    help = (
        "Try each part that is set up, from the database to the shared drives. No document is sent."
    )
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        failed = []
        for check in doctor.examine():
            self.stdout.write(f"{check.health:<7} {check.name:<9} {check.message}")
            if check.health is doctor.Health.FAILED:
                failed.append(check.name)
        if failed:
            raise CommandError(f"Failed: {', '.join(failed)}.")
