"""What the judge's network is given and gives back. Training and reviewing share this."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

# The network gives each token eleven scores, in three groups.
QUESTION_VERDICT = slice(0, 4)  # On the first token and the question's: see `VERDICTS`.
PASSAGE_VERDICT = slice(4, 8)  # On the passage's: what its sentence does for the question.
VALUE_TAG = slice(8, 11)  # On the passage's: see `VALUE_TAGS`.
OUTPUTS = 11
VERDICTS = ("shown", "contradicted", "put_off", "absent")
VALUE_TAGS = ("other", "value", "reserved")

LONGEST_INPUT = 384  # Tokens.
LONGEST_QUESTION = 128
LONGEST_WORD = 12  # Tokens. The rest of an address or a code tells the network nothing.


class Encoded(NamedTuple):
    ids: list[int]
    passage: list[slice]  # The tokens of each word. Empty for a word that did not fit.
    question: list[slice]


def answer_question(topic: str, statements: Sequence[str]) -> list[str]:
    """The words of the question. The statements' words come last, in order."""
    return " ".join([f"{topic}:" if topic else "", *statements]).split()


def value_question(name: str, description: str, requirement: str) -> list[str]:
    return f"Value of {name}{description and f' ({description})'}. {requirement}".split()


def heading_words(heading: str) -> list[str]:
    return f"{heading} #".split() if heading else []


class PairEncoder:
    """Encodes word by word, so that every score can be traced to a word on the page."""

    def __init__(self, tokenizer_file: Path) -> None:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._first, self._separator = self._tokenizer.encode("").ids
        self.tokens = lru_cache(100_000)(self._tokens)

    def encode(self, passage: Sequence[str], question: Sequence[str]) -> Encoded:
        asked = min(sum(len(self.tokens(word)) for word in question), LONGEST_QUESTION)
        ids = [self._first]
        of_passage = self._add(ids, passage, LONGEST_INPUT - asked - 2)
        return Encoded(ids, of_passage, self._add(ids, question, len(ids) + asked))

    def _add(self, ids: list[int], words: Sequence[str], limit: int) -> list[slice]:
        places = []
        for word in words:
            start = len(ids)
            ids += self.tokens(word)[: limit - start]
            places.append(slice(start, len(ids)))
        ids.append(self._separator)
        return places

    def _tokens(self, word: str) -> list[int]:
        # A document that prints "[SEP]" does not thereby end the passage.
        encoded = self._tokenizer.encode(word, add_special_tokens=False, encode_special_tokens=True)
        return list(encoded.ids[:LONGEST_WORD])
