"""Sentence embeddings: the mean of a BERT encoder's token states."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from cachetools import LRUCache
from tokenizers import Tokenizer, Truncation

from reviews.pipeline.models.encoder import Encoder, session_of
from reviews.pipeline.models.hub import hash_of, model_file
from reviews.pipeline.models.interfaces import Array
from reviews.pipeline.models.threads import side_by_side

LONGEST_TEXT = 80  # Tokens. The opening of a long sentence or row tells what it is about.
BATCH_TOKENS = 400  # A larger batch is no faster.
REMEMBERED_TEXTS = 40_000  # About 60 MB. Farms under one template share most of their sentences.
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
        self._remembered: LRUCache[str, Array] = LRUCache(REMEMBERED_TEXTS)
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Array:
        with self._lock:
            known = {text: self._remembered[text] for text in texts if text in self._remembered}
        tokens = {text: self._tokenizer.encode(text).ids for text in {*texts} - known.keys()}

        def vectors(batch: list[str]) -> dict[str, Array]:
            means = self._states([tokens[text] for text in batch]).mean(axis=1)
            return dict(zip(batch, (mean / np.linalg.norm(mean) for mean in means), strict=True))

        for found in side_by_side(vectors, list(_batches(tokens))):
            known |= found
            with self._lock:
                self._remembered.update(found)
        return np.stack([known[text] for text in texts])


def _batches(tokens: Mapping[str, Sequence[int]]) -> Iterator[list[str]]:
    """Each of one length, since padding would make a text's vector depend on its company."""
    by_length = sorted((len(ids), text) for text, ids in tokens.items())
    for length, group in groupby(by_length, key=lambda each: each[0]):
        texts, size = [text for _, text in group], max(BATCH_TOKENS // length, 1)
        yield from (texts[start : start + size] for start in range(0, len(texts), size))


def _network(model: str) -> Callable[[Sequence[Sequence[int]]], Array]:
    weights = model_file(model, WEIGHTS)
    if weights.suffix != ".onnx":
        encoder = Encoder(model, "bert", _describe)
        return lambda texts: encoder.run(
            texts, {"positions": np.arange(len(texts[0]), dtype=np.int64)}
        )
    session = session_of(weights)

    def states(ids: Sequence[int]) -> Array:
        row = np.array([ids], dtype=np.int64)
        feed = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        [[found], *_] = session.run(None, {i.name: feed[i.name] for i in session.get_inputs()})
        return found

    # One by one, since a graph that others quantised scales a whole batch together.
    return lambda texts: np.stack([states(ids) for ids in texts])


def _describe(weights: Any, config: Any) -> bytes:
    from reviews.pipeline.models.graphs import bert  # Slow to import, and needed only once.

    return bert(weights, config)
