"""One question and one passage, with a label for each word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from reviews.pipeline.models.judge_format import answer_question
from reviews.pipeline.values.quantities import may_hold_a_figure

SHOWN, CONTRADICTED, PUT_OFF, ABSENT = range(4)
OTHER, VALUE, RESERVED, OTHER_FIGURE = range(4)  # The last is scored as the first.
UNLABELLED = -100
_MARKED = re.compile(r"(\[\[.*?\]\]|\{\{.*?\}\})")


@dataclass
class Example:
    """Only an answer has a verdict, and only a value has tags."""

    question: list[str]
    passage: list[str] = field(default_factory=list)
    verdict: int = UNLABELLED
    question_verdicts: list[int] = field(default_factory=list)
    passage_verdicts: list[int] = field(default_factory=list)
    tags: list[int] = field(default_factory=list)


def asking(topic: str, asked: Sequence[tuple[str, int]], overall: int = UNLABELLED) -> Example:
    """With no passage yet. Each statement's words carry its verdict."""
    question = answer_question(topic, [text for text, _ in asked])
    labels = [verdict for text, verdict in asked for _ in text.split()]
    labels[:0] = [UNLABELLED] * (len(question) - len(labels))
    return Example(question, verdict=overall, question_verdicts=labels)


def tagged(text: str) -> list[tuple[str, int]]:
    """Each word, with the tag of any marked letters in it."""
    plain, tags = "", []
    for piece in _MARKED.split(text):
        tag = {"[[": VALUE, "{{": RESERVED}.get(piece[:2], OTHER)
        letters = piece[2:-2] if tag else piece
        plain += letters
        tags += [tag] * len(letters)
    words = [(w[0], max(tags[w.start() : w.end()])) for w in re.finditer(r"\S+", plain)]
    return [(word, tag or OTHER_FIGURE * _is_a_figure(word)) for word, tag in words]


@cache
def _is_a_figure(word: str) -> bool:
    return any(map(str.isdigit, word)) or may_hold_a_figure(word)
