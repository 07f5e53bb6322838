import threading

import pytest
from django.core.management.commands import flush
from django.db import connection
from hypothesis import settings as hypothesis_settings

from accounts.models import User
from audit import triggers
from reviews.pipeline.models import loading
from reviews.runner import inline_runner
from tests import stand_in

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


@pytest.fixture(autouse=True, scope="session")
def _stand_in_judge():
    """With no models set, no prose would pass, and the workflow needs rows that do."""
    load = loading._load_models

    def with_stand_in(embedding, entailment):
        return load(embedding, entailment) if embedding or entailment else stand_in.MODELS

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loading, "_load_models", with_stand_in)
        yield


@pytest.fixture
def real_models(settings):
    if loading.load_models().failed:
        pytest.skip("the models cannot be downloaded here")
    settings.ASSAY_EMBEDDING_MODEL = loading.EMBEDDING_MODEL
    settings.ASSAY_ENTAILMENT_MODEL = loading.ENTAILMENT_MODEL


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


@pytest.fixture
def worker(transactional_db):
    """Does steps in the background, as a worker would, for tests that drive a live server."""
    stop = threading.Event()

    def work():
        while not stop.wait(0.1):
            inline_runner.work_off()
        connection.close()

    thread = threading.Thread(target=work)
    thread.start()
    yield
    stop.set()
    thread.join()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that are worth a second run on another database."""
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & {
            *item.fixturenames
        }:
            item.add_marker("database")
