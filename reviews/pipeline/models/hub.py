"""Finds a model's files: in a folder, in the download cache, or on the Hugging Face hub."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENTAILMENT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
REVISIONS = {
    EMBEDDING_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ENTAILMENT_MODEL: "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
}
HASH_LENGTH = 12
ANSWER_SECONDS = 30  # A mirror may fetch the file itself before it answers.

logger = logging.getLogger(__name__)


class ModelUnavailable(Exception):
    """A model cannot be loaded. The engine carries on without it, and says so."""


def model_file(model: str, names: Sequence[str]) -> Path:
    """The first of these files that the model has. One at hand is used without the network."""
    if Path(model).is_dir():
        for name in names:
            if (Path(model) / name).is_file():
                return Path(model) / name
        raise ModelUnavailable(f"its folder has no {names[-1]}")

    from huggingface_hub import (
        get_hf_file_metadata,
        hf_hub_download,
        hf_hub_url,
        try_to_load_from_cache,
    )

    revision = REVISIONS.get(model)
    for name in names:
        if isinstance(cached := try_to_load_from_cache(model, name, revision=revision), str):
            return Path(cached)
    for name in names:
        try:
            # Asked once first: with no network, the download itself retries for half a minute.
            get_hf_file_metadata(hf_hub_url(model, name, revision=revision), timeout=ANSWER_SECONDS)
            logger.warning("Downloading %s of the model %s. This is done once.", name, model)
            return Path(hf_hub_download(model, name, revision=revision))
        except Exception as error:  # The hub's client raises many unrelated types.
            cause = error
    raise ModelUnavailable("it could not be downloaded") from cause


def hash_of(path: Path) -> str:
    """The start of a file's SHA-256. The download cache names large files by it."""
    stored = path.resolve()
    if stored.parent.name == "blobs" and len(stored.name) == hashlib.sha256().digest_size * 2:
        return stored.name[:HASH_LENGTH]
    with stored.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:HASH_LENGTH]
