"""Which way a sentence leans, by weights that were fitted to the examples beside this file.

Word lists know only the wordings that someone thought of. This knows their neighbours too, but
less surely, so it is used with a second sign or to send an answer to a person.
"""

import re
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviews.pipeline.engines.local.embeddings import Embedder, Vector
from reviews.pipeline.engines.local.meaning import Meaning
from reviews.pipeline.engines.local.wording import NEGATION
from reviews.pipeline.engines.local.words import stems

WEIGHTS = Path(__file__).with_name("leaning.npz")
WITNESS = "The fields were sampled."  # Its vector tells whether a model is the one fitted to.
SAME_MODEL = 0.95
STEPS = 250  # Vectors are kept as whole numbers, in steps of one part in so many.
NARROWNESS = 2  # How fast an example's pull fades with distance.
OTHER_SENSE = 0.5  # What is left of it when only one of the two is a denial.


class Leaning(NamedTuple):
    """Shares that add up to 1, though one can stray a little beyond 0 or 1."""

    sound: float
    adverse: float
    empty: float  # It promises, evades or says nothing.


class Weights(NamedTuple):
    vectors: Vector  # Of the examples, of which the witness is the first.
    denials: NDArray[np.bool_]
    by_example: Vector
    by_term: dict[str, list[float]]


def leaning(meaning: Meaning, text: str) -> Leaning | None:
    """None without the embedding model that the weights were fitted to."""
    embedder = meaning.embedder
    return _leaning(embedder, text) if embedder and _fits(embedder) else None


@lru_cache(5_000)
def by_terms(text: str) -> Leaning:
    """The part that needs no model. It picks out what is worth embedding in a long text."""
    found, known = terms(text), _weights().by_term
    rows = [known[term] for term in found if term in known]
    return Leaning(*(sum(row[at] for row in rows) / (len(found) + 1) ** 0.5 for at in range(3)))


def likeness(text: str, vector: Vector, vectors: Vector, denials: NDArray[np.bool_]) -> Vector:
    """How like each example a text is. An embedding hardly hears a "not", so that counts apart."""
    same_sense = denials == bool(NEGATION.search(text))
    return np.exp(NARROWNESS * (vectors @ vector - 1)) * np.where(same_sense, 1, OTHER_SENSE) + 1


def terms(text: str) -> list[str]:
    """Words and pairs of words, with the small ones that carry tense and doubt."""
    words = [(stems(word) or [word])[0] for word in re.findall(r"[a-z]+", text.casefold())]
    return sorted({*words, *map(" ".join, pairwise(words))})


@lru_cache(5_000)
def _leaning(embedder: Embedder, text: str) -> Leaning:
    weights = _weights()
    alike = likeness(text, embedder.embed(text), weights.vectors, weights.denials)
    return Leaning(*(alike @ weights.by_example + by_terms(text)).tolist())


@cache
def _fits(embedder: Embedder) -> bool:
    vector, witness = embedder.embed(WITNESS), _weights().vectors[0]
    return vector.shape == witness.shape and bool(vector @ witness >= SAME_MODEL)


@cache
def _weights() -> Weights:
    with np.load(WEIGHTS) as kept:
        by_term = dict(zip(kept["terms"].tolist(), kept["by_term"].tolist(), strict=True))
        vectors = (kept["vectors"] / STEPS).astype(np.float32)
        return Weights(vectors, kept["denials"], kept["by_example"], by_term)
