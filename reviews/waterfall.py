"""A claim as the bars of a waterfall chart: the gain, what comes off it, and the credits left."""

from dataclasses import dataclass
from typing import Literal

from reviews.pipeline.calculations.claims import CreditClaim

Tone = Literal["gain", "deduction", "buffer", "credits", "unexplained"]
WHOLE_CREDITS = 1  # Rounding down to whole credits loses less than this.


@dataclass(frozen=True)
class Bar:
    label: str
    amount: float  # Negative where it comes off.
    start: float  # Its left edge and its width, in percent of the chart's.
    width: float
    tone: Tone

    @property
    def shown(self) -> str:
        return f"{self.amount + 0.0:,.2f}".removesuffix(".00").replace("-", "−")


def waterfall_of(claim: CreditClaim | None) -> list[Bar]:
    """Empty unless the gain and the credits are known. A gap between them gets a bar of its own."""
    if claim is None or claim.gain is None or claim.credits_claimed is None:
        return []
    steps: list[tuple[str, float, Tone]] = [(claim.gain.title, claim.gain.value, "gain")]
    steps += [(each.title, -each.value, "deduction") for each in claim.deductions]
    gap = claim.credits_claimed - sum(amount for _, amount, _ in steps)
    if not -WHOLE_CREDITS < round(gap, 2) <= 0:
        steps.append(("not explained", gap, "unexplained"))
    if claim.buffer_credits is not None:
        steps.append(("buffer", -claim.buffer_credits, "buffer"))
    spans, level = [], 0.0
    for _, amount, _ in steps:
        spans.append((level, level + amount))
        level += amount
    left = claim.credits_claimed - (claim.buffer_credits or 0)
    steps.append(("credits to issue", left, "credits"))
    spans.append((0, left))
    low, high = min(map(min, spans)), max(map(max, spans))
    scale = 100 / ((high - low) or 1)
    return [
        Bar(label, amount, round((min(span) - low) * scale, 2), round(abs(amount) * scale, 2), tone)
        for (label, amount, tone), span in zip(steps, spans, strict=True)
    ]
