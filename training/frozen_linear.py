"""A layer that is not trained, in 8 bits: over twice as fast as in 32, forwards and backwards."""

from typing import Any

import torch
from torch import Tensor

from reviews.pipeline.models.graphs import LARGEST_WEIGHT

LARGEST_STATE, ZERO = 127, 128


class _Product:
    """Multiplies by a fixed matrix. As in a review, each token is scaled by itself."""

    def __init__(self, weight: Tensor) -> None:
        self._scales = weight.abs().amax(1).clamp(min=1e-8) / LARGEST_WEIGHT
        whole = (weight / self._scales[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, state: Tensor) -> Tensor:
        steps = state.abs().amax(1, keepdim=True).clamp(min=1e-20) / LARGEST_STATE
        whole = (state / steps).add_(ZERO + 0.5).to(torch.uint8)
        factors = whole, 1.0, ZERO, self._packed, self._scales, self._zeros
        with_nothing_after = None, 1.0, 0, torch.float32, "none", [], ""
        return torch.ops.onednn.qlinear_pointwise(*factors, *with_nothing_after).mul_(steps)


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, state: Tensor, layer: "FrozenLinear") -> Tensor:
        context.layer = layer
        return layer.forwards(state).add_(layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.backwards(gradient), None


class FrozenLinear:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.forwards, self.backwards, self.bias = _Product(weight), _Product(weight.T), bias

    def __call__(self, state: Tensor) -> Tensor:
        return _Differentiable.apply(state, self)
