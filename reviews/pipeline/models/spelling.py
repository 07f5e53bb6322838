"""What stands in where a model did not load. It compares spellings, and passes no answer."""

import re
import zlib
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

DIMENSIONS = 512
STEM = 5  # Letters. Inflections in our languages seldom begin sooner.
UNDECIDED = Verdicts(0.25, 0.25, 0.25, 0.25)
LABELLED, NEARBY, ELSEWHERE = Tag(0.9, 0), Tag(0.45, 0), Tag(0, 0)
LABEL_GAP = 2  # Words that may follow the field's name in its label, such as a unit.


@lru_cache(20_000)
def stems(text: str) -> frozenset[str]:
    """Words of three letters or fewer are mostly grammar, unless they are in capitals."""
    words = re.findall(r"[^\W\d_]{4,}|\b[A-Z]{3}\b", text)
    return frozenset(fold(word).removesuffix("s")[:STEM] for word in words)


class SpellingEmbedder:
    def embed(self, text: str) -> Array:
        vector = np.zeros(DIMENSIONS, dtype=np.float32)
        vector[[zlib.crc32(stem.encode()) % DIMENSIONS for stem in stems(text)]] = 1
        return vector / max(float(np.linalg.norm(vector)), 1)


class LabelJudge:
    """Sure only of a form's entry, such as "Fence height: 2 m"."""

    def judge(self, question: AnswerQuestion) -> Judgement:
        return Judgement(
            UNDECIDED, [UNDECIDED] * len(question.statements), [UNDECIDED] * len(question.sentences)
        )

    def tag(self, question: ValueQuestion) -> list[list[Tag]]:
        name = stems(question.name)
        tagged = []
        for sentence in question.sentences:
            label, *entry = re.split(r"(?<=[:|]) ", sentence, maxsplit=1)
            if entry and name and name <= stems(label) and len(stems(label) - name) <= LABEL_GAP:
                tagged.append([ELSEWHERE] * len(label.split()) + [LABELLED] * len(entry[0].split()))
            else:
                near = name and name <= stems(f"{question.heading} {sentence}")
                tagged.append([NEARBY if near else ELSEWHERE] * len(sentence.split()))
        return tagged
