"""Fits the weights of `leaning` to the examples. Run this module after changing them."""

import hashlib
import json
from collections import Counter
from pathlib import Path

import numpy as np

from reviews.pipeline.engines.local.embeddings import Embedder
from reviews.pipeline.engines.local.engine import EMBEDDING_MODEL
from reviews.pipeline.engines.local.leaning import STEPS, WEIGHTS, WITNESS, Leaning, likeness, terms
from reviews.pipeline.engines.local.wording import NEGATION

EXAMPLES = Path(__file__).with_name("examples")
TERM_WEIGHT = 0.6  # Against the embedding's 1.
RIDGE = 0.3


def examples() -> list[tuple[str, int]]:
    """Each sentence, with the place of its kind in a `Leaning`."""
    return [
        (line, at)
        for at, kind in enumerate(Leaning._fields)
        for line in (EXAMPLES / f"{kind}.txt").read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("#")
    ]


def digest() -> str:
    return hashlib.sha256(json.dumps(examples()).encode()).hexdigest()


def fit(embedder: Embedder) -> None:
    """Kernel ridge regression, on likeness in meaning and on shared terms."""
    texts, kinds = zip((WITNESS, 0), *examples(), strict=True)
    found = [terms(text) for text in texts]
    counts = Counter(term for own in found for term in own)
    columns = {term: at for at, term in enumerate(sorted(t for t in counts if counts[t] > 1))}
    worded = np.zeros((len(texts), len(columns)))
    for row, own in zip(worded, found, strict=True):
        row[[columns[term] for term in own if term in columns]] = (len(own) + 1) ** -0.5
    vectors = np.stack([embedder.embed(text) for text in texts])
    denials = np.array([bool(NEGATION.search(text)) for text in texts])
    alike = np.stack([likeness(text, embedder.embed(text), vectors, denials) for text in texts])
    kernel = alike + TERM_WEIGHT * worded @ worded.T + RIDGE * np.eye(len(texts))
    by_example = np.linalg.solve(kernel, np.eye(len(Leaning._fields))[list(kinds)])
    np.savez_compressed(
        WEIGHTS,
        examples=digest(),
        vectors=(vectors * STEPS).round().astype(np.int8),
        denials=denials,
        by_example=by_example,
        terms=list(columns),
        by_term=TERM_WEIGHT * worded.T @ by_example,
    )


if __name__ == "__main__":
    fit(Embedder(EMBEDDING_MODEL))
