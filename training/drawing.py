"""The random choices that drawing an example from a whole plan takes."""

import random
from collections.abc import Sequence

import numpy as np

from reviews.pipeline.models.loading import Models

NEAREST = 3  # The mean rank, by closeness, of a line that is drawn as a wrong one.


class Drawing:
    def __init__(self, models: Models, seed: int) -> None:
        self._random, self._models = random.Random(seed), models

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _near(self, texts: Sequence[str], query: str) -> int:
        """The position of one of the texts that a review would find for the query."""
        score = self._random.choice([self._models.relevance, self._models.closeness])
        rank = int(self._random.expovariate(1 / NEAREST)) % len(texts)
        return int(np.argsort(-score(texts, [query]))[rank])
