from typing import Any

from django.core.management.base import BaseCommand

from accounts.models import TeamSettings
from accounts.services.team import update_settings


class Command(BaseCommand):
    help = "Stop requiring single sign-on, for when its provider is down."

    def handle(self, *args: Any, **options: Any) -> None:
        team = TeamSettings.current()
        team.require_sso = False
        update_settings(settings=team, actor=None)
        self.stdout.write(
            "Passwords work again. Give one to someone who has none with "
            "`assay changepassword NAME`."
        )
