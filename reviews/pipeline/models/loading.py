"""Loads the two models once in a process, and says what stands in for one that does not load."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from threadpoolctl import threadpool_limits

from reviews.pipeline.models.hub import EMBEDDING_MODEL, ENTAILMENT_MODEL
from reviews.pipeline.models.interfaces import Array, Embedder, Judge
from reviews.pipeline.models.relevance import UNCHANGED, Projections, projected, projections_for
from reviews.pipeline.models.spelling import LabelJudge, SpellingEmbedder

logger = logging.getLogger(__name__)
_loading = threading.Lock()


@dataclass(frozen=True, eq=False)
class Models:
    name: str
    embedder: Embedder
    judge: Judge
    notes: list[str]  # For the run's page.
    failed: bool = False  # A model is set and did not load, so results should not be kept.
    projections: Projections = UNCHANGED

    @property
    def run_notes(self) -> list[str]:
        used = [f"The local models were {self.name}."] if self.can_translate else []
        return [*self.notes, *used]

    @property
    def can_judge(self) -> bool:
        return not isinstance(self.judge, LabelJudge)

    @property
    def can_translate(self) -> bool:
        return not isinstance(self.embedder, SpellingEmbedder)

    def vectors(self, texts: Sequence[str]) -> Array:
        return self.embedder.embed(texts) if texts else self.embedder.embed(["."])[:0]

    def closeness(self, texts: Sequence[str], queries: Sequence[str]) -> Array:
        """For each text, how close it is to the nearest query: 1 for the same meaning."""
        return (self.vectors(texts) @ self.vectors(queries).T).max(axis=1, initial=0)

    def as_questions(self, texts: Sequence[str]) -> Array:
        return projected(self.vectors(texts), self.projections.question)

    def as_passages(self, texts: Sequence[str]) -> Array:
        return projected(self.vectors(texts), self.projections.passage)

    def relevance(self, texts: Sequence[str], questions: Sequence[str]) -> Array:
        """For each text, how far it bears on the nearest question, whatever words it uses."""
        return (self.as_passages(texts) @ self.as_questions(questions).T).max(axis=1, initial=0)


def load_models(embedding: str = EMBEDDING_MODEL, entailment: str = ENTAILMENT_MODEL) -> Models:
    """Each is a name on the hub, a folder, or "" for none."""
    with _loading:
        return _load_models(embedding, entailment)


@cache
def _load_models(embedding: str, entailment: str) -> Models:
    # NumPy's own threads would spin after each small product, on cores that the models need.
    threadpool_limits(1, "blas")
    embedder, no_embedder = _attempt("embedder", "SentenceEmbedder", embedding)
    judge, no_judge = _attempt("judge", "TrainedJudge", entailment)
    projections = projections_for(embedder.digest) if embedder else UNCHANGED
    adjusted = projections.digest and f"+{projections.digest}"
    names = (
        f"{embedding}@{embedder.digest}{adjusted}" if embedder else "words",
        f"{entailment}@{judge.digest}" if judge else "",
    )
    notes = (
        no_embedder and f"Passages were ranked by their words alone, as {no_embedder}.",
        no_judge and f"Answers were not judged, and go to a person, as {no_judge}.",
    )
    return Models(
        " and ".join(filter(None, names)),
        embedder or SpellingEmbedder(),
        judge or LabelJudge(),
        list(filter(None, notes)),
        failed=bool((embedding and no_embedder) or (entailment and no_judge)),
        projections=projections,
    )


def _attempt(module: str, loader: str, model: str) -> tuple[Any, str]:
    if not model:
        return None, "no model is set"
    try:
        # Imported here, since only a process that loads a model should pay for its libraries.
        return getattr(import_module(f"{__package__}.{module}"), loader)(model), ""
    except Exception as error:  # A damaged file fails inside whichever library opens it.
        logger.warning("The model %s did not load: %s", model, error)
        return None, f"the model {model} did not load ({error})"
