"""What the engine needs from outside itself to keep limits that hold across workers."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from reviews.pipeline.engines.llm.cost import Usage


@dataclass(frozen=True)
class Outage:
    """The run's calls that have found the server failing since it last answered."""

    attempts: tuple[int, ...] = ()  # Which attempt at its request each of them was.
    seconds: float = 0.0
    cause: str = ""  # The latest.


class OpenCall(Protocol):
    """A call under way. It holds one of the places that the concurrency limit allows."""

    def keep_alive(self) -> None:
        """Keeps the place. A call that stops saying so is taken for dead, and loses it."""

    def close(self, *, usage: Usage, cost: Decimal, failure: str, outage: bool) -> None:
        """Records the call, and frees its place."""


class Ledger(Protocol):
    """The model calls of one run."""

    def open(self, *, purpose: str, attempt: int, most_it_can_cost: Decimal) -> OpenCall | None:
        """Takes a place, or returns None if the caller must wait for one.

        Raises EngineStopped if the call could take the run over its spending cap.
        """

    def outage(self) -> Outage: ...
