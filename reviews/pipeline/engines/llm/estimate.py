"""What a run is likely to cost, before it is started."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from checklists.spec.checklist import ChecklistSpec
from reviews.pipeline.engines.llm import prompts
from reviews.pipeline.engines.llm.budget import ANSWER_TOKENS, Budget
from reviews.pipeline.engines.llm.cost import Price, Usage, guess_tokens
from reviews.pipeline.engines.llm.prompts import Task

COMPARED_TOKENS = 300  # A guess at the passages of one requirement, in the last call.


@dataclass(frozen=True)
class Estimate:
    calls: int
    usage: Usage
    cost: Decimal | None  # None where the model's price is unknown.


def estimate(
    document_tokens: Sequence[int],
    checklist: ChecklistSpec,
    price: Price | None,
    context: int = Budget.context,
) -> Estimate:
    """Supposes that every document bears on every requirement, so it errs on the high side."""
    budget = Budget(context)
    calls_per_excerpt = asked = answered = 0
    for task in Task:
        questions = [prompts.question(task, each, checklist) for each in checklist.requirements]
        for batch in budget.batches(task, questions):
            calls_per_excerpt += 1
            asked += guess_tokens(
                prompts.instructions(task, batch, prompts.background(task, checklist))
            )
            answered += ANSWER_TOKENS[task] * len(batch)
    excerpts = sum(math.ceil(tokens / budget.excerpt_tokens) for tokens in document_tokens)
    prefixes = sum(document_tokens) + excerpts * guess_tokens(prompts.SYSTEM)
    compared = len(checklist.requirements) if excerpts else 0
    last_calls = math.ceil(compared / budget.answers_per_call(Task.MAP))
    usage = Usage(
        input_tokens=excerpts * asked + compared * COMPARED_TOKENS,
        cache_write_tokens=prefixes,
        cache_read_tokens=prefixes * max(calls_per_excerpt - 1, 0),
        output_tokens=excerpts * answered + compared * ANSWER_TOKENS[Task.MAP],
    )
    return Estimate(
        excerpts * calls_per_excerpt + last_calls, usage, price.of(usage) if price else None
    )
