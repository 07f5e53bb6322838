"""A contribution can be split among pools. Its parts count as their sum, and never alone."""

import math
from dataclasses import replace
from itertools import combinations

from checklists.spec.fields import FieldSpec
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.reader import FieldReader
from reviews.pipeline.values.statements import Statement

# No registry takes more: a project with a higher risk rating is refused.
LARGEST_CONTRIBUTION = 60
MOST_PARTS = 3
SURE_OF_POOLS = 0.6
_SEPARATE_POOLS = "Credits are contributed to two separate buffer pools."


def contribution(field: FieldSpec, reader: FieldReader) -> list[Statement]:
    found = reader.generic(field)
    plausible = [s for s in found if _share(s) <= LARGEST_CONTRIBUTION]
    if not plausible:
        doubt = "so large a share may be what the project keeps"
        return [replace(s, mention=replace(s.mention, doubt=doubt)) for s in found]
    best = plausible[0]
    beside = [
        s
        for s in reader.candidates(field)
        if s.passage.section == best.passage.section and _share(s) <= LARGEST_CONTRIBUTION
    ]
    for whole in sorted(beside, key=_share, reverse=True):
        for parts in _splits(whole, beside):
            if whole in plausible or all(part in plausible for part in parts):
                shares = {_share(part) for part in parts}
                return [
                    whole,
                    *(s for s in plausible if s is not whole and _share(s) not in shares),
                ]
    on_page = [s for s in beside if s in plausible and s.passage.page == best.passage.page]
    parts = tuple(sorted(on_page, key=lambda s: s.words))
    if 1 < len(parts) <= MOST_PARTS:
        passages = list(dict.fromkeys(part.passage for part in parts))
        if reader.chance_that(_SEPARATE_POOLS, passages) >= SURE_OF_POOLS:
            return [_sum_of(parts, passages), *(s for s in plausible if s not in parts)]
    return plausible


def _share(statement: Statement) -> float:
    return float(statement.mention.value)


def _splits(whole: Statement, others: list[Statement]) -> list[tuple[Statement, ...]]:
    smaller = [s for s in others if 0 < _share(s) < _share(whole)]
    return [
        parts
        for count in range(2, MOST_PARTS + 1)
        for parts in combinations(smaller, count)
        if math.isclose(sum(map(_share, parts)), _share(whole))
    ]


def _sum_of(parts: tuple[Statement, ...], passages: list[Passage]) -> Statement:
    joined = Passage.joining(passages)
    end = len(joined.text) - len(parts[-1].passage.text) + parts[-1].mention.end
    mention = Mention(parts[0].mention.start, end, round(sum(map(_share, parts)), 4), computed=True)
    return replace(parts[0], passage=joined, mention=mention)
