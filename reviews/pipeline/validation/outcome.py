"""The result of one check. A finding is the worst of its requirement's outcomes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

from checklists.spec.rules import BaseRule
from reviews.pipeline.calculations.records import Calculation
from reviews.pipeline.evidence import Citation
from reviews.pipeline.findings import Status

WORST_FIRST = (Status.FAIL, Status.NOT_CHECKED, Status.NEEDS_REVIEW, Status.WARNING, Status.PASS)

# Confidence is the chance that a reviewer accepts the status; see benchmarks/calibration.py.
CERTAIN = 1.0  # A reviewer's own word.
COUNTED = 0.9  # What the submission holds, or lacks, by the kinds of its files.
NOT_FOUND = 0.7  # Nothing was found, which is also what an unforeseen wording gives.
IN_DOUBT = 0.5


class Lack(Enum):
    """What an outcome says is not there. It does not stand if that may be in something unread."""

    WORDS = "words"  # They could be on any page.
    FILE = "file"
    ANSWER = "answer"  # In a section that was found.


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Status
    message: str  # One sentence: what was compared, and what is wanted.
    confidence: float
    citations: list[Citation] = field(default_factory=list)
    lacks: Lack | None = None
    unanswered: bool = False  # The finding should go on to say what evidence would do.
    calculations: tuple[Calculation, ...] = ()


def broken(rule: BaseRule) -> Status:
    return Status(rule.severity)


def worst_first(outcomes: Iterable[Outcome]) -> list[Outcome]:
    return sorted(outcomes, key=lambda outcome: WORST_FIRST.index(outcome.status))
