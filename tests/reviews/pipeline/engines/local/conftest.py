import pytest
from reviews.pipeline.engines.local.meaning import load_models

from reviews.pipeline.engines.local import LocalEngine
from reviews.pipeline.engines.local.engine import EMBEDDING_MODEL, ENTAILMENT_MODEL
from tests.reviews.pipeline.values.drafting import Memo


@pytest.fixture
def by_words():
    return LocalEngine(Memo(), model="")


@pytest.fixture(scope="session")
def models():
    loaded = load_models(EMBEDDING_MODEL, ENTAILMENT_MODEL)
    if loaded.notes:
        pytest.skip("the models cannot be downloaded here")
    return loaded


@pytest.fixture
def by_meaning(models):
    return LocalEngine(Memo())
