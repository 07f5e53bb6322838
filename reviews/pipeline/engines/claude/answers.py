"""Gets an answer to each question: from the store if it was ever given, or else from the model.

Answers are stored one by one, so an edited requirement or a failed call costs only itself.
"""

import hashlib
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from reviews.pipeline.engines.base import Memo
from reviews.pipeline.engines.claude.calls import Caller
from reviews.pipeline.engines.claude.failures import CallFailed, ReplyTooLong
from reviews.pipeline.engines.claude.ledger import Ledger
from reviews.pipeline.engines.claude.options import ClaudeOptions
from reviews.pipeline.engines.claude.parts import Part
from reviews.pipeline.engines.claude.prompts import (
    PROMPT_VERSION,
    Question,
    Task,
    batches,
    instructions,
)
from reviews.pipeline.engines.claude.replies import Answer


@dataclass
class Answers:
    """By requirement id: an answer for each part of the document, or why one is lacking."""

    given: dict[str, list[Answer]] = field(default_factory=lambda: defaultdict(list))
    unchecked: dict[str, str] = field(default_factory=dict)


class Asker:
    def __init__(self, options: ClaudeOptions, memo: Memo, ledger: Ledger) -> None:
        self._model = options.model
        self._memo = memo
        self._caller = Caller(options, ledger)

    def ask(self, task: Task, parts: Sequence[Part], questions: Sequence[Question]) -> Answers:
        answers = Answers()
        for part in parts:
            unanswered = []
            for question in questions:
                if stored := self._memo.get(self._key(task, part, question)):
                    answers.given[question.requirement_id].append(
                        Answer.model_validate_json(stored)
                    )
                else:
                    unanswered.append(question)
            # One after another, since a prefix is cached only once its first call is answered.
            for batch in batches(task, unanswered):
                self._call(task, part, batch, answers, may_halve=True)
        return answers

    def _call(
        self,
        task: Task,
        part: Part,
        batch: Sequence[Question],
        answers: Answers,
        *,
        may_halve: bool = False,
    ) -> None:
        try:
            reply = self._caller.call(task, part, instructions(task, batch))
        except CallFailed as failure:
            if isinstance(failure, ReplyTooLong) and may_halve and len(batch) > 1:
                middle = math.ceil(len(batch) / 2)
                self._call(task, part, batch[:middle], answers)
                self._call(task, part, batch[middle:], answers)
            else:
                answers.unchecked |= {question.requirement_id: str(failure) for question in batch}
            return
        for question in batch:
            asked = question.requirement_id
            match [answer for answer in reply.answers if answer.requirement_id == asked]:
                case [answer]:
                    self._memo.put(
                        self._key(task, part, question), answer.model_dump_json().encode()
                    )
                    answers.given[asked].append(answer)
                case []:
                    answers.unchecked[asked] = "Claude's reply left this requirement out."
                case _:
                    answers.unchecked[asked] = "Claude's reply answered this requirement twice."

    def _key(self, task: Task, part: Part, question: Question) -> str:
        inputs = ("claude", self._model, PROMPT_VERSION, task.value, part.digest, question.text)
        return hashlib.sha256(repr(inputs).encode()).hexdigest()
