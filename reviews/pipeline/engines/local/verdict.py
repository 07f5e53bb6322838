"""What the engine concludes about some words, and how sure it is."""

from dataclasses import dataclass

from reviews.pipeline.engines.local.passages import Span
from reviews.pipeline.evidence import Stance

# Confidence is the chance that the stance is right.
CERTAIN = 0.95  # The form of the answer settles it, as with an empty section.
SURE = 0.9  # Two separate signs agree.
LIKELY = 0.7  # One sign, with nothing against it.
DOUBTFUL = 0.55
WEAK = 0.4  # Too little to pass on.


@dataclass(frozen=True)
class Verdict:
    """What some words do for a requirement."""

    stance: Stance
    confidence: float
    reason: str
    spans: list[Span]
    primary: bool = True
