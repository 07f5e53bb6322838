"""The judge in PyTorch: a frozen DeBERTa-v3, low-rank adapters on its upper layers, and a head."""

import json
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from reviews.pipeline.models.distances import distance_rows
from reviews.pipeline.models.judge_format import OUTPUTS
from training.frozen_linear import FrozenLinear

RANK = 32
ADAPTED = (
    *("attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj"),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)
DROPOUT = 0.1  # Of the adapters' ranks, and of the head's inputs.

Weights = Mapping[str, Tensor]


class Network:
    """Reads one example at a time, so nothing is padded. Safe to share between threads."""

    def __init__(self, config_file: Path, weights_file: Path) -> None:
        self._config = json.loads(config_file.read_text(encoding="utf-8"))
        self._frozen = {
            name.removeprefix("deberta."): weight.float()
            for name, weight in load_file(weights_file).items()
        }
        self._layers = [f"encoder.layer.{n}." for n in range(self._config["num_hidden_layers"])]
        self._linears = {
            layer + part: FrozenLinear(*self._weight_and_bias(layer + part))
            for layer in self._layers
            for part in ADAPTED
        }
        # Distances are projected by the frozen weights alone, and so only once.
        table = self._norm(self._frozen["encoder.rel_embeddings.weight"], "encoder.LayerNorm")
        self._distances = {
            name: self._heads(functional.linear(table, *self._weight_and_bias(name)))
            for name in (layer + part for layer in self._layers for part in ADAPTED[:2])
        }

    def untrained(self, adapted_layers: int) -> dict[str, Tensor]:
        """A random head, and adapters that change nothing yet."""
        learned = {"head.weight": torch.randn(OUTPUTS, self._config["hidden_size"]) * 0.01}
        learned["head.bias"] = torch.zeros(OUTPUTS)
        adapted = self._layers[len(self._layers) - adapted_layers :]
        for name in (layer + part for layer in adapted for part in ADAPTED):
            outputs, inputs = self._frozen[f"{name}.weight"].shape
            learned[f"{name}.down"] = torch.randn(RANK, inputs) * inputs**-0.5
            learned[f"{name}.up"] = torch.zeros(outputs, RANK)
        return learned

    def scores(self, ids: Tensor, learned: Weights) -> Tensor:
        state = self._frozen["embeddings.word_embeddings.weight"][ids]
        state = self._norm(state, "embeddings.LayerNorm")
        rows = [torch.from_numpy(each) for each in distance_rows(len(ids))]
        for layer in self._layers:
            attended = self._attend(state, layer, rows, learned)
            state = state + self._linear(attended, layer + "attention.output.dense", learned)
            state = self._norm(state, layer + "attention.output.LayerNorm")
            wide = functional.gelu(self._linear(state, layer + "intermediate.dense", learned))
            state = state + self._linear(wide, layer + "output.dense", learned)
            state = self._norm(state, layer + "output.LayerNorm")
        return functional.linear(_dropout(state), learned["head.weight"], learned["head.bias"])

    def _attend(self, state: Tensor, layer: str, rows: list[Tensor], learned: Weights) -> Tensor:
        query, key, value = (
            self._heads(self._linear(state, layer + part, learned)) for part in ADAPTED[:3]
        )
        scale = (3 * query.shape[-1]) ** -0.5
        query = query * scale
        as_key = self._distances[layer + ADAPTED[1]].index_select(1, rows[0]).mT
        as_query = self._distances[layer + ADAPTED[0]].index_select(1, rows[1]).mT
        scores = query @ key.mT + _by_pair(query @ as_key) + _by_pair(key * scale @ as_query).mT
        return (scores.softmax(-1) @ value).transpose(0, 1).reshape(state.shape)

    def _heads(self, state: Tensor) -> Tensor:
        return state.unflatten(-1, (self._config["num_attention_heads"], -1)).transpose(0, 1)

    def _linear(self, state: Tensor, name: str, learned: Weights) -> Tensor:
        result = self._linears[name](state)
        if f"{name}.up" not in learned:
            return result
        low = _dropout(functional.linear(state, learned[f"{name}.down"]))
        return result.addmm_(low, learned[f"{name}.up"].T)

    def _weight_and_bias(self, name: str) -> tuple[Tensor, Tensor]:
        return self._frozen[f"{name}.weight"], self._frozen[f"{name}.bias"]

    def _norm(self, state: Tensor, name: str) -> Tensor:
        scale, shift = self._weight_and_bias(name)
        epsilon = self._config["layer_norm_eps"]
        return functional.layer_norm(state, scale.shape, scale, shift, epsilon)


def _dropout(state: Tensor) -> Tensor:
    return functional.dropout(state, DROPOUT, training=torch.is_grad_enabled())


def _by_pair(by_distance: Tensor) -> Tensor:
    length = by_distance.shape[-2]
    return by_distance.flatten(-2)[..., length:].unflatten(-1, (length, -1))[..., :length]
