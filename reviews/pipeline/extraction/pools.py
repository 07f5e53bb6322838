"""A contribution can be split among pools. Its parts count as their sum, and never alone."""

import math
from dataclasses import replace
from itertools import groupby

from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.statements import Statement, Tie, Voice
from reviews.pipeline.parsing.mentions import Mention
from reviews.pipeline.parsing.patterns import any_case

_NAME = r"((?:(?!(?:the|a|to|into|for|in|of|buffer|total|overall) )[\w-]+ ){1,3}?)"
_NAMED_POOL = any_case(
    rf"[^,;%|]{{0,60}}?\b(?:to|into|for|in) (?:the |a )?{_NAME}(?:buffer|pool|reserve)"
)
_POOL_AS_LABEL = any_case(rf"(?<![\w-]){_NAME}(?:buffer pool|buffer|pool|reserve)\s*[:|][\s|]*$")
# After a whole, these open the list of its parts.
_DIVIDES = any_case(
    r"[^%]*?(?:\b(?:of which|of this|with|split|divided|comprising|made up|including)\b|:)"
)
_TO_EACH_OF_TWO = any_case(
    r"\b(?:two|both)(?: [\w-]+){0,3} pools\b[^.;%]*\beach (?!issu|credit|year)|"
    r"\beach of (?:the )?two(?: [\w-]+){0,3} pools"
)
_THE_REST = any_case(r"\b(?:rest|balance|remainder)\b")
# No registry takes more: a project with a higher risk rating is refused.
LARGEST_CONTRIBUTION = 60
LOWEST_RATING = 10  # Verra takes this much, however low a project scores.
_RATING = any_case(r"\b(?:rating|score)\b[^,;%]*$")


def as_a_contribution(text: str, mention: Mention) -> Mention:
    """A share so large is what the project keeps, and the buffer has the rest."""
    share = float(mention.value)
    if share <= LARGEST_CONTRIBUTION:
        return mention
    if share <= 100 and _THE_REST.search(text, mention.end):
        return replace(mention, value=round(100 - share, 2), computed=True)
    return replace(mention, doubt="so large a share may be what the project keeps")


def with_parts_added_up(found: list[Statement]) -> list[Statement]:
    result: list[Statement] = []
    for _, group in groupby(found, key=lambda s: (s.passage.page, s.passage.section)):
        statements = list(group)
        if len(statements) == 1 and _TO_EACH_OF_TWO.search(statements[0].passage.text):
            result.append(_sum_of(statements * 2))
            continue
        parts = _parts([s for s in statements if s.voice is not Voice.LIMIT])
        wholes = [s for s in statements if s not in parts]
        result += [s for s in wholes if not _is_the_rest(s, wholes)]
        total = _total(parts)
        # Parts that come to 100% are shares of the contribution.
        if len(parts) > 1 and total != 100 and all(s.mention.value != total for s in wholes):
            result.append(_sum_of(parts))
    return result


def without_raised_ratings(found: list[Statement]) -> list[Statement]:
    """A risk rating is rounded up, or raised to the lowest allowed, to give the contribution."""
    given = {s.mention.value for s in found if s.voice is not Voice.LIMIT and s.tie > Tie.HINT}

    def is_raised(s: Statement) -> bool:
        raised = max(math.ceil(_total([s])), LOWEST_RATING)
        is_rating = _RATING.search(s.passage.text, 0, s.mention.start) is not None
        return is_rating and raised != s.mention.value and raised in given

    return [statement for statement in found if not is_raised(statement)]


def _total(statements: list[Statement]) -> float:
    return round(sum(float(statement.mention.value) for statement in statements), 4)


def _parts(statements: list[Statement]) -> list[Statement]:
    for index, whole in enumerate(statements):
        rest = [s for s in statements[index + 1 :] if s.passage is whole.passage]
        if len(rest) > 1 and any(math.isclose(_total(rest), n) for n in (_total([whole]), 100)):
            return rest
    divided = [s for s in statements if _DIVIDES.match(s.passage.text, s.mention.end)]
    pools = {name: s for s in statements if s not in divided and (name := _pool_of(s))}
    parts = list(pools.values())
    # One named pool is the buffer itself, unless a whole was divided just before it.
    return (
        parts
        if len(parts) > 1
        else [s for s in parts if any(s.passage is d.passage for d in divided)]
    )


def _pool_of(statement: Statement) -> str:
    text, mention = statement.passage.text, statement.mention
    pool = _NAMED_POOL.match(text, mention.end) or _POOL_AS_LABEL.search(text, 0, mention.start)
    return pool[1].casefold() if pool else ""


def _is_the_rest(statement: Statement, others: list[Statement]) -> bool:
    """What the project keeps: 80% beside a contribution of 20%."""
    return _total([statement]) > 50 and any(_total([statement, other]) == 100 for other in others)


def _sum_of(parts: list[Statement]) -> Statement:
    joined = Passage.joining(list(dict.fromkeys(part.passage for part in parts)))
    end = len(joined.text) - len(parts[-1].passage.text) + parts[-1].mention.end
    mention = Mention(parts[0].mention.start, end, _total(parts), computed=True)
    return replace(parts[0], passage=joined, mention=mention, tie=Tie.LABEL, voice=Voice.OWN)
