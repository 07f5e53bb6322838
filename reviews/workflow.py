"""The workflow, as one table of moves: from which states, to which, and by whom."""

from dataclasses import dataclass
from enum import StrEnum

from django.db import models


class State(models.TextChoices):
    INTAKE = "intake"
    IN_REVIEW = "in_review", "In review"
    WAITING = "waiting", "Waiting on the proponent"
    SUBMITTED = "submitted", "Awaiting approval"
    ON_HOLD = "on_hold", "On hold"
    APPROVED = "approved"
    CONDITIONAL = "approved_with_conditions", "Approved with conditions"
    REJECTED = "rejected"


EDITABLE = frozenset({State.INTAKE, State.IN_REVIEW, State.WAITING})
WITH_APPROVER = frozenset({State.SUBMITTED, State.ON_HOLD})
GRANTED = frozenset({State.APPROVED, State.CONDITIONAL})
CLOSED = GRANTED | {State.REJECTED}


class Party(StrEnum):
    """What someone is to one review."""

    REVIEWER = "its reviewer"
    APPROVER = "its approver"
    MANAGER = "a manager"
    ADMIN = "an admin"


@dataclass(frozen=True)
class Move:
    name: str
    label: str
    sources: frozenset[State]
    target: State
    parties: tuple[Party, ...]  # With none, it follows from another action and has no button.
    note: str = ""  # What the mover must write, if anything.

    @property
    def seals(self) -> bool:
        return self.target in CLOSED


_INTAKE = frozenset({State.INTAKE})
_IN_REVIEW = frozenset({State.IN_REVIEW})
_WAITING = frozenset({State.WAITING})
_SUBMITTED = frozenset({State.SUBMITTED})
_ON_HOLD = frozenset({State.ON_HOLD})
_REVIEWER = (Party.REVIEWER, Party.ADMIN)
_APPROVER = (Party.APPROVER, Party.ADMIN)
_SENIOR = (Party.APPROVER, Party.MANAGER, Party.ADMIN)

# fmt: off
MOVES = {move.name: move for move in (
    Move("begin",     "Begin the review",        _INTAKE,       State.IN_REVIEW,   ()),
    Move("ask",       "Ask the proponent",       _IN_REVIEW,    State.WAITING,     ()),
    Move("hear",      "End the wait",            _WAITING,      State.IN_REVIEW,   ()),
    Move("submit",    "Submit for approval",     _IN_REVIEW,    State.SUBMITTED,   _REVIEWER),
    Move("approve",   "Approve",                 _SUBMITTED,    State.APPROVED,    _APPROVER),
    Move("condition", "Approve with conditions", _SUBMITTED,    State.CONDITIONAL, _APPROVER,
         note="the conditions"),
    Move("reject",    "Reject",                  WITH_APPROVER, State.REJECTED,    _APPROVER,
         note="a reason"),
    Move("hold",      "Put on hold",             _SUBMITTED,    State.ON_HOLD,     _APPROVER,
         note="a reason"),
    Move("resume",    "Take off hold",           _ON_HOLD,      State.SUBMITTED,   _APPROVER),
    Move("send_back", "Send back",               WITH_APPROVER, State.IN_REVIEW,   _APPROVER,
         note="a reason"),
    Move("reopen",    "Reopen",                  CLOSED,        State.IN_REVIEW,   _SENIOR,
         note="a reason"),
)}
# fmt: on
