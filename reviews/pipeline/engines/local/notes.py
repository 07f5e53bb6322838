"""What the judge makes of a window, as notes on its passages."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reviews.pipeline.evidence import Stance
from reviews.pipeline.models.interfaces import AnswerQuestion, Judgement
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.search import Hit, Search

LIKELY = 0.7  # The confidence of an objection that a person must confirm.


@dataclass
class Note:
    """What some words do for a requirement."""

    passage: Passage
    stance: Stance
    confidence: float
    reason: str
    primary: bool = False
    parts: list[str] = field(default_factory=list)
    declares: dict[str, str] = field(default_factory=dict)


def judge(search: Search, hit: Hit, statements: Sequence[str], topic: str = "") -> Judgement:
    sentences = tuple(f"{each.question} {each.text}".strip() for each in hit.window.passages)
    question = AnswerQuestion(hit.window.heading, sentences, topic, tuple(statements))
    return search.models.judge.judge(question)


def cited_passage(search: Search, hit: Hit, chances: Sequence[float], statement: str) -> Passage:
    """The one that the judge points to and that is closest to the statement."""
    texts = [passage.subject_text for passage in hit.window.passages]
    scores = search.models.relevance(texts, [statement]) + np.array(chances or 0)
    return hit.window.passages[int(scores.argmax())]
