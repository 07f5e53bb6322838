"""Ranking by words: stems, their overlap, and BM25."""

import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from Stemmer import Stemmer

# Words of grammar, and words that every section of every plan uses.
COMMON = frozenset(
    re.findall(
        r"\w+",
        """a about after all also an and any are as at be been being both but by can could did do
        does each for from had has have how if in including into is it its may must no not of on or
        our shall should so such than that the their them there these they this those to under was
        we were what when where whether which who whom will with within would project projects
        proponent description describe provide state indicate relevant applicable""",
    )
)
SATURATION, LENGTH_WEIGHT = 1.2, 0.75  # The usual k1 and b of BM25.

_stemmer = Stemmer("english")
_stemmer_lock = threading.Lock()


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    american = re.sub(r"gramme(s?)$", r"gram\1", word).replace("neighbour", "neighbor")
    with _stemmer_lock:
        return _stemmer.stemWord(american)


def stems(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]{2,}", text.casefold())
    return [_stem(word) for word in words if word not in COMMON]


@lru_cache(maxsize=5_000)
def _stem_set(text: str) -> frozenset[str]:
    return frozenset(stems(text))


def shares(text: str, query: str) -> tuple[float, float]:
    """How much of the query's words the text has, and how much of the text they make up."""
    own, asked = _stem_set(text), _stem_set(query)
    shared = len(own & asked)
    return (shared / len(asked), shared / len(own)) if shared else (0.0, 0.0)


def overlap(text: str, query: str) -> float:
    """From 0 to 1. It matters more that the query's words are there than that others are not."""
    found, filled = shares(text, query)
    return found**0.75 * filled**0.25


class WordIndex:
    def __init__(self, texts: Iterable[str]) -> None:
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._lengths: list[int] = []
        for index, text in enumerate(texts):
            terms = stems(text)
            self._lengths.append(len(terms))
            for term, count in Counter(terms).items():
                self._counts[term][index] = count

    def scores(self, queries: Sequence[str]) -> list[float]:
        """Each text's BM25 score, as a share of the best one."""
        total = len(self._lengths)
        average = max(sum(self._lengths), 1) / max(total, 1)
        scores = [0.0] * total
        for term in sorted({term for query in queries for term in stems(query)}):
            counts = self._counts.get(term, {})
            rarity = math.log(1 + (total - len(counts) + 0.5) / (len(counts) + 0.5))
            for index, count in counts.items():
                length = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * self._lengths[index] / average
                scores[index] += rarity * count / (count + SATURATION * length)
        best = max(scores, default=0.0) or 1.0
        return [score / best for score in scores]
