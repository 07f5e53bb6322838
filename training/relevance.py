"""Trains the two projections that bring a question close to the sentences that bear on it."""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from reviews.pipeline.models.embedder import SentenceEmbedder
from reviews.pipeline.models.hub import EMBEDDING_MODEL
from reviews.pipeline.models.interfaces import Embedder
from reviews.pipeline.models.relevance import PROJECTIONS
from training.plans import Line, Plan, read_plans

EPOCHS, RATE = 6, 4e-4
MOST_PLANS = 16  # Of one checklist, in each epoch.
# A sentence is as likely to bear on a question as not at this closeness. It keeps the scale that
# the pipeline's thresholds were set for.
EVEN_ODDS, SHARPNESS = 0.33, 14
RESTRAINT = 0.003  # Against moving far from the embedder, which knows more subjects than we do.


class Task(NamedTuple):
    """One plan's lines, and all that its checklist asks."""

    checklist: str
    questions: Tensor
    lines: Tensor
    bears_on: Tensor  # For each question and line.


def task_of(plan: Plan, embedder: Embedder) -> Task:
    lines = [line for section in plan.sections for line in section.lines]
    asked = [(text, marks) for text, marks in _questions(plan, lines) if any(marks)]
    return Task(
        plan.name.partition("/")[0],
        torch.from_numpy(embedder.embed([text for text, _ in asked])),
        torch.from_numpy(embedder.embed([line.text for line in lines])),
        torch.tensor([marks for _, marks in asked]),
    )


def _questions(plan: Plan, lines: Sequence[Line]) -> Iterator[tuple[str, list[bool]]]:
    for each in plan.requirements:
        given = [[f"@{field.name}" in line.marked_text for line in lines] for field in each.fields]
        marked = [any(of is each for of, _ in line.marks) for line in lines]
        yield re.sub(r"[\[\]]", "", each.text), [*map(any, zip(marked, *given, strict=True))]
        for letter, part in each.parts.items():
            yield part, [(each, letter) in line.marks for line in lines]
        for field, marks in zip(each.fields, given, strict=True):
            yield from ((text, marks) for text in (field.name, field.description) if text)
    for defeat in sorted({line.defeat for line in lines} - {""}):
        against = {of for line in lines if line.defeat == defeat for of, _ in line.marks}
        yield defeat, [any(of in against for of, _ in line.marks) for line in lines]


def closeness(task: Task, question: Tensor, passage: Tensor) -> Tensor:
    asked = functional.normalize(task.questions + task.questions @ question)
    return asked @ functional.normalize(task.lines + task.lines @ passage).T


def loss_of(scores: Tensor, bears_on: Tensor) -> Tensor:
    """The right lines should come first, and a score should mean the same for every question."""

    def mean(losses: Tensor, among: Tensor) -> Tensor:
        return ((losses * among).sum(1) / among.sum(1)).mean()

    odds = SHARPNESS * (scores - EVEN_ODDS)
    rivals = odds.masked_fill(bears_on, -torch.inf).logsumexp(1, keepdim=True)
    ranking = mean(functional.softplus(rivals - odds), bears_on)
    scale = mean(functional.softplus(-odds), bears_on) + mean(functional.softplus(odds), ~bears_on)
    return ranking + scale


@torch.no_grad()
def measure(tasks: Sequence[Task], question: Tensor, passage: Tensor) -> str:
    scored = [(closeness(task, question, passage), task.bears_on) for task in tasks]
    first = torch.cat([right.gather(1, scores.argmax(1, keepdim=True)) for scores, right in scored])
    of_right = torch.cat([scores[right] for scores, right in scored])
    of_wrong = torch.cat([scores[~right] for scores, right in scored])
    return (
        f"a right line is first for {first.float().mean():.0%} of questions; "
        f"right lines score {of_right.mean():.2f}, and others {of_wrong.mean():.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.relevance", description=__doc__)
    parser.add_argument("--out", type=Path, default=PROJECTIONS)
    options = parser.parse_args()

    embedder, plans, chance = SentenceEmbedder(EMBEDDING_MODEL), read_plans(), random.Random(0)
    trained, unseen = (
        [task_of(plan, embedder) for plan in plans if plan.held_out == side]
        for side in (False, True)
    )
    uses, width = Counter(task.checklist for task in trained), trained[0].lines.shape[1]
    question, passage = (torch.zeros(width, width, requires_grad=True) for _ in range(2))
    print(f"Before: {measure(unseen, question, passage)}")
    optimiser = torch.optim.Adam([question, passage], RATE)
    for epoch in range(EPOCHS):
        optimiser.param_groups[0]["lr"] = RATE * (1 - epoch / EPOCHS)
        for task in chance.sample(trained, len(trained)):
            if chance.random() < MOST_PLANS / uses[task.checklist]:
                loss = loss_of(closeness(task, question, passage), task.bears_on)
                optimiser.zero_grad()
                (loss + RESTRAINT * (question.square().sum() + passage.square().sum())).backward()
                optimiser.step()
    print(f"After: {measure(unseen, question, passage)}")
    learned = {"question": question, "passage": passage}
    save_file(
        {f"{embedder.digest}.{s}": w.detach().half() for s, w in learned.items()}, options.out
    )


if __name__ == "__main__":
    main()
