"""The judge: a multilingual inference model, with adapters trained on our examples."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from reviews.pipeline.models import judge_format
from reviews.pipeline.models.distances import distance_rows
from reviews.pipeline.models.encoder import Encoder
from reviews.pipeline.models.hub import ModelUnavailable, hash_of, model_file
from reviews.pipeline.models.interfaces import (
    AnswerQuestion,
    Array,
    Judgement,
    Tag,
    ValueQuestion,
    Verdicts,
)

ADAPTERS = Path(__file__).with_name("judge.safetensors")
# The adapters fit one model's weights. These two figures tell it from the others of its family.
BASE_SHAPE = {"hidden_size": 768, "vocab_size": 251_000}
REMEMBERED_QUESTIONS = 2000
UNREAD = Verdicts(0, 0, 0, 1)  # Of words beyond the longest input.


class TrainedJudge:
    """Safe to share between threads."""

    def __init__(self, model: str, adapters: Path = ADAPTERS) -> None:
        self._adapters = adapters
        self.digest = f"{hash_of(model_file(model, ['model.safetensors']))}+{hash_of(adapters)}"
        self._encoder = Encoder(model, "deberta-v2", self._describe, self.digest)
        self._pairs = judge_format.PairEncoder(model_file(model, ["tokenizer.json"]))
        self._temperature = float(load_file(adapters)["temperature"][0])
        self.judge = lru_cache(REMEMBERED_QUESTIONS)(self._judge)
        self.tag = lru_cache(REMEMBERED_QUESTIONS)(self._tag)

    def _describe(self, weights: Any, config: dict[str, Any]) -> bytes:
        from reviews.pipeline.models.graphs import deberta  # Slow to import, and needed only once.

        if not BASE_SHAPE.items() <= config.items():
            raise ModelUnavailable("it is not the model that the judge was trained from")
        learned = {
            name: each.astype(np.float32) for name, each in load_file(self._adapters).items()
        }
        return deberta(weights, learned, config)

    def _judge(self, question: AnswerQuestion) -> Judgement:
        asked = judge_format.answer_question(question.topic, question.statements)
        scores, passage, statements = self._scores(question.heading, question.sentences, asked)
        of_question = scores[:, judge_format.QUESTION_VERDICT] / self._temperature
        of_passage = scores[:, judge_format.PASSAGE_VERDICT] / self._temperature
        return Judgement(
            _verdicts(of_question, [slice(0, 1)]),
            [_verdicts(of_question, words) for words in _last(statements, question.statements)],
            [_verdicts(of_passage, words) for words in _last(passage, question.sentences)],
        )

    def _tag(self, question: ValueQuestion) -> list[list[Tag]]:
        asked = judge_format.value_question(
            question.name, question.description, question.requirement
        )
        scores, passage, _ = self._scores(question.heading, question.sentences, asked)
        chances = _softmax(scores[:, judge_format.VALUE_TAG])
        return [
            [_tag(chances[word]) for word in words] for words in _last(passage, question.sentences)
        ]

    def _scores(
        self, heading: str, sentences: Sequence[str], asked: list[str]
    ) -> tuple[Array, list[slice], list[slice]]:
        words = [*judge_format.heading_words(heading), *" ".join(sentences).split()]
        ids, passage, question = self._pairs.encode(words, asked)
        falling, rising = distance_rows(len(ids))
        [scores] = self._encoder.run([ids], {"falling": falling, "rising": rising})
        return scores, passage, question


def _last(words: list[slice], texts: Sequence[str]) -> Iterator[list[slice]]:
    """The words of each text, where the texts together end the list."""
    lengths = [len(text.split()) for text in texts]
    start = len(words) - sum(lengths)
    for length in lengths:
        yield words[start : start + length]
        start += length


def _verdicts(scores: Array, words: Sequence[slice]) -> Verdicts:
    own = scores[words[0].start : words[-1].stop] if words else scores[:0]
    return Verdicts(*_softmax(own.mean(axis=0)).tolist()) if len(own) else UNREAD


def _tag(chances: Array) -> Tag:
    if not len(chances):
        return Tag(0, 0)
    _, plain, reserved = chances.mean(axis=0).tolist()
    return Tag(plain + reserved, reserved / max(plain + reserved, 1e-6))


def _softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
