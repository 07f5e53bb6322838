"""What stands in where a model did not load. It compares spellings, and passes no answer."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from checklists.languages import fold
from reviews.pipeline.models.interfaces import (
    AnswerQuestion,
    Array,
    Judgement,
    Tag,
    ValueQuestion,
    Verdicts,
)

DIMENSIONS = 1024
PLACES = 3  # Of each stem in a vector. With one, two stems that share it would mean the same.
STEM = 5  # Letters. Inflections in our languages seldom begin sooner.
UNDECIDED = Verdicts(0.25, 0.25, 0.25, 0.25)
LABELLED, NEARBY, ELSEWHERE = Tag(0.9, 0), Tag(0.6, 0), Tag(0, 0)
LABEL_GAP = 2  # Words that may follow the field's name in its label, such as a unit.


@lru_cache(20_000)
def stems(text: str) -> frozenset[str]:
    """Words of three letters or fewer are mostly grammar, unless they are in capitals."""
    words = re.findall(r"[^\W\d_]{4,}|\b[A-Z]{3}\b", text)
    return frozenset(fold(word).removesuffix("s")[:STEM] for word in words)


def _places(stem: str) -> list[int]:
    hashed = zlib.crc32(stem.encode())
    return [hashed // DIMENSIONS**at % DIMENSIONS for at in range(PLACES)]


class SpellingEmbedder:
    def embed(self, texts: Sequence[str]) -> Array:
        vectors = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[place for stem in stems(text) for place in _places(stem)]] = 1
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)


class LabelJudge:
    """Takes a form's entry, such as "Fence height: 2 m", or a figure beside the field's name."""

    def judge(self, question: AnswerQuestion) -> Judgement:
        return Judgement(
            UNDECIDED, [UNDECIDED] * len(question.statements), [UNDECIDED] * len(question.sentences)
        )

    def tag(self, question: ValueQuestion) -> list[list[Tag]]:
        return [_tags(question, sentence) for sentence in question.sentences]


def _tags(question: ValueQuestion, sentence: str) -> list[Tag]:
    name, words = _roots(question.name), sentence.split()
    label, *entry = re.split(r"(?<=[:|]) ", sentence, maxsplit=1)
    if entry and name and name <= _roots(label) and len(_roots(label) - name) <= LABEL_GAP:
        return [ELSEWHERE] * len(label.split()) + [LABELLED] * len(entry[0].split())
    is_named = len(name & _roots(f"{question.heading} {sentence}")) > len(name) / 2
    # Figures, and names: a capital that does not open the sentence.
    return [
        NEARBY if is_named and (re.search(r"\d", word) or (at and word[0].isupper())) else ELSEWHERE
        for at, word in enumerate(words)
    ]


def _roots(text: str) -> set[str]:
    return {stem[: STEM - 1] for stem in stems(text)}
