"""For each block, the blocks that ask for something else: near enough to be hard, but not the same.

A passage that answers another question well is the commonest false pass, and another field's
figure is the commonest wrong value.
"""

from collections.abc import Callable, Sequence

import numpy as np

from reviews.pipeline.models.interfaces import Embedder
from training.blocks import Block

# Two questions that are closer than this may have one answer: in one plan, and in two. Writers
# ask each thing once of a plan, but ask it of other plans in very different words.
SAME_QUESTION = 0.55, 0.5
SAME_FIELD = 0.8, 0.33
ONE_MEANING = ("name", "area")  # Most such fields are the land's holder, or its size.
NEAREST = 60


def other_questions(blocks: Sequence[Block], embedder: Embedder) -> dict[Block, list[Block]]:
    def asked(block: Block) -> list[str]:
        return [block.one("T"), *block.lines("P1", "P2", "P3")]

    return _neighbours(blocks, embedder, asked, SAME_QUESTION, lambda block: "")


def other_fields(blocks: Sequence[Block], embedder: Embedder) -> dict[Block, list[Block]]:
    def asked(block: Block) -> list[str]:
        name, _, description = block.field
        return [f"{name}: {description or block.one('R')}"]

    found = _neighbours(blocks, embedder, asked, SAME_FIELD, lambda block: block.field[1])
    return {
        block: [
            o for o in others if block.field[1] not in ONE_MEANING or o.subject == block.subject
        ]
        for block, others in found.items()
    }


def _neighbours(
    blocks: Sequence[Block],
    embedder: Embedder,
    asked: Callable[[Block], list[str]],
    same: tuple[float, float],
    sort: Callable[[Block], str],
) -> dict[Block, list[Block]]:
    """The nearest, as many again from further off, and those of the same plan."""
    texts = [asked(block) for block in blocks]
    vectors = embedder.embed([text for each in texts for text in each])
    starts = np.cumsum([0, *map(len, texts)])[:-1]
    closeness = np.maximum.reduceat(
        np.maximum.reduceat(vectors @ vectors.T, starts), starts, axis=1
    )
    found = {}
    for block, row in zip(blocks, closeness, strict=True):
        others = [
            blocks[at]
            for at in row.argsort()[::-1]
            if row[at] < same[blocks[at].subject != block.subject]
            and sort(blocks[at]) == sort(block)
        ]
        others = [other for other in others if other.language == block.language] or others
        chosen = others[:NEAREST] + others[NEAREST :: len(others) // NEAREST + 1]
        same_plan = [other for other in others if other.subject == block.subject]
        found[block] = list(dict.fromkeys([*chosen, *same_plan]))
    return found
