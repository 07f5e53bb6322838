"""Finds a model's files: in a folder, in the download cache, or on the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path


class ModelUnavailable(Exception):
    """A model cannot be loaded. The engine carries on without it, and says so."""


def model_file(model: str, names: Sequence[str]) -> Path:
    """The first of these files that the model has. One at hand is used without the network."""
    if Path(model).is_dir():
        for name in names:
            if (Path(model) / name).is_file():
                return Path(model) / name
        raise ModelUnavailable(f"its folder has no {names[-1]}")

    from huggingface_hub import hf_hub_download

    for at_hand in (True, False):
        for name in names:
            try:
                return Path(hf_hub_download(model, name, local_files_only=at_hand))
            except Exception as error:  # The hub's client raises many unrelated types.
                cause = error
    raise ModelUnavailable("it could not be downloaded") from cause
