from itertools import chain
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from audit import trail
from audit.models import AuditEvent
from documents import services as documents
from documents.models import Document
from reviews.models import Approval
from reviews.selectors.integrity import seal_faults, trail_faults


class Command(BaseCommand):
    help = "Check every audit chain, sealed snapshot and stored file against its hash."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        faults = list(chain(trail.faults(), trail_faults(), seal_faults(), documents.faults()))
        if faults:
            raise CommandError("\n".join([f"{len(faults)} fault(s):", *faults]))
        self.stdout.write(
            f"All is as it was written: {AuditEvent.objects.count()} audit events, "
            f"{Approval.objects.count()} sealed snapshots, {Document.objects.count()} files."
        )
