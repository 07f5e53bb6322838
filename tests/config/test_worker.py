"""What the worker command sets up before Celery starts."""

import pytest
from django.core.management import call_command

from config.management.commands import worker
from documents.reading.isolation import readers


@pytest.mark.parametrize(("processes", "each"), [(8, 1), (3, 2), (1, 8), (12, 1)])
def test_forked_processes_share_one_reader_for_each_core(monkeypatch, settings, processes, each):
    settings.REDIS_URL = "redis://unused.invalid"
    sizes = []
    monkeypatch.setenv("CELERY_SKIP_CHECKS", "")
    monkeypatch.setattr(readers, "size", 8)
    monkeypatch.setattr(worker, "usable_cores", lambda: 8)
    monkeypatch.setattr(worker.app, "worker_main", lambda _: sizes.append(readers.size))
    call_command("worker", concurrency=processes)
    assert sizes == [each]
