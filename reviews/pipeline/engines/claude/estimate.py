"""What a run is likely to cost, before it is started."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from checklists.spec.checklist import ChecklistSpec
from reviews.pipeline.engines.claude import prompts
from reviews.pipeline.engines.claude.cost import Price, Usage, guess_tokens
from reviews.pipeline.engines.claude.prompts import PART_TOKENS, Task

# Guesses for each requirement, the model's thinking included.
ANSWER_TOKENS = {Task.MAP: 120, Task.EXTRACT: 500}


@dataclass(frozen=True)
class Estimate:
    calls: int
    usage: Usage
    cost: Decimal | None  # None where the model's price is unknown.


def estimate(
    document_tokens: Sequence[int], checklist: ChecklistSpec, price: Price | None
) -> Estimate:
    """Supposes that every document bears on every requirement, so it errs on the high side."""
    calls_per_part = asked = answered = 0
    for task in Task:
        questions = [prompts.question(task, each, checklist) for each in checklist.requirements]
        for batch in prompts.batches(task, questions):
            calls_per_part += 1
            asked += guess_tokens(prompts.instructions(task, batch))
            answered += ANSWER_TOKENS[task] * len(batch)
    parts = sum(math.ceil(tokens / PART_TOKENS) for tokens in document_tokens)
    prefixes = sum(document_tokens) + parts * guess_tokens(prompts.SYSTEM)
    usage = Usage(
        input_tokens=parts * asked,
        cache_write_tokens=prefixes,
        cache_read_tokens=prefixes * max(calls_per_part - 1, 0),
        output_tokens=parts * answered,
    )
    return Estimate(parts * calls_per_part, usage, price.of(usage) if price else None)
