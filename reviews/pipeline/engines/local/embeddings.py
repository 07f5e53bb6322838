"""Sentence embeddings: texts that mean the same lie close together."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from reviews.pipeline.models.hub import model_file

Vector = NDArray[np.float32]
LONGEST_TEXT = 96  # Tokens. The opening of a long sentence or row tells what it is about.
REMEMBERED_TEXTS = 20_000  # About 30 MB. Farms under one template share most of their sentences.


class Embedder:
    """Safe to share between threads."""

    def __init__(self, model: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(model_file(model, ["tokenizer.json"])))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(LONGEST_TEXT)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Documents already run side by side.
        options.log_severity_level = 3
        weights = model_file(model, ["onnx/model_quantized.onnx", "onnx/model.onnx"])
        self._session = onnxruntime.InferenceSession(
            str(weights), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.embed = lru_cache(REMEMBERED_TEXTS)(self._embed)

    def _embed(self, text: str) -> Vector:
        # One text a call: a quantised model scales each batch as a whole, so in a batch a
        # text's vector would depend on its neighbours.
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        mean = tokens.mean(axis=0)
        return (mean / np.linalg.norm(mean)).astype(np.float32)
