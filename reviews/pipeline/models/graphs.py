"""Describes BERT and DeBERTa-v3 encoders to ONNX Runtime, from their published weights.

The hub has these models as safetensors only. Converting them here spares every installation
PyTorch. A graph starts from its tokens' embeddings, since their table is most of a multilingual
model and is better left on disk. It takes a batch of texts that have the same length.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from reviews.pipeline.models.interfaces import Array

Weights = Callable[[str], Array]
LARGEST_WEIGHT = 63  # With larger ones, processors without VNNI overflow.
STEP, ZERO = np.float32(1 / 127), np.uint8(128)  # Of a token's state, scaled to ±1, in a byte.
HEADS_BEFORE_TOKENS, LAST_TWO_SWAPPED = (0, 2, 1, 3), (0, 1, 3, 2)
CONTRIBUTED = "com.microsoft"


class _Graph:
    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self.weights = weights
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self.epsilon: float = config["layer_norm_eps"]
        self.layers = [f"encoder.layer.{n}." for n in range(config["num_hidden_layers"])]
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._quantised: dict[str, tuple[str, str]] = {}

    def op(self, kind: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        """Adds an operator. An input is an earlier operator's output, or else a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def linear(self, state: str, name: str) -> str:
        """In 8 bits. Each token is scaled by itself, so that one large value spoils no other,
        and a text gets the same result in any batch."""
        weight = self.weights(f"{name}.weight").T
        scales = np.maximum(np.abs(weight).max(axis=0), 1e-8) / LARGEST_WEIGHT
        whole = np.rint(weight / scales).astype(np.int8)
        if state not in self._quantised:
            least = self.op("Neg", self.op("ReduceMin", state, axes=[-1]))
            size = self.op("Max", least, self.op("ReduceMax", state, axes=[-1]))
            scaled = self.op("Mul", state, self.op("Reciprocal", size))
            self._quantised[state] = self.op("QuantizeLinear", scaled, STEP, ZERO), size
        quantised, size = self._quantised[state]
        product = self.op(
            "MatMulIntegerToFloat", quantised, whole, STEP, scales, ZERO, domain=CONTRIBUTED
        )
        return self.op("Add", self.op("Mul", product, size), self.weights(f"{name}.bias"))

    def norm(self, state: str, name: str) -> str:
        scale, shift = self.weights(f"{name}.weight"), self.weights(f"{name}.bias")
        return self.op("LayerNormalization", state, scale, shift, epsilon=self.epsilon)

    def output(self, state: str, residual: str, name: str) -> str:
        """A projection, added to the residual and normalised."""
        added = self.op("Add", self.linear(state, f"{name}.dense"), residual)
        return self.norm(added, f"{name}.LayerNorm")

    def by_head(self, state: str, name: str) -> str:
        split = self.op("Reshape", self.linear(state, name), [0, 0, self.heads, -1])
        return self.op("Transpose", split, perm=HEADS_BEFORE_TOKENS)

    def rest_of_layer(self, state: str, scores: str, values: str, layer: str) -> str:
        mixed = self.op("MatMul", self.op("Softmax", scores), values)
        mixed = self.op("Transpose", mixed, perm=HEADS_BEFORE_TOKENS)
        mixed = self.op("Reshape", mixed, [0, 0, -1])
        state = self.output(mixed, state, layer + "attention.output")
        wide = self.linear(state, layer + "intermediate.dense")
        return self.output(self.op("Gelu", wide, domain=CONTRIBUTED), state, layer + "output")

    def serialised(self, output: str, *index_inputs: str) -> bytes:
        described = helper.make_tensor_value_info
        inputs = [described("embeddings", TensorProto.FLOAT, ["texts", "tokens", self.width])]
        inputs += [described(name, TensorProto.INT64, [None]) for name in index_inputs]
        outputs = [described(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIBUTED, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString()


def bert(weights: Weights, config: Mapping[str, Any]) -> bytes:
    """From "embeddings" and "positions" to the state of each token."""
    graph = _Graph(weights, config)
    places = weights("embeddings.position_embeddings.weight")
    places = places + weights("embeddings.token_type_embeddings.weight")[0]
    state = graph.op("Add", "embeddings", graph.op("Gather", places, "positions"))
    state = graph.norm(state, "embeddings.LayerNorm")
    scale = np.float32((graph.width / graph.heads) ** -0.5)
    for layer in graph.layers:
        name = layer + "attention.self."
        queries = graph.op("Mul", graph.by_head(state, name + "query"), scale)
        keys = graph.op("Transpose", graph.by_head(state, name + "key"), perm=LAST_TWO_SWAPPED)
        scores = graph.op("MatMul", queries, keys)
        state = graph.rest_of_layer(state, scores, graph.by_head(state, name + "value"), layer)
    return graph.serialised(state, "positions")


def deberta(published: Weights, learned: Mapping[str, Array], config: Mapping[str, Any]) -> bytes:
    """From "embeddings", and the two lists of `distance_rows`, to the head's scores."""

    def adapted(name: str) -> Array:
        up, down = (learned.get(name.replace(".weight", side)) for side in (".up", ".down"))
        return published(name) if up is None or down is None else published(name) + up @ down

    graph = _Graph(adapted, config)
    table = published("encoder.rel_embeddings.weight")
    table = table - table.mean(axis=-1, keepdims=True)
    table /= np.sqrt(table.var(axis=-1, keepdims=True) + graph.epsilon)
    table = table * published("encoder.LayerNorm.weight") + published("encoder.LayerNorm.bias")
    length = graph.op("Shape", "embeddings", start=1, end=2)
    lines = graph.op("Concat", [0, 0], length, [-1], axis=0)
    scale = np.float32((3 * graph.width / graph.heads) ** -0.5)

    def by_distance(state: str, projection: str, rows: str, factor: np.float32) -> str:
        projected = table @ published(f"{projection}.weight").T + published(f"{projection}.bias")
        projected = (projected * factor).reshape(1, len(table), graph.heads, -1).swapaxes(1, 2)
        needed = graph.op("Gather", projected, rows, axis=2)
        scores = graph.op("MatMul", state, graph.op("Transpose", needed, perm=LAST_TWO_SWAPPED))
        flat = graph.op("Reshape", scores, [0, 0, -1])
        shifted = graph.op("Reshape", graph.op("Slice", flat, length, [2**62], [2]), lines)
        return graph.op("Slice", shifted, [0], length, [3])

    state = graph.norm("embeddings", "embeddings.LayerNorm")
    for layer in graph.layers:
        query, key, value = (f"{layer}attention.self.{n}_proj" for n in ("query", "key", "value"))
        queries = graph.op("Mul", graph.by_head(state, query), scale)
        keys = graph.by_head(state, key)
        of_keys = by_distance(keys, query, "rising", scale)
        scores = graph.op(
            "Sum",
            graph.op("MatMul", queries, graph.op("Transpose", keys, perm=LAST_TWO_SWAPPED)),
            by_distance(queries, key, "falling", np.float32(1)),
            graph.op("Transpose", of_keys, perm=LAST_TWO_SWAPPED),
        )
        state = graph.rest_of_layer(state, scores, graph.by_head(state, value), layer)
    scores = graph.op("MatMul", state, learned["head.weight"].T)
    return graph.serialised(graph.op("Add", scores, learned["head.bias"]), "falling", "rising")
