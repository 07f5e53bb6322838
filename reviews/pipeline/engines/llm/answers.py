"""Gets an answer to each question: from the store if it was ever given, or else from the model.

Answers are stored one by one, so an edited requirement or a failed call costs only itself.
"""

import hashlib
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reviews.pipeline.engines.base import Memo
from reviews.pipeline.engines.llm.budget import Budget
from reviews.pipeline.engines.llm.calls import Caller
from reviews.pipeline.engines.llm.excerpts import Excerpt
from reviews.pipeline.engines.llm.failures import CallFailed, ReplyTooLong
from reviews.pipeline.engines.llm.ledger import Ledger
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.llm.prompts import (
    PROMPT_VERSION,
    Question,
    Task,
    instructions,
)
from reviews.pipeline.engines.llm.replies import Answer, ProposedDescription


@dataclass
class Answers:
    """By requirement id: an answer for each excerpt of the document, or why one is lacking."""

    given: dict[str, list[Answer]] = field(default_factory=lambda: defaultdict(list))
    unchecked: dict[str, str] = field(default_factory=dict)
    document: ProposedDescription | None = None  # What the model took its first excerpt for.


class _Subject(NamedTuple):
    """All of a prompt but its questions."""

    task: Task
    excerpt: Excerpt
    background: str


class Asker:
    def __init__(self, options: ModelOptions, memo: Memo, ledger: Ledger) -> None:
        self._model = options.model
        self._budget = Budget(options.context)
        self._memo = memo
        self._caller = Caller(options, ledger)

    def ask(
        self,
        task: Task,
        parts: Sequence[Excerpt],
        questions: Sequence[Question],
        background: str = "",
    ) -> Answers:
        answers = Answers()
        for excerpt in parts:
            subject = _Subject(task, excerpt, background)
            unanswered = []
            for question in questions:
                if stored := self._memo.get(self._key(subject, question.text)):
                    answers.given[question.requirement_id].append(
                        Answer.model_validate_json(stored)
                    )
                else:
                    unanswered.append(question)
            # One after another, since a prefix is cached only once its first call is answered.
            for batch in self._budget.batches(task, unanswered):
                self._call(subject, batch, answers, may_halve=True)
        if parts and (stored := self._memo.get(self._key(_Subject(task, parts[0], background)))):
            answers.document = ProposedDescription.model_validate_json(stored)
        return answers

    def _call(
        self,
        subject: _Subject,
        batch: Sequence[Question],
        answers: Answers,
        *,
        may_halve: bool = False,
    ) -> None:
        task, excerpt, background = subject
        try:
            reply = self._caller.call(task, excerpt, instructions(task, batch, background))
        except CallFailed as failure:
            if isinstance(failure, ReplyTooLong) and may_halve and len(batch) > 1:
                middle = math.ceil(len(batch) / 2)
                self._call(subject, batch[:middle], answers)
                self._call(subject, batch[middle:], answers)
            else:
                answers.unchecked |= {question.requirement_id: str(failure) for question in batch}
            return
        if task is Task.MAP:
            self._memo.put(self._key(subject), reply.document.model_dump_json().encode())
        for question in batch:
            asked = question.requirement_id
            match [answer for answer in reply.answers if answer.requirement_id == asked]:
                case [answer]:
                    self._memo.put(
                        self._key(subject, question.text), answer.model_dump_json().encode()
                    )
                    answers.given[asked].append(answer)
                case []:
                    answers.unchecked[asked] = "The model's reply left this requirement out."
                case _:
                    answers.unchecked[asked] = "The model's reply answered this requirement twice."

    def _key(self, subject: _Subject, question: str = "") -> str:
        task, excerpt, background = subject
        inputs = (self._model, PROMPT_VERSION, task.value, excerpt.digest, background, question)
        return hashlib.sha256(repr(inputs).encode()).hexdigest()
