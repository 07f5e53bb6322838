"""Who may see a review, and who may do what to it. A refusal carries its reason."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from accounts.models import Role, TeamSettings, User
from audit.models import AuditEvent
from reviews.errors import Conflict, Invalid, Refused, ReviewError
from reviews.models import Project, Review
from reviews.workflow import EDITABLE, MOVES, WITH_APPROVER, Move, Party, State

# A user, or the name of a caller whose right was settled before: a shell, a proponent's link.
Actor = User | str
COMMAND_LINE = "Command line"

APPROVING_ROLES = (Role.APPROVER, Role.ADMIN)
# The audit actions by which a person shapes what an approver signs.
_REVIEWING = (
    *("decision.made", "evidence.added", "evidence.marked", "value.corrected", "value.restored"),
    *("mapping.changed", "file.changed"),
)


@dataclass(frozen=True)
class Action:
    label: str
    sources: frozenset[State]
    parties: tuple[Party, ...]


_OPEN = EDITABLE | WITH_APPROVER
INTAKE = Action("Change the files or run", EDITABLE, (Party.REVIEWER, Party.MANAGER, Party.ADMIN))
DECIDE = Action("Work on the findings", EDITABLE, (Party.REVIEWER, Party.ADMIN))
COMMENT = Action("Comment", _OPEN, tuple(Party))
ASSIGN = Action("Assign", _OPEN, (Party.MANAGER, Party.ADMIN))


def oversees(user: User) -> bool:
    return user.role in (Role.MANAGER, Role.ADMIN)


def visible_reviews(user: User) -> QuerySet[Review]:
    if oversees(user):
        return Review.objects.all()
    theirs = Q(reviewer=user) | Q(approver=user) | Q(project__in=Project.samples())
    if user.role == Role.APPROVER:
        theirs |= Q(approver=None, state__in=WITH_APPROVER)
    return Review.objects.filter(theirs)


def parties_of(user: User, review: Review) -> set[Party]:
    unclaimed = review.approver_id is None and review.state in WITH_APPROVER
    holds = {
        Party.REVIEWER: review.reviewer_id == user.pk,
        Party.APPROVER: user.role in APPROVING_ROLES
        and (review.approver_id == user.pk or unclaimed),
        Party.MANAGER: user.role == Role.MANAGER,
        Party.ADMIN: user.role == Role.ADMIN,
    }
    return {party for party, held in holds.items() if held and user.is_active}


def refusal(actor: Actor, action: Action | Move, review: Review) -> ReviewError | None:
    what = action.label.lower()
    if isinstance(actor, User) and parties_of(actor, review).isdisjoint(action.parties):
        return Refused(f"Only {_any_of(action.parties)} may {what}.")
    if review.state not in action.sources:
        return Conflict(
            f"Nobody can {what} while the review is {State(review.state).label.lower()}."
        )
    sealing = isinstance(action, Move) and action.seals
    if sealing and isinstance(actor, User) and is_barred(actor, review):
        return Refused("You worked on this review, so a different person must close it.")
    return None


def may(actor: Actor, action: Action | Move, review: Review) -> bool:
    return refusal(actor, action, review) is None


def require(actor: Actor, action: Action | Move, review: Review) -> None:
    if error := refusal(actor, action, review):
        raise error


def moves_for(user: User, review: Review) -> list[Move]:
    return [move for move in MOVES.values() if may(user, move, review)]


def require_assignable(people: Mapping[str, User], *, alone: bool) -> None:
    """`people` holds a new reviewer, approver or both; `alone` says that one has both parts."""
    for user in people.values():
        if not user.is_active:
            raise Invalid(f"The account of {user} is closed.")
    if (approver := people.get("approver")) and approver.role not in APPROVING_ROLES:
        raise Invalid(f"{approver} is neither an approver nor an admin.")
    if people and alone and not TeamSettings.current().allow_solo_approval:
        raise Invalid("The reviewer and the approver must be different people.")


def had_a_hand_in(user: User, review: Review) -> bool:
    """By what they did, as the trail has it. To be named its reviewer is not yet to have worked."""
    work = AuditEvent.objects.filter(chain=review.chain, actor=user, action__in=_REVIEWING)
    return user.pk == review.submitted_by_id or work.exists()


def is_barred(user: User, review: Review) -> bool:
    """Whether their own work keeps them from closing the review."""
    return had_a_hand_in(user, review) and not TeamSettings.current().allow_solo_approval


def _any_of(parties: Collection[str]) -> str:
    *others, last = parties or ["Assay itself"]
    return f"{', '.join(others)} or {last}" if others else last
