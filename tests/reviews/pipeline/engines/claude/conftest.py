import pytest

from tests.claude_server import ClaudeServer
from tests.reviews.pipeline.engines.claude.bench import Bench


@pytest.fixture
def server():
    with ClaudeServer() as running:
        yield running


@pytest.fixture
def bench(server):
    return Bench(server)
