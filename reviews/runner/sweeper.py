"""Everything that happens because time has passed. Any number of sweepers may run."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from reviews.models import Heartbeat, Step
from reviews.runner import steps, transfers
from reviews.services import clashes, notifications
from webhooks import outbox

_SWEEPS_A_LEASE = 6
HEARTBEATS_KEPT = timedelta(days=1)  # Every start of a worker leaves one.


def pause_seconds() -> float:
    return settings.ASSAY_LEASE_SECONDS / _SWEEPS_A_LEASE


def sweep() -> None:
    steps.adopt_abandoned()
    steps.take_back_lapsed(Step.objects.all())
    steps.resend_waiting()
    transfers.resend_lapsed()
    clashes.catch_up()
    notifications.remind_of_due_dates()
    notifications.mail_unsent()
    Heartbeat.objects.filter(seen_at__lt=timezone.now() - HEARTBEATS_KEPT).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    outbox.deliver_due()
