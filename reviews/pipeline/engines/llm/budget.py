"""How a model's context window is shared between a document, the questions and the reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from reviews.pipeline.engines.llm.cost import guess_tokens
from reviews.pipeline.engines.llm.options import reply_tokens
from reviews.pipeline.engines.llm.prompts import BY_TYPE, SYSTEM, TASKS, Question, Task
from reviews.pipeline.engines.registry import PROVIDERS

EXCERPT_TOKENS = 80_000  # A model reads a longer one less closely.
QUESTIONS_SHARE_OF_CONTEXT = 0.125
# As many as leave the reply well inside its length limit. A mapping's answers are short.
QUESTIONS_PER_CALL = {Task.MAP: 60, Task.EXTRACT: 12}
# Guesses for each requirement, the model's thinking included.
ANSWER_TOKENS = {Task.MAP: 120, Task.EXTRACT: 500}
PROMPT_TOKENS = guess_tokens(SYSTEM + TASKS[Task.EXTRACT] + "".join(BY_TYPE.values()))

Item = TypeVar("Item")


@dataclass(frozen=True)
class Budget:
    context: int = PROVIDERS[0].context

    @property
    def question_tokens(self) -> int:
        return int(self.context * QUESTIONS_SHARE_OF_CONTEXT)

    @property
    def excerpt_tokens(self) -> int:
        taken = PROMPT_TOKENS + self.question_tokens + reply_tokens(self.context)
        return min(EXCERPT_TOKENS, self.context - taken)

    def answers_per_call(self, task: Task) -> int:
        return min(QUESTIONS_PER_CALL[task], reply_tokens(self.context) // ANSWER_TOKENS[task])

    def batches(self, task: Task, questions: Sequence[Question]) -> list[list[Question]]:
        count = self.answers_per_call(task)
        return packed(questions, lambda each: guess_tokens(each.text), self.question_tokens, count)


def batches(task: Task, questions: Sequence[Question]) -> list[list[Question]]:
    """For a model with a large context window."""
    return Budget().batches(task, questions)


def packed(
    items: Sequence[Item], tokens_of: Callable[[Item], int], tokens: int, count: int
) -> list[list[Item]]:
    """In order, in groups within both limits. An item that is too large goes alone."""
    groups: list[list[Item]] = []
    room = 0
    for item in items:
        if not groups or tokens_of(item) > room or len(groups[-1]) >= count:
            groups.append([])
            room = tokens
        groups[-1].append(item)
        room -= tokens_of(item)
    return groups
