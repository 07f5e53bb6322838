"""Everything that happens because time has passed. Any number of sweepers may run."""

from django.conf import settings

from reviews.models import Step
from reviews.services import notifications, steps

_SWEEPS_A_LEASE = 6


def pause_seconds() -> float:
    return settings.ASSAY_LEASE_SECONDS / _SWEEPS_A_LEASE


def sweep() -> None:
    steps.take_back_lapsed(Step.objects.all())
    steps.resend_waiting()
    notifications.remind_of_due_dates()
    notifications.mail_unsent()
