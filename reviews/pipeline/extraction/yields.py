"""Leakage is a fall in yield, which a plan can give without naming the percentage."""

from dataclasses import replace

from reviews.pipeline.parsing.mentions import Conventions, Mention
from reviews.pipeline.parsing.numbers import NUMBER, read_number
from reviews.pipeline.parsing.patterns import any_case

_WHAT_REMAINS = any_case(r"\b(?:are|is|were|was|at|to|only|reached|averaged) $")
_OF_THE_BASELINE = any_case(r"\s*of (?:\S+ ){0,4}?(?:baseline|average|previous|historic)")
_PER_AREA = r" ?(?:t|tonnes?|tons?|kg|bushels?|bu)(?:/| per | an? )(?:ha|hectare|acre|ac)\b"
_FROM_TO = any_case(
    rf"(?<=\bfrom )(?P<before>{NUMBER})(?:{_PER_AREA})?(?: [a-z]+| \d{{4}}){{0,4}}? to "
    rf"(?P<after>{NUMBER}){_PER_AREA}"
)


def as_a_fall(text: str, mention: Mention) -> Mention:
    """Yields that are 85% of the baseline have fallen by 15%."""
    share = float(mention.value)
    if share <= 50 or not _OF_THE_BASELINE.match(text, mention.end):
        return mention
    if not _WHAT_REMAINS.search(text, 0, mention.start):
        return mention
    return replace(mention, value=max(round(100 - share, 2), 0.0), computed=True)


def falls_between_figures(text: str, conventions: Conventions) -> list[Mention]:
    """From 10 to 8 t/ha is a fall of 20%."""
    falls = []
    for match in _FROM_TO.finditer(text):
        before, after = (read_number(match, group, conventions) for group in ("before", "after"))
        if before and after and 0 <= float(after.value) < float(before.value):
            fall = 100 * (1 - float(after.value) / float(before.value))
            falls.append(replace(before, value=round(fall, 2), computed=True))
    return falls
