"""The judge in PyTorch: a frozen DeBERTa-v3, low-rank adapters on its upper layers, and a head."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from reviews.pipeline.models.distances import distance_rows
from reviews.pipeline.models.judge_format import OUTPUTS

RANK = 32
ADAPTED = (
    *("attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj"),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)
DROPOUT = 0.1  # Of the adapters' ranks, and of the head's inputs.
PRECISION = torch.bfloat16  # Several times as fast as 32 bits on processors that have it.


class Network(nn.Module):
    def __init__(self, config_file: Path, weights_file: Path, adapted_layers: int) -> None:
        super().__init__()
        self.config = json.loads(config_file.read_text(encoding="utf-8"))
        self.frozen = {
            name.removeprefix("deberta."): weight.to(PRECISION)
            for name, weight in load_file(weights_file).items()
        }
        layers, width = self.config["num_hidden_layers"], self.config["hidden_size"]
        self.layers = [f"encoder.layer.{n}." for n in range(layers)]
        self.adapted = self.layers[layers - adapted_layers :]
        self.learned = {"head.weight": torch.randn(OUTPUTS, width) * 0.01}
        self.learned["head.bias"] = torch.zeros(OUTPUTS)
        for name in (layer + part for layer in self.adapted for part in ADAPTED):
            outputs, inputs = self.frozen[f"{name}.weight"].shape
            self.learned[f"{name}.down"] = torch.randn(RANK, inputs) * inputs**-0.5
            self.learned[f"{name}.up"] = torch.zeros(outputs, RANK)
        for weight in self.learned.values():
            weight.requires_grad_()
        # Distances are projected by the frozen weights alone, and so only once.
        table = self._norm(self.frozen["encoder.rel_embeddings.weight"], "encoder.LayerNorm")
        self.distances = {
            layer + part: self._heads(self._frozen_linear(table[None], layer + part))[0]
            for layer in self.layers
            for part in ADAPTED[:2]
        }

    def forward(self, ids: Tensor, padding: Tensor) -> Tensor:
        state = self.frozen["embeddings.word_embeddings.weight"][ids]
        state = self._norm(state, "embeddings.LayerNorm")
        rows = [torch.from_numpy(each) for each in distance_rows(ids.shape[1])]
        mask = (padding[:, None, None, :] * -1e4).to(PRECISION)
        for layer in self.layers:
            attended = self._attend(state, layer, mask, rows)
            state = state + self._linear(attended, layer + "attention.output.dense")
            state = self._norm(state, layer + "attention.output.LayerNorm")
            wide = functional.gelu(self._linear(state, layer + "intermediate.dense"))
            state = state + self._linear(wide, layer + "output.dense")
            state = self._norm(state, layer + "output.LayerNorm")
        state = functional.dropout(state.float(), DROPOUT, self.training)
        return functional.linear(state, self.learned["head.weight"], self.learned["head.bias"])

    def _attend(self, state: Tensor, layer: str, mask: Tensor, rows: list[Tensor]) -> Tensor:
        query, key, value = (self._heads(self._linear(state, layer + p)) for p in ADAPTED[:3])
        scale = (3 * query.shape[-1]) ** -0.5
        query = query * scale
        as_key = self.distances[layer + ADAPTED[1]][:, rows[0]].mT
        as_query = self.distances[layer + ADAPTED[0]][:, rows[1]].mT * scale
        scores = query @ key.mT + mask + _by_pair(query @ as_key) + _by_pair(key @ as_query).mT
        return (scores.softmax(-1) @ value).transpose(1, 2).reshape(state.shape)

    def _heads(self, state: Tensor) -> Tensor:
        return state.unflatten(-1, (self.config["num_attention_heads"], -1)).transpose(1, 2)

    def _linear(self, state: Tensor, name: str) -> Tensor:
        result = self._frozen_linear(state, name)
        if f"{name}.up" not in self.learned:
            return result
        down, up = (self.learned[f"{name}.{side}"].to(PRECISION) for side in ("down", "up"))
        low = functional.dropout(functional.linear(state, down), DROPOUT, self.training)
        return torch.addmm(result.flatten(0, 1), low.flatten(0, 1), up.T).view(result.shape)

    def _frozen_linear(self, state: Tensor, name: str) -> Tensor:
        return functional.linear(state, self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"])

    def _norm(self, state: Tensor, name: str) -> Tensor:
        scale, shift = self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]
        epsilon = self.config["layer_norm_eps"]
        return functional.layer_norm(state, scale.shape, scale, shift, epsilon)


def _by_pair(by_distance: Tensor) -> Tensor:
    length = by_distance.shape[-2]
    return by_distance.flatten(-2)[..., length:].unflatten(-1, (length, -1))[..., :length]
