"""What counts of the local engine's reading, where a language model leads.

The model's engine keeps such evidence beside its own, and `validation.engines` weighs the two.
"""

from reviews.pipeline.evidence import Evidence, EvidenceStatus, Stance, Value

# The local engine caps below this whatever it wants a person to confirm.
SURE = 0.8


def is_sure_contradiction(found: Evidence) -> bool:
    is_adverse = found.stance is Stance.CONTRADICTS and found.status is EvidenceStatus.FOUND
    return is_adverse and found.citation is not None and found.confidence >= SURE


def sure_values(found: Evidence) -> list[Value]:
    return [value for value in found.values if found.confidence >= SURE and not value.doubt]


def as_context(found: Evidence) -> Evidence:
    """Words that a person may want to see, and that decide nothing."""
    nothing = {"values": [], "parts": [], "declares": {}, "primary": False}
    return found.model_copy(update={"stance": Stance.CONTEXT, **nothing})
