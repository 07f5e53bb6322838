"""Whether one sentence implies or denies another, by a DeBERTa-v3 inference model.

Embeddings cannot tell "was consulted" from "was never consulted"; this can. The network is
run in numpy from its published weights, which spares every installation a deep-learning library.
"""

import json
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviews.pipeline.models.hub import ModelUnavailable, model_file

Array = NDArray[np.float32]
# Tokens in a pair. Up to 128, the model's relative positions are plain distances.
LONGEST_PAIR = 112
REMEMBERED_PAIRS = 20_000


class Inference(NamedTuple):
    """The chances that a statement is true, and that it is false, if some text is true."""

    implies: float
    denies: float


class EntailmentModel:
    """Safe to share between threads."""

    def __init__(self, model: str) -> None:
        from threadpoolctl import threadpool_limits
        from tokenizers import Tokenizer, Truncation

        # Documents already run side by side; more threads would only wait for each other.
        threadpool_limits(1, "blas")
        config = json.loads(model_file(model, ["config.json"]).read_text(encoding="utf-8"))
        if config.get("model_type") != "deberta-v2" or not config.get("share_att_key"):
            raise ModelUnavailable("it is not a DeBERTa-v3 model")
        tokenizer = Tokenizer.from_file(str(model_file(model, ["tokenizer.json"])))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(LONGEST_PAIR)
        self._tokenizer = tokenizer.compile()
        self._weights = _map_weights(model_file(model, ["model.safetensors"]))
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        labels = {name.lower(): index for name, index in config["label2id"].items()}
        self._labels = [labels["entailment"], labels["contradiction"]]
        self._layers = [f"encoder.layer.{n}." for n in range(config["num_hidden_layers"])]
        table = self._weights["encoder.rel_embeddings.weight"]
        near = table[len(table) // 2 - LONGEST_PAIR : len(table) // 2 + LONGEST_PAIR]
        distances = self._norm(near, "encoder.LayerNorm")
        self._distances = {
            (layer, part): self._project(distances, layer, part)
            for layer in self._layers
            for part in ("query", "key")
        }
        self.infer = lru_cache(REMEMBERED_PAIRS)(self._infer)

    def _infer(self, text: str, statement: str) -> Inference:
        ids = self._tokenizer.encode((text, statement)).ids
        state = self._weights["embeddings.word_embeddings.weight"][ids]
        state = self._norm(state, "embeddings.LayerNorm")
        for layer in self._layers:
            state += self._linear(self._attend(state, layer), layer + "attention.output.dense")
            if layer == self._layers[-1]:
                state = state[:1]  # The verdict is read from the first token alone.
            state = self._norm(state, layer + "attention.output.LayerNorm")
            wide = _gelu(self._linear(state, layer + "intermediate.dense"))
            state += self._linear(wide, layer + "output.dense")
            state = self._norm(state, layer + "output.LayerNorm")
        pooled = _gelu(self._linear(state[0], "pooler.dense"))
        return Inference(*_softmax(self._linear(pooled, "classifier"))[self._labels].tolist())

    def _attend(self, state: Array, layer: str) -> Array:
        """Attention of content to content, content to distance, and distance to content."""
        query, key, value = (self._project(state, layer, p) for p in ("query", "key", "value"))
        length = len(state)
        near = slice(LONGEST_PAIR - length, LONGEST_PAIR + length)
        rows, columns = np.indices((length, length))
        distance = rows - columns + length
        scores = query @ key.mT
        scores += (query @ self._distances[layer, "key"][:, near].mT)[:, rows, distance]
        scores += (key @ self._distances[layer, "query"][:, near].mT)[:, columns, distance]
        scores *= (3 * query.shape[-1]) ** -0.5
        return (_softmax(scores) @ value).swapaxes(0, 1).reshape(state.shape)

    def _project(self, state: Array, layer: str, part: str) -> Array:
        projected = self._linear(state, f"{layer}attention.self.{part}_proj")
        return projected.reshape(len(state), self._heads, -1).swapaxes(0, 1)

    def _linear(self, state: Array, name: str) -> Array:
        return state @ self._weights[name + ".weight"].T + self._weights[name + ".bias"]

    def _norm(self, state: Array, name: str) -> Array:
        centred = state - state.mean(axis=-1, keepdims=True)
        centred /= np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._epsilon)
        return centred * self._weights[name + ".weight"] + self._weights[name + ".bias"]


def _gelu(x: Array) -> Array:
    return 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))


def _softmax(x: Array) -> Array:
    raised = np.exp(x - x.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def _map_weights(path: Path) -> dict[str, Array]:
    """A safetensors file, mapped rather than loaded: most of it is words that never come up."""
    raw = np.asarray(np.memmap(path, dtype=np.uint8, mode="r"))
    start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    weights = {}
    for name, entry in json.loads(raw[8:start].tobytes()).items():
        if entry.get("dtype") == "F32":
            first, last = entry["data_offsets"]
            tensor = raw[start + first : start + last].view(np.float32).reshape(entry["shape"])
            weights[name.removeprefix("deberta.")] = tensor
    return weights
