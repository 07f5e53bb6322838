import os
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from config.secret_key import rekey, unreadable_secrets


class Command(BaseCommand):
    help = (
        "After the secret key has changed, encrypt the stored secrets with the new one. The old "
        "key is ASSAY_OLD_SECRET_KEY, or else the one that Assay made in ASSAY_HOME."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        own = settings.ASSAY_HOME / "secret-key"
        old_key = os.environ.get("ASSAY_OLD_SECRET_KEY") or (
            own.exists() and own.read_text().strip()
        )
        self.stdout.write(f"Secrets encrypted anew: {rekey(old_key) if old_key else 0}.")
        if left := sorted({secret.owner for secret in unreadable_secrets()}):
            raise CommandError(
                f"Neither key opens {', '.join(left)}. Set ASSAY_OLD_SECRET_KEY to the key that "
                "was in use, or have an admin replace them."
            )
