import pytest

from tests.model_server import ModelServer
from tests.reviews.pipeline.engines.llm.bench import Bench


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def bench(server):
    return Bench(server)
