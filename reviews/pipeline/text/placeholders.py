"""Tells words that stand in for an answer from a short answer, by meaning and in any language."""

import re

from reviews.pipeline.models.loading import Models

LONGEST = 4  # Words. Anything longer is a sentence, and is left to the judge.
CLOSE = 0.7
_TO_COME = ("to be provided", "to be confirmed", "to be completed later", "pending", "insert text")
_ABBREVIATED = ("tbd", "tbc")
_ANSWERS = ("none", "not applicable", "yes", "done", "it is attached", "confirmed", "provided")


def is_placeholder(text: str, models: Models) -> bool:
    if len(text.split()) > LONGEST or re.search(r"\d", text):
        return False
    words = [text.casefold().strip(".[]<>() ")]
    [to_come] = models.closeness(words, (*_TO_COME, *_ABBREVIATED))
    return bool(to_come >= CLOSE and to_come > models.closeness(words, _ANSWERS)[0])
