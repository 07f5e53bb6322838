"""What the rest of the pipeline may ask of a model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
SUREST = 0.99  # A model's chance means no more beyond this.


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - SUREST), SUREST)
    return math.log(chance / (1 - chance))


def chance_of(odds: float) -> float:
    """The inverse of `log_odds`."""
    return 1 / (1 + math.exp(-odds))


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> Array:
        """For each text, a vector of length one. The same meaning lies close, in any language."""


class Verdicts(NamedTuple):
    """Four chances that add up to one."""

    shown: float
    contradicted: float
    put_off: float
    absent: float


@dataclass(frozen=True)
class AnswerQuestion:
    """Does the passage show these statements?"""

    heading: str
    sentences: tuple[str, ...]
    topic: str
    statements: tuple[str, ...]


class Judgement(NamedTuple):
    overall: Verdicts
    statements: Sequence[Verdicts]
    sentences: Sequence[Verdicts]  # What each does for the statements.


@dataclass(frozen=True)
class ValueQuestion:
    """Which words of the passage are the project's own value of this field?"""

    heading: str
    sentences: tuple[str, ...]
    name: str
    description: str
    requirement: str


class Tag(NamedTuple):
    value: float  # The chance that the word is part of the value.
    reserved: float  # The share of that chance in which the value comes with a reservation.


class Judge(Protocol):
    def judge(self, question: AnswerQuestion) -> Judgement: ...

    def tag(self, question: ValueQuestion) -> Sequence[Sequence[Tag]]:
        """For each sentence, a tag for each of its words."""
