"""Leakage is a fall in yield, which a plan can give without naming the percentage."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.statements import Statement, Tie
from reviews.pipeline.extraction.vocabulary import HARVEST
from reviews.pipeline.parsing.mentions import Conventions, Mention
from reviews.pipeline.parsing.numbers import NUMBER, read_number
from reviews.pipeline.parsing.patterns import any_case

_WHAT_REMAINS = any_case(
    r"\b(?:are|is|were|was|at|to|only|just|reached|averaged|achieved)(?: now| about| around)? $"
)
_OF_THE_BASELINE = any_case(
    r"\s*of (?:\S+ ){0,4}?(?:baseline|average|mean|previous|historic|pre-|former|before|earlier)"
)
_PER_AREA = r" ?(?:t|tonnes?|tons?|kg|bushels?|bu)(?:/| per | an? )(?:ha|hectare|acre|ac)\b"
# The first of two can leave its unit to the second: "from 8 to 6 t/ha".
_YIELD = any_case(rf"(?P<number>{NUMBER})(?:{_PER_AREA}|(?= to {NUMBER}{_PER_AREA}))")
_NEGATIVE_CHANGE = re.compile(rf"(?<=\| )[-−–] ?(?P<number>{NUMBER})(?P<percent> ?%)?(?= \||$)")
_A_YEAR = re.compile(r"(?:19|20)\d\d")
_NAMES_THE_BASELINE = any_case(r"\b(?:from|against|compared|than|versus|vs)\b")
_HAS_FALLEN = any_case(
    rf"\b(?:{HARVEST}|sales|stocking|herd|flock)\b(?: [a-z]+){{0,5}}? "
    r"(?:fell|fallen|dropped|declined|decreased|slumped|shr[au]nk|(?:is|are|was|were) down)\b"
)
_NOT_A_REPORT = any_case(
    r"\b(?:no|not|never|nor|neither|if|should|where|whether|unless|slight\w*|marginal\w*|"
    r"within|less than)\b|n['’]t"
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
    """From 10 to 8 t/ha is a fall of 20%, and so is 8 t/ha against 10 t/ha."""
    if not re.search(HARVEST, text, re.IGNORECASE):
        return []
    figures = (match for match in _YIELD.finditer(text) if not _A_YEAR.fullmatch(match[0]))
    read = (read_number(match, "number", conventions) for match in figures)
    falls = []
    for first, second in list(pairwise(filter(None, read)))[::2]:
        between = text[first.end : second.start]
        if between.strip(" ,") in ("", "and"):  # Two crops.
            continue
        before, after = float(first.value), float(second.value)
        if _NAMES_THE_BASELINE.search(between):
            before, after = after, before
        if 0 <= after < before:
            fall = round(100 * (1 - after / before), 2)
            falls.append(replace(first, end=second.end, value=fall, computed=True))
    return falls


def worst_fall_in_table(section: Sequence[Passage], conventions: Conventions) -> list[Statement]:
    """A table of yields, crop by crop, shows a fall as a negative percentage."""
    falls = [
        Statement(row, fall, Tie.SECTION, primary=True)
        for row in section
        if re.search(HARVEST, " ".join(heading for _, heading in row.columns), re.IGNORECASE)
        for match in _NEGATIVE_CHANGE.finditer(row.text)
        if match["percent"] or "%" in row.column_heading(match.start())
        if (fall := read_number(match, "number", conventions))
    ]
    return sorted(falls, key=lambda statement: statement.mention.value)[-1:]


def reports_a_fall(text: str) -> bool:
    """Whether the text says that yields fell, and does not play it down."""
    return _HAS_FALLEN.search(text) is not None and not _NOT_A_REPORT.search(text)
