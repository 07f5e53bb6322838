"""The figures of the managers' page. The sample and trial runs count in none of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from statistics import median
from uuid import UUID

from django.db.models import Count, Min, Q, Sum
from django.utils import timezone

from accounts.models import Role, User
from checklists.models import Requirement
from reviews.models import Project, Review, Row, Stay
from reviews.selectors.queues import (
    DECIDED,
    FAILING,
    OPEN,
    OVERRULED,
    latest_reviews,
    paid_calls,
    unassigned,
    unfounded,
    without_sample,
)
from reviews.workflow import EDITABLE, State

LATEST_STAYS = 200  # In each state. Enough for a steady median.
COSTLIEST = 5


@dataclass
class Load:
    person: User | None  # None for submitted reviews that any approver may take.
    reviews: int = 0
    waiting: int = 0  # Of those, on the proponent.
    overdue: int = 0


@dataclass
class StateFigures:
    state: State
    reviews: int = 0
    longest: timedelta | None = None  # Among those that are in it now.
    usual: timedelta | None = None  # The median of the latest stays that have ended.


@dataclass(frozen=True)
class Caseload:
    """Every review, as it stands now."""

    states: list[StateFigures]
    loads: list[Load]
    unassigned: int
    overdue: int
    unfounded: int

    @property
    def open_states(self) -> list[StateFigures]:
        return [each for each in self.states if each.state in OPEN]

    @property
    def closed_states(self) -> list[StateFigures]:
        return [each for each in self.states if each.state not in OPEN]

    @property
    def open(self) -> int:
        return sum(each.reviews for each in self.open_states)

    @property
    def closed(self) -> int:
        return sum(each.reviews for each in self.closed_states)

    def count(self, state: State) -> int:
        return next(each.reviews for each in self.states if each.state == state)


@dataclass(frozen=True)
class Share:
    requirement: Requirement
    count: int
    of: int

    @property
    def percent(self) -> float:
        return 100 * self.count / self.of


@dataclass(frozen=True)
class Spending:
    total: Decimal
    reviews: int
    assumed: bool  # Some of it rests on an assumed price.
    costliest: list[tuple[Review, Decimal]]

    @property
    def mean(self) -> Decimal:
        return self.total / (self.reviews or 1)


@dataclass(frozen=True)
class Patterns:
    """What the latest reviews have in common."""

    reviews: int
    since: datetime | None
    failing: list[Share]
    overruled: list[Share]
    decided: int
    overrulings: int
    spending: Spending


def caseload() -> Caseload:
    now, counted = timezone.now(), without_sample(Review.objects.order_by())
    states = {state: StateFigures(state) for state in State}
    for state, reviews in counted.values_list("state").annotate(reviews=Count("*")):
        states[State(state)].reviews = reviews
    groups = (
        counted.filter(state__in=OPEN)
        .values_list("state", "reviewer", "approver")
        .annotate(
            reviews=Count("*"),
            late=Count("due_date", filter=Q(due_date__lt=timezone.localdate())),
            oldest=Min("state_since"),
        )
    )
    loads = {person.pk: Load(person) for person in User.objects.all()}
    unclaimed, overdue = Load(None), 0
    for state, reviewer, approver, reviews, late, oldest in groups:
        figures = states[State(state)]
        figures.longest = max(figures.longest or timedelta(0), now - oldest)
        overdue += late
        if load := loads.get(reviewer) if state in EDITABLE else loads.get(approver, unclaimed):
            load.reviews += reviews
            load.overdue += late
            load.waiting += reviews if state == State.WAITING else 0
    for state in OPEN:
        states[state].usual = _usual_stay(state)
    shown = [
        load for load in (*loads.values(), unclaimed) if load.reviews or _takes_work(load.person)
    ]
    shown.sort(key=lambda load: (-load.reviews, str(load.person).casefold()))
    return Caseload(
        list(states.values()),
        shown,
        unassigned=counted.filter(unassigned()).count(),
        overdue=overdue,
        unfounded=counted.filter(unfounded()).count(),
    )


def patterns() -> Patterns:
    latest = latest_reviews()
    opened = list(latest.values_list("created_at", flat=True))
    measures = {
        "found": Count("*"),
        "failing": Count("code", filter=FAILING),
        "decided": Count("code", filter=DECIDED),
        "overruled": Count("code", filter=OVERRULED),
    }
    rows = Row.objects.filter(review__in=latest.values("pk")).order_by()
    counts = rows.values_list("requirement").annotate(**measures)
    totals = _across_versions(
        {key: Counter(dict(zip(measures, figures, strict=True))) for key, *figures in counts}
    )
    return Patterns(
        reviews=len(opened),
        since=min(opened, default=None),
        failing=_ranked(totals, "failing", of="found"),
        overruled=_ranked(totals, "overruled", of="decided"),
        decided=sum(total["decided"] for total in totals.values()),
        overrulings=sum(total["overruled"] for total in totals.values()),
        spending=_spending(),
    )


def _takes_work(person: User | None) -> bool:
    return bool(person and person.is_active and person.role in (Role.REVIEWER, Role.APPROVER))


def _usual_stay(state: State) -> timedelta | None:
    samples = Review.objects.filter(project__in=Project.samples())
    stays = Stay.objects.filter(state=state).exclude(review__in=samples).order_by("-ended_at")
    seconds = list(stays.values_list("seconds", flat=True)[:LATEST_STAYS])
    return timedelta(seconds=median(seconds)) if seconds else None


def _across_versions(counts: dict[UUID, Counter[str]]) -> dict[Requirement, Counter[str]]:
    """A code means one requirement in every version of a checklist. The newest stands for all."""
    newest: dict[tuple[object, str], Requirement] = {}
    totals: dict[Requirement, Counter[str]] = defaultdict(Counter)
    requirements = Requirement.objects.filter(pk__in=counts).select_related("version")
    for each in requirements.defer("criteria").order_by("-version__number"):
        totals[newest.setdefault((each.version.checklist_id, each.code), each)] += counts[each.pk]
    return totals


def _ranked(totals: dict[Requirement, Counter[str]], what: str, *, of: str) -> list[Share]:
    shares = [Share(each, total[what], total[of]) for each, total in totals.items() if total[what]]
    return sorted(shares, key=lambda share: (-share.count, share.requirement.code))


def _spending() -> Spending:
    by_review = list(
        paid_calls()
        .filter(run__review__in=latest_reviews().values("pk"))
        .values_list("run__review")
        .annotate(spent=Sum("cost"), assumed=Count("priced", filter=Q(priced=False)))
        .order_by("-spent")
    )
    costliest = {review: spent for review, spent, _ in by_review[:COSTLIEST]}
    reviews = Review.objects.select_related("project").in_bulk(costliest)
    return Spending(
        total=sum((spent for _, spent, _ in by_review), Decimal(0)),
        reviews=len(by_review),
        assumed=any(assumed for _, _, assumed in by_review),
        costliest=[(reviews[key], spent) for key, spent in costliest.items()],
    )
