"""One question and one passage, with a label for each word."""

import re
from dataclasses import dataclass, field

SHOWN, CONTRADICTED, PUT_OFF, ABSENT = range(4)
OTHER, VALUE, RESERVED = range(3)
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


def tagged(text: str) -> list[tuple[str, int]]:
    """Each word, with the tag of any marked letters in it."""
    plain, tags = "", []
    for piece in _MARKED.split(text):
        tag = {"[[": VALUE, "{{": RESERVED}.get(piece[:2], OTHER)
        letters = piece[2:-2] if tag else piece
        plain += letters
        tags += [tag] * len(letters)
    return [(word[0], max(tags[word.start() : word.end()])) for word in re.finditer(r"\S+", plain)]
