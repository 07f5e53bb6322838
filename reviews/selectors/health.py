"""Whether the machine's work is getting done."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Max, Min, Q
from django.utils import timezone

from reviews.models import Heartbeat, Step
from reviews.selectors.runs import worker_is_alive

OLD_QUEUE = timedelta(minutes=15)  # Longer than one long scan holds up the steps behind it.


@dataclass(frozen=True)
class Health:
    worker_alive: bool
    last_seen: datetime | None
    steps: int  # Waiting or running.
    left_to_workers: int  # Those that no command is doing by itself.
    longest_wait: timedelta

    @property
    def stalled(self) -> bool:
        return self.left_to_workers > 0 and not self.worker_alive

    @property
    def queue_is_old(self) -> bool:
        return self.longest_wait > OLD_QUEUE


def health() -> Health:
    now = timezone.now()
    steps = Step.objects.filter(Step.OPEN).aggregate(
        steps=Count("pk"),
        left=Count("pk", filter=Q(run__in_process=False) | Q(due_at__lt=now)),
        oldest=Min("created_at", filter=Q(status=Step.Status.WAITING)),
    )
    return Health(
        worker_alive=worker_is_alive(),
        last_seen=Heartbeat.objects.aggregate(last=Max("seen_at"))["last"],
        steps=steps["steps"],
        left_to_workers=steps["left"],
        longest_wait=now - (steps["oldest"] or now),
    )
