"""Real documents that lie beside the checkout. Tests that need them skip when they are absent."""

from pathlib import Path

import pytest

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"


def corpus_file(name):
    path = CORPUS / name
    if not path.exists():
        pytest.skip("the corpus is not beside this checkout")
    return path
