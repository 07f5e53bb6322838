"""Sentence embeddings: the mean of a BERT encoder's token states."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from tokenizers import Tokenizer, Truncation

from reviews.pipeline.models.encoder import Encoder, session_of
from reviews.pipeline.models.hub import hash_of, model_file
from reviews.pipeline.models.interfaces import Array

LONGEST_TEXT = 80  # Tokens. The opening of a long sentence or row tells what it is about.
REMEMBERED_TEXTS = 20_000  # About 30 MB. Farms under one template share most of their sentences.
WEIGHTS = ["model.safetensors", "onnx/model_quantized.onnx", "onnx/model.onnx"]


class SentenceEmbedder:
    """Safe to share between threads."""

    def __init__(self, model: str) -> None:
        tokenizer = Tokenizer.from_file(str(model_file(model, ["tokenizer.json"])))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(LONGEST_TEXT)
        self._tokenizer = tokenizer.compile()
        self._states = _network(model)
        self.digest = hash_of(model_file(model, WEIGHTS))
        self.embed = lru_cache(REMEMBERED_TEXTS)(self._embed)

    def _embed(self, text: str) -> Array:
        mean = self._states(self._tokenizer.encode(text).ids).mean(axis=0)
        return (mean / np.linalg.norm(mean)).astype(np.float32)


def _network(model: str) -> Callable[[Sequence[int]], Array]:
    weights = model_file(model, WEIGHTS)
    if weights.suffix != ".onnx":
        encoder = Encoder(model, "bert", _describe)
        return lambda ids: encoder.run(ids, {"positions": np.arange(len(ids), dtype=np.int64)})
    session = session_of(weights)

    def states(ids: Sequence[int]) -> Array:
        row = np.array([ids], dtype=np.int64)
        feed = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        return session.run(None, {each.name: feed[each.name] for each in session.get_inputs()})[0][
            0
        ]

    return states


def _describe(weights: Any, config: Any) -> bytes:
    from reviews.pipeline.models.graphs import bert  # Slow to import, and needed only once.

    return bert(weights, config)
