"""The embedder knows which texts say the same. This turns that into which text answers which."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from reviews.pipeline.models.hub import hash_of
from reviews.pipeline.models.interfaces import Array

PROJECTIONS = Path(__file__).with_name("relevance.safetensors")


class Projections(NamedTuple):
    """What is added to a question's vector and to a passage's. With None, nothing is."""

    question: Array | None = None
    passage: Array | None = None
    digest: str = ""


UNCHANGED = Projections()


@cache
def projections_for(embedder_digest: str) -> Projections:
    """They fit only the embedder that they were trained on."""
    learned = load_file(PROJECTIONS)
    names = [f"{embedder_digest}.{side}" for side in ("question", "passage")]
    if not learned.keys() >= {*names}:
        return UNCHANGED
    question, passage = (learned[name].astype(np.float32) for name in names)
    return Projections(question, passage, hash_of(PROJECTIONS))


def projected(vectors: Array, projection: Array | None) -> Array:
    if projection is None:
        return vectors
    moved = vectors + vectors @ projection
    return moved / np.linalg.norm(moved, axis=1, keepdims=True)
