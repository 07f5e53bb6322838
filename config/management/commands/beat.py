from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connections

from config.celery import app
from reviews import tasks
from reviews.runner import sweeper
from reviews.runner.delivery import SWEEPS


class Command(BaseCommand):
    help = "Have the workers sweep: resend lost steps, and send reminders and e-mails."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError(
                "`assay beat` needs REDIS_URL. Without it, `assay serve` sweeps.", returncode=2
            )
        connections.close_all()
        app.add_periodic_task(
            sweeper.pause_seconds(),
            tasks.sweep.s(),
            name="sweep",
            queue=SWEEPS,
            expires=settings.ASSAY_LEASE_SECONDS,  # A worker back from a pause needs only one.
        )
        # This scheduler keeps no file, so a container needs no volume for it.
        app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])
