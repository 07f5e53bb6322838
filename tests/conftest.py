import pytest
from django.core.management.commands import flush
from hypothesis import settings as hypothesis_settings

from accounts.models import User
from audit import triggers

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _flush_append_only_tables():
    """Django empties the tables between transactional tests, and reinstalls the triggers."""
    handle = flush.Command.handle

    def unguarded(self, **options):
        triggers.remove()
        return handle(self, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(flush.Command, "handle", unguarded)
        yield


def _user(role):
    return User.objects.create_user(role, f"{role}@example.org", "correct horse", role=role)


@pytest.fixture
def reviewer(db):
    return _user("reviewer")


@pytest.fixture
def approver(db):
    return _user("approver")


@pytest.fixture
def manager(db):
    return _user("manager")


@pytest.fixture
def admin(db):
    return _user("admin")
