"""How close two texts are, and what one implies: by models where they load, else by words."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np

from reviews.pipeline.engines.base import Memo
from reviews.pipeline.engines.local.embeddings import Embedder, Vector
from reviews.pipeline.engines.local.entailment import EntailmentModel, Inference
from reviews.pipeline.engines.local.wording import NEGATION
from reviews.pipeline.engines.local.words import overlap, shares

logger = logging.getLogger(__name__)
Model = TypeVar("Model")
FEWEST_KEPT = 16  # Fewer texts are embedded again faster than they are stored and fetched.
SAME_WORDS = 0.8  # The share of a statement's words that a text must have to repeat it.
_loading = threading.Lock()


@dataclass(frozen=True)
class Models:
    name: str
    embedder: Embedder | None
    entailment: EntailmentModel | None
    notes: list[str]


def load_models(embedding: str, entailment: str) -> Models:
    """Loaded once in a process. An empty name leaves that model out."""
    with _loading:
        return _load_models(embedding, entailment)


@cache
def _load_models(embedding: str, entailment: str) -> Models:
    embedder, cause = _attempt(Embedder, embedding)
    if embedder is None:
        note = f"Passages were ranked and judged by their words alone, as {cause}."
        return Models("words", None, None, [note])
    model, cause = _attempt(EntailmentModel, entailment)
    if model is None:
        return Models(embedding, embedder, None, [f"Answers were judged by wording, as {cause}."])
    return Models(f"{embedding}+{entailment}", embedder, model, [])


def _attempt(load: Callable[[str], Model], name: str) -> tuple[Model | None, str]:
    if not name:
        return None, "no model is set"
    try:
        return load(name), ""
    except Exception as error:  # A damaged file fails inside whichever library opens it.
        logger.warning("The model %s did not load: %s", name, error)
        return None, f"the model {name} did not load ({error})"


class Meaning:
    """Compares texts for the work on one document."""

    def __init__(self, models: Models, memo: Memo) -> None:
        self._models = models
        self._memo = memo
        self._vectors: dict[str, Vector] = {}

    @property
    def embedder(self) -> Embedder | None:
        return self._models.embedder

    @property
    def can_infer(self) -> bool:
        return self._models.entailment is not None

    def learn(self, texts: Iterable[str]) -> None:
        """Embed these texts together, so that they are kept in the memo as one entry."""
        embedder = self._models.embedder
        new = sorted({text for text in texts if text not in self._vectors})
        if embedder is None or not new:
            return
        key = "embeddings:" + hashlib.sha256(repr((self._models.name, new)).encode()).hexdigest()
        if len(new) >= FEWEST_KEPT and (kept := self._memo.get(key)):
            vectors = np.frombuffer(kept, dtype=np.float32).reshape(len(new), -1)
        else:
            vectors = np.stack([embedder.embed(text) for text in new])
            if len(new) >= FEWEST_KEPT:
                self._memo.put(key, vectors.tobytes())
        self._vectors.update(zip(new, vectors, strict=True))

    def closeness(self, text: str, query: str) -> float:
        if self._models.embedder is None:
            return overlap(text, query)
        if text not in self._vectors or query not in self._vectors:
            self.learn((text, query))
        return max(0.0, float(self._vectors[text] @ self._vectors[query]))

    def nearest(self, text: str, queries: Sequence[str]) -> list[tuple[float, str]]:
        return sorted(((self.closeness(text, query), query) for query in queries), reverse=True)

    def best(self, text: str, queries: Sequence[str]) -> float:
        return max((self.closeness(text, query) for query in queries), default=0.0)

    def infer(self, text: str, statement: str) -> Inference:
        """Without the model, a text implies what it repeats and denies what it negates."""
        if self._models.entailment:
            return self._models.entailment.infer(text, statement)
        repeats = shares(text, statement)[0] >= SAME_WORDS
        same_sense = bool(NEGATION.search(text)) == bool(NEGATION.search(statement))
        return Inference(float(repeats and same_sense), float(repeats and not same_sense))
