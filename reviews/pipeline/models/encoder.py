"""Runs a model from the hub in ONNX Runtime. It is converted once, and kept beside the download."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from huggingface_hub import cached_assets_path
from safetensors import safe_open

from reviews.pipeline.models.hub import ModelUnavailable, model_file
from reviews.pipeline.models.interfaces import Array

GRAPH_VERSION = 4  # Raise it when `graphs` would describe the same weights differently.
WORD_TABLE = "embeddings.word_embeddings.weight"


def session_of(graph: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Passages already run side by side.
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


class Encoder:
    """Safe to share between threads."""

    def __init__(
        self, model: str, model_type: str, describe: Callable[..., bytes], variant: str = ""
    ) -> None:
        """`variant` tells apart the graphs that `describe` can make of one model."""
        config = json.loads(model_file(model, ["config.json"]).read_text(encoding="utf-8"))
        if config.get("model_type") != model_type:
            raise ModelUnavailable(f"it is not a model of the type {model_type}")
        self._path = model_file(model, ["model.safetensors"]).resolve()
        file = safe_open(self._path, "np")
        table = next(name for name in file.keys() if name.endswith(WORD_TABLE))  # noqa: SIM118
        self._prefix, self._words = table.removesuffix(WORD_TABLE), file.get_slice(table)
        stat = self._path.stat()
        key = repr((GRAPH_VERSION, str(self._path), stat.st_size, stat.st_mtime, variant))
        graph = cached_assets_path("assay") / f"{hashlib.sha256(key.encode()).hexdigest()}.onnx"
        with FileLock(graph.with_suffix(".lock")):
            if not graph.exists():
                graph.with_suffix(".part").write_bytes(describe(self._weight, config=config))
                graph.with_suffix(".part").replace(graph)
        self._session = session_of(graph)

    def _weight(self, name: str) -> Array:
        with safe_open(self._path, "np") as file:
            return file.get_tensor(self._prefix + name).astype(np.float32)

    def run(self, texts: Sequence[Sequence[int]], indexes: Mapping[str, Any]) -> Array:
        """The texts are token ids, and have one length."""
        rows = [self._words[at : at + 1] for ids in texts for at in ids]
        embeddings = np.concatenate(rows, dtype=np.float32).reshape(len(texts), len(texts[0]), -1)
        return self._session.run(None, {"embeddings": embeddings, **indexes})[0]
