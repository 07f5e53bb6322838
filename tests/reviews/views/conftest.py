import pytest

from tests import factories


@pytest.fixture
def browsing(client, reviewer):
    client.force_login(reviewer)
    return client


@pytest.fixture
def review(reviewer, approver):
    """Its buffer is too small, so that one row fails."""
    files = {"plan.md": factories.plan(buffer="15%"), "title.md": factories.title()}
    return factories.reviewed(reviewer, approver, files=files)
