"""Batches, and the grid of a batch's farms by its requirements."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from accounts.models import User
from checklists.models import Requirement
from reviews import permissions
from reviews.models import Batch, Clash, Decision, Review, Row, Run, Step
from reviews.pipeline.findings import Status
from reviews.selectors.clashes import standing_clashes
from reviews.selectors.folders import in_natural_order
from reviews.selectors.queues import OPEN


class Standing(StrEnum):
    CLEAN = "clean"  # A pass that nobody has decided, and that nothing speaks against.
    FLAGGED = "flagged"
    DECIDED = "decided"


@dataclass(frozen=True)
class Cell:
    row_id: UUID
    code: str
    status: Status
    outcome: str  # Of its decision, if it has one.
    stale: bool  # The decision came before the evidence changed, or before a clash was found.
    disputed: bool

    @property
    def standing(self) -> Standing:
        if self.outcome and not self.stale:
            return Standing.DECIDED
        sound = self.status == Status.PASS and not (self.disputed or self.stale)
        return Standing.CLEAN if sound else Standing.FLAGGED

    @property
    def label(self) -> str:
        if self.outcome:
            return "Stale decision" if self.stale else Decision.Outcome(self.outcome).label
        if self.disputed and self.status == Status.PASS:
            return "Clash"
        return self.status.replace("_", " ").capitalize()

    @property
    def sign(self) -> str:
        """The status or outcome whose colour and mark it takes."""
        if self.standing is Standing.DECIDED:
            return self.outcome
        doubted = self.status == Status.PASS and self.standing is Standing.FLAGGED
        return Status.WARNING if doubted else self.status


@dataclass(frozen=True)
class Line:
    review: Review
    cells: dict[str, Cell]  # By code.
    clashes: list[Clash]
    running: bool

    @property
    def name(self) -> str:
        return self.review.farm or str(self.review.project)

    @property
    def in_order(self) -> list[Cell]:
        return list(self.cells.values())

    @property
    def settled(self) -> bool:
        """Its cells reflect its files."""
        return bool(self.cells) and not (self.running or self.review.outdated)

    @property
    def needs_a_look(self) -> bool:
        flagged = self.clashes or self.count(Standing.FLAGGED) or self.review.lost_its_plan
        return bool(flagged) or not (self.settled or self.running)

    def count(self, standing: Standing) -> int:
        return sum(cell.standing is standing for cell in self.cells.values())


@dataclass(frozen=True)
class Grid:
    columns: list[Requirement]
    lines: list[Line]
    plan: Line | None  # The review of the shared plan.
    running: int  # In the whole batch, whoever may see them.

    @property
    def totals(self) -> dict[Standing, int]:
        return {each: sum(line.count(each) for line in self.lines) for each in Standing}

    @property
    def clashing(self) -> list[Line]:
        return [line for line in self.lines if line.clashes]

    @property
    def flagged(self) -> list[Line]:
        return [line for line in self.lines if line.needs_a_look]


def visible_batches(user: User) -> QuerySet[Batch]:
    if permissions.oversees(user):
        return Batch.objects.all()
    seen = permissions.visible_reviews(user).filter(batch__isnull=False).values("batch")
    return Batch.objects.filter(Q(created_by=user) | Q(pk__in=seen))


def with_counts(user: User, batches: list[Batch]) -> list[tuple[Batch, int, int, bool]]:
    """Each with its reviews that this person may see, those still open, and if it has started."""
    counts = (
        permissions.visible_reviews(user)
        .filter(batch__in=batches)
        .order_by()
        .values_list("batch")
        .annotate(reviews=Count("*"), open=Count("state", filter=Q(state__in=OPEN)))
    )
    found = {batch: (reviews, still_open) for batch, reviews, still_open in counts}
    with_reviews = Batch.objects.filter(Exists(Review.objects.filter(batch=OuterRef("pk"))))
    started = set(with_reviews.filter(pk__in=[batch.pk for batch in batches]))
    return [(batch, *found.get(batch.pk, (0, 0)), batch in started) for batch in batches]


def grid_of(batch: Batch, reviews: QuerySet[Review]) -> Grid:
    """`reviews` are those that the viewer may see."""
    shown = list(reviews.filter(batch=batch).select_related("project", "parent"))
    under_way = Run.objects.filter(review__batch=batch, status=Run.Status.RUNNING, trial=False)
    running = set(under_way.values_list("review", flat=True))
    clashes = defaultdict(list)
    for clash in standing_clashes().filter(review__batch=batch):
        clashes[clash.review_id].append(clash)
    cells = _cells(batch, clashes)
    lines = [Line(each, cells[each.pk], clashes[each.pk], each.pk in running) for each in shown]
    plan = next((line for line in lines if line.review.scope == Review.Scope.META), None)
    farms = [line for line in lines if line is not plan]
    farms.sort(key=lambda line: in_natural_order(line.name))
    return Grid(_columns([line.review for line in farms]), farms, plan, len(running))


def confirmable(user: User, lines: list[Line]) -> list[UUID]:
    """The rows of the clean cells that this person may approve."""
    return [
        cell.row_id
        for line in lines
        if line.settled and permissions.may(user, permissions.DECIDE, line.review)
        for cell in line.cells.values()
        if cell.standing is Standing.CLEAN
    ]


def steps_ended(batch: Batch) -> tuple[int, int]:
    """Of how many at most. Farms end late and together, so their count shows little progress."""
    steps = Step.objects.filter(run__review__batch=batch, run__trial=False)
    counts = steps.aggregate(
        files=Count("pk", filter=Q(phase=Step.Phase.READ)),
        runs=Count("run", distinct=True),
        ended=Count("pk", filter=~Step.OPEN),
    )
    return counts["ended"], counts["files"] * (len(Step.Phase) - 1) + counts["runs"]


def checks_flagged(lines: list[Line]) -> dict[UUID, list[str]]:
    """By review, the names of the checks of its submission as a whole that did not pass."""
    runs = Run.objects.filter(pk__in=[line.review.current_run_id for line in lines])
    return {
        review: [check["name"] for check in checks if check["status"] != Status.PASS]
        for review, checks in runs.values_list("review", "checks_data")
    }


def _cells(batch: Batch, clashes: dict[UUID, list[Clash]]) -> dict[UUID, dict[str, Cell]]:
    rows = Row.objects.filter(review__batch=batch).values_list(
        "review",
        "pk",
        "code",
        "finding__status",
        "decision__outcome",
        "decision__created_at",
        "stale",
    )
    cells: dict[UUID, dict[str, Cell]] = defaultdict(dict)
    for review, row, code, status, outcome, decided_at, stale in rows:
        found_at = [clash.created_at for clash in clashes[review] if code in clash.codes]
        unaware = bool(decided_at and found_at and decided_at < max(found_at))
        cell = Cell(row, code, Status(status), outcome or "", stale or unaware, bool(found_at))
        cells[review][code] = cell
    return cells


def _columns(farms: list[Review]) -> list[Requirement]:
    """Farms that moved to a newer checklist add its new requirements."""
    requirements = Requirement.objects.filter(version__in={farm.version_id for farm in farms})
    if any(farm.scope == Review.Scope.FARM for farm in farms):
        requirements = requirements.filter(scope=Review.Scope.FARM)
    in_order = requirements.defer("criteria").order_by("version__number", "position")
    return list({each.code: each for each in in_order}.values())
