"""An endless stream of encoded examples, drawn from the blocks and the whole plans."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor

from reviews.pipeline.models import judge_format
from reviews.pipeline.models.judge_format import PairEncoder
from reviews.pipeline.models.loading import load_models
from training.blocks import Block, read_blocks
from training.composing import Composer
from training.example import UNLABELLED, Example
from training.neighbours import other_fields, other_questions
from training.plan_answers import PlanAnswers
from training.plan_values import PlanValues
from training.plans import read_plans

# How often each source is drawn on: answers and values of whole plans, then of blocks.
SHARES = 63, 29, 4, 4
FAVOUR = 4  # How many times as often a favoured plan is drawn.
FEW_PLANS = 10  # A checklist with no more counts double, or the bundled one would crowd it out.
# Plainly worded answers are few among the blocks, and common in real plans.
# The keys are writers, whose mark begins a file's name.
REPEATS = {"plain": 4, "f": 2, "g": 2, "h": 3, "i": 3, "j": 2, "k": 4, "l": 4, "m": 4, "n": 4}
GROUPS = (judge_format.QUESTION_VERDICT, judge_format.PASSAGE_VERDICT, judge_format.VALUE_TAG)

Item = TypeVar("Item")


class Row(NamedTuple):
    ids: Tensor
    labels: Tensor  # For each of the three groups of scores, and each token.


def rows(encoder: PairEncoder, seed: int, *, held_out: bool, favoured: str = "") -> Iterator[Row]:
    """Plans whose names match the pattern `favoured` are drawn more often."""
    chance = random.Random(seed)
    sources = _sources(chance, seed, favoured, held_out=held_out)
    while True:
        [source] = chance.choices(sources, SHARES)
        yield _row(encoder, next(source))


def _sources(
    chance: random.Random, seed: int, favoured: str, *, held_out: bool
) -> list[Iterator[Example]]:
    models = load_models(entailment="")
    embedder = models.embedder
    answers, values = (
        [block for block in read_blocks(folder) if block.held_out == held_out]
        for folder in ("answers", "values")
    )
    of_blocks = Composer(other_questions(answers, embedder) | other_fields(values, embedder), seed)
    plans = [plan for plan in read_plans() if plan.held_out == held_out]
    plan_answers, plan_values = PlanAnswers(plans, models, seed), PlanValues(models, seed)
    uses = Counter(requirement for plan in plans for requirement in plan.requirements)
    asked = [
        (plan, requirement)
        for plan in plans
        for requirement in plan.requirements * (1 + (uses[plan.requirements[0]] <= FEW_PLANS))
        for _ in range(FAVOUR if favoured and re.search(favoured, plan.name) else 1)
    ]
    # A requirement of several parts has more ways to fail, and one of figures has only defeats.
    worded = [
        (plan, each)
        for plan, each in asked
        for _ in range(2 + len(each.parts) if each.parts or each.meets else bool(each.defeats))
    ]
    fields = [(plan, each, field) for plan, each in asked for field in each.fields]
    return [
        (plan_answers.answer(*each) for each in _endless(worded, chance)),
        (plan_values.value(*each) for each in _endless(fields, chance)),
        map(of_blocks.answer, _endless(_repeated(answers), chance)),
        map(of_blocks.value, _endless(_repeated(values), chance)),
    ]


def _repeated(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks for _ in range(REPEATS.get(block.file.split("-")[0], 1))]


def _endless(items: Sequence[Item], chance: random.Random) -> Iterator[Item]:
    while True:
        yield from chance.sample(items, len(items))


def _row(encoder: PairEncoder, example: Example) -> Row:
    ids, passage, question = encoder.encode(example.passage, example.question)
    labels = torch.full((len(GROUPS), len(ids)), UNLABELLED)
    labels[0, 0] = example.verdict
    by_word = (example.question_verdicts, example.passage_verdicts, example.tags)
    for group, places in enumerate((question, passage, passage)):
        for place, label in zip(places, by_word[group], strict=False):
            labels[group, place] = label
    return Row(torch.tensor(ids), labels)
