"""Lists of reviews: whose hands each is in, how a list is narrowed, and how far each has come."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum, TextChoices
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.models import Role, TeamSettings, User
from checklists.models import Requirement
from reviews.models import Batch, Decision, Issue, ModelCall, Project, Review, Row, Run
from reviews.permissions import APPROVING_ROLES, visible_reviews
from reviews.pipeline.findings import Status
from reviews.selectors.clashes import standing_clashes
from reviews.selectors.issues import outstanding_issues
from reviews.selectors.loose_matching import HoldsLoosely
from reviews.workflow import CLOSED, EDITABLE, GRANTED, WITH_APPROVER, State

# Figures about findings and cost come from so many reviews. That keeps them to the team's
# present practice, and their page as quick after ten years as after one.
LATEST_REVIEWS = 500

OPEN = EDITABLE | WITH_APPROVER
DECIDED = Q(decision__isnull=False, stale=False)
# By a person's decision, or by the finding until there is one.
FAILING = (DECIDED & Q(decision__outcome=Decision.Outcome.NOT_APPROVED)) | (
    ~DECIDED & Q(finding__status=Status.FAIL)
)
NO_APPROVER = Q(state__in=WITH_APPROVER, approver=None)
OVERRULED = DECIDED & Q(decision__overrules=True)

SORTS: dict[str, tuple[F | Lower, ...]] = {
    "name": (Lower("project__name"), Lower("farm")),
    "state": (F("state"),),
    "since": (F("state_since"),),
    "reviewer": (Lower("reviewer__first_name"), Lower("reviewer__username")),
    "approver": (Lower("approver__first_name"), Lower("approver__username")),
    "due": (F("due_date"),),
}
_SEARCHED = ("name", "registry_id", "proponent", "location")


class Shelf(TextChoices):
    QUEUE = "queue", "Your queue"
    OPEN = "open"
    CLOSED = "closed"
    ALL = "all"


class Flag(TextChoices):
    OVERDUE = "overdue"
    UNASSIGNED = "unassigned"
    NO_APPROVER = "no_approver", "Submitted, with no approver"
    CLASH = "clash", "Clashes with another farm"
    UNFOUNDED = "unfounded", "Approved, but its shared plan is not"
    RUNNING = "running", "A run is under way"
    COSTLY = "costly", "Used a paid model"
    CLARIFICATION = "clarification", "Has an open clarification"
    CORRECTIVE = "corrective_action", "Has an open corrective action"
    FORWARD = "forward_action", "Has an open forward action"


@dataclass(frozen=True)
class Narrowing:
    """Whatever is left empty narrows nothing."""

    show: str = Shelf.ALL
    search: str = ""
    state: str = ""
    person: User | None = None
    flag: str = ""
    batch: Batch | None = None
    latest: bool = False
    failing: Requirement | None = None
    overruled: Requirement | None = None
    sort: str = ""  # One of SORTS; backwards with a "-" before it.


@dataclass(frozen=True)
class Tally:
    rows: int = 0
    decided: int = 0
    flagged: int = 0  # Undecided, and not a pass.
    clashes: int = 0
    cost: Decimal = Decimal(0)


def without_sample(reviews: QuerySet[Review]) -> QuerySet[Review]:
    return reviews.exclude(project__in=Project.samples())


def latest_reviews() -> QuerySet[Review]:
    return without_sample(Review.objects.order_by("-created_at"))[:LATEST_REVIEWS]


def paid_calls() -> QuerySet[ModelCall]:
    """A call under way holds the most that it can cost, which is not what it will cost."""
    ended = ModelCall.objects.exclude(ended_at=None, failure="")
    return ended.filter(run__trial=False, cost__gt=0).order_by()


def named_by(search: str) -> Q:
    """Each word is in one of the review's names, in any letter case and with any accents."""
    columns, named = ["farm", *(f"project__{name}" for name in _SEARCHED)], Q()
    for word in search.replace("\x00", "").split():
        named &= Q(*(HoldsLoosely(column, word) for column in columns), _connector=Q.OR)
    return named


def unassigned() -> Q:
    """Open, and in nobody's hands or in those of someone who can no longer act on it."""
    left = User.objects.filter(is_active=False)
    unable = User.objects.exclude(is_active=True, role__in=APPROVING_ROLES)
    return (
        Q(state__in=OPEN, reviewer=None)
        | NO_APPROVER
        | Q(state__in=EDITABLE, reviewer__in=left)
        | Q(state__in=WITH_APPROVER, approver__in=unable)
    )


def unfounded() -> Q:
    """Approved farms, whose shared plan no longer is."""
    return Q(state__in=GRANTED, parent__state__in=set(State) - GRANTED)


def queue_of(user: User) -> QuerySet[Review]:
    """The reviews that are in this person's hands, the soonest due first."""
    theirs = _held_by(user)
    if user.role == Role.APPROVER:
        decided = Decision.objects.filter(review=OuterRef("pk"), by=user)
        own_work = Q(submitted_by=user) | Q(Exists(decided))
        alone = TeamSettings.current().allow_solo_approval
        theirs |= NO_APPROVER if alone else NO_APPROVER & ~own_work
    return Review.objects.filter(theirs).order_by(F("due_date").asc(nulls_last=True), "-created_at")


def listed(user: User, narrowing: Narrowing) -> QuerySet[Review]:
    reviews = _shelf(user, narrowing.show)
    reviews = reviews.filter(named_by(narrowing.search))
    if narrowing.state:
        reviews = reviews.filter(state=narrowing.state)
    if person := narrowing.person:
        closed_by = Q(state__in=CLOSED) & (Q(reviewer=person) | Q(approver=person))
        reviews = reviews.filter(_held_by(person) | closed_by)
    if narrowing.flag:
        reviews = reviews.filter(_flagged(Flag(narrowing.flag)))
    if narrowing.batch:
        reviews = reviews.filter(batch=narrowing.batch)
    if narrowing.latest:
        reviews = reviews.filter(pk__in=latest_reviews().values("pk"))
    for requirement, holds in ((narrowing.failing, FAILING), (narrowing.overruled, OVERRULED)):
        if requirement:
            rows = Row.objects.filter(
                holds, code=requirement.code, review__in=latest_reviews().values("pk")
            )
            reviews = reviews.filter(
                pk__in=rows.values("review"), version__checklist=requirement.version.checklist_id
            )
    return _sorted(reviews, narrowing.sort)


def with_tallies(reviews: Iterable[Review]) -> list[tuple[Review, Tally]]:
    shown = list(reviews)
    counts = (
        Row.objects.filter(review__in=shown)
        .order_by()
        .values_list("review")
        .annotate(
            total=Count("pk"),
            decided=Count("pk", filter=DECIDED),
            flagged=Count("pk", filter=~DECIDED & ~Q(finding__status=Status.PASS)),
        )
    )
    rows = {review: figures for review, *figures in counts}
    clashes = Counter(standing_clashes().filter(review__in=shown).values_list("review", flat=True))
    calls = paid_calls().filter(run__review__in=shown)
    costs: dict[UUID, Decimal] = dict(calls.values_list("run__review").annotate(Sum("cost")))

    def tally(key: UUID) -> Tally:
        total, decided, flagged = rows.get(key, (0, 0, 0))
        return Tally(total, decided, flagged, clashes[key], costs.get(key, Decimal(0)))

    return [(review, tally(review.pk)) for review in shown]


def _held_by(user: User) -> Q:
    return Q(reviewer=user, state__in=EDITABLE) | Q(approver=user, state__in=WITH_APPROVER)


def _shelf(user: User, show: str) -> QuerySet[Review]:
    """Open and closed leave out the sample, as the managers' figures do that lead to them."""
    if show == Shelf.QUEUE:
        return queue_of(user)
    if show == Shelf.ALL:
        return visible_reviews(user)
    states = OPEN if show == Shelf.OPEN else CLOSED
    return without_sample(visible_reviews(user)).filter(state__in=states)


def _flagged(flag: Flag) -> Q:
    if flag in Issue.Kind.values:
        return Q(pk__in=outstanding_issues().filter(kind=flag).values("review"))
    running = Run.objects.filter(status=Run.Status.RUNNING, trial=False)
    return {
        Flag.OVERDUE: Q(state__in=OPEN, due_date__lt=timezone.localdate()),
        Flag.UNASSIGNED: unassigned(),
        Flag.NO_APPROVER: NO_APPROVER,
        Flag.CLASH: Q(pk__in=standing_clashes().values("review")),
        Flag.UNFOUNDED: unfounded(),
        Flag.RUNNING: Q(pk__in=running.values("review")),
        Flag.COSTLY: Q(pk__in=paid_calls().values("run__review")),
    }[flag]


def _sorted(reviews: QuerySet[Review], sort: str) -> QuerySet[Review]:
    if not sort:
        return reviews
    keys = SORTS[sort.removeprefix("-")]
    order = [(key.desc if sort.startswith("-") else key.asc)(nulls_last=True) for key in keys]
    return reviews.order_by(*order, "-created_at")
