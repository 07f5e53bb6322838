"""Finds a model's files: in a folder, in the download cache, or on the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path

ANSWER_SECONDS = 30  # A mirror may fetch the file itself before it answers.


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

    for name in names:
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return Path(cached)
    for name in names:
        try:
            # Asked once first: with no network, the download itself retries for half a minute.
            get_hf_file_metadata(hf_hub_url(model, name), timeout=ANSWER_SECONDS)
            return Path(hf_hub_download(model, name))
        except Exception as error:  # The hub's client raises many unrelated types.
            cause = error
    raise ModelUnavailable("it could not be downloaded") from cause
