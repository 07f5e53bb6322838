from contextlib import ExitStack

import pytest

from tests.installations import Redis, new_database, postgresql_server
from tests.processes.sites import Site


@pytest.fixture(scope="module")
def one_machine(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("one-machine")) as site:
        site.serve("--no-sample")
        site.settle()
        yield site
        assert "All is as it was written" in site.run("verify")


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """PostgreSQL, Redis, a web server, a prefork worker for each queue, and beat."""
    if not Redis.program:
        pytest.skip("redis-server is not installed")
    folder = tmp_path_factory.mktemp("team")
    with ExitStack() as stack:
        database = stack.enter_context(new_database(postgresql_server()))
        redis = stack.enter_context(Redis(folder))
        site = stack.enter_context(Site(folder, DATABASE_URL=database, REDIS_URL=redis.url))
        site.redis = redis
        site.start_worker("short")  # All at once on an empty database, as under compose.
        site.start_worker("long")
        site.start("beat")
        site.serve("--web-only")
        site.settle()
        yield site
        assert "All is as it was written" in site.run("verify")


@pytest.fixture(params=["one_machine", "team"])
def site(request):
    return request.getfixturevalue(request.param)
