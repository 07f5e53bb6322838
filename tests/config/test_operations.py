"""Probes, logs, upkeep, and what the commands and settings say to a wrong call."""

import errno
import logging
import re
import runpy
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.utils import timezone

from accounts.tokens import create_token
from config import full_disk
from reviews.logs import ReviewFilter
from reviews.models import Heartbeat
from reviews.runner import sweeper
from tests import factories as make
from tests.installations import ROOT, free_port


def test_health_needs_no_database_sign_in_known_host_or_tls(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/health", headers={"Host": "10.1.2.3"}).json() == {"alive": True}


def test_ready_reports_a_missing_worker_and_stays_ready(client, db):
    answer = client.get("/ready")
    assert (answer.status_code, answer.json()["worker"]) == (200, False)
    Heartbeat.objects.create(worker="one", seen_at=timezone.now())
    assert all(client.get("/ready/").json().values())


def test_ready_names_what_is_down_and_shows_no_address(client, db, settings):
    def refuse(*call):
        raise OperationalError("db.internal is away")

    settings.REDIS_URL = f"redis://:hush@127.0.0.1:{free_port()}"
    with connection.execute_wrapper(refuse):
        answer = client.get("/ready")
    assert answer.status_code == 503
    down = dict.fromkeys(["ready", "database", "broker", "worker"], False)
    assert answer.json() == down | {"files": True}


def test_every_line_logged_for_a_request_names_its_review(client, reviewer, approver, caplog):
    review = make.opened(reviewer)
    caplog.handler.addFilter(ReviewFilter())
    client.force_login(reviewer)
    with caplog.at_level(logging.DEBUG, "reviews"):
        caplog.clear()
        client.get(f"/reviews/{review.pk}/view/")
        assert {record.name for record in caplog.records} == {"reviews.logs", "django.request"}
        assert {record.review for record in caplog.records} == {str(review.pk)}
        client.get("/")
    assert caplog.records[-1].review == "-"


@pytest.mark.parametrize("route", ["/respond/{}/", "/accounts/join/{}/"])
def test_a_refused_link_is_logged_without_its_secret(client, db, caplog, route):
    caplog.handler.addFilter(ReviewFilter())
    client.get(route.format("open-sesame"))
    assert route.format("…") in caplog.text and "sesame" not in caplog.text


def test_a_disk_that_fills_inside_a_request_is_named(client, reviewer, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    review, (_, token) = make.opened(reviewer), create_token(user=reviewer, name="A script")
    monkeypatch.setattr(TemporaryFileUploadHandler, "receive_data_chunk", full)
    client.force_login(reviewer)
    client.raise_request_exception = False
    for path in (f"/reviews/{review.pk}/files/upload/", f"/api/v1/reviews/{review.pk}/files"):
        sent = {"file": SimpleUploadedFile("photo.jpg", bytes(3_000_000))}
        answer = client.post(path, sent, headers={"Authorization": f"Bearer {token}"})
        assert answer.status_code == 500 and "disk is full" in answer.text


def test_a_full_database_is_told_from_its_other_faults():
    def fault_of(sql):
        with (
            closing(sqlite3.connect(":memory:")) as small,
            pytest.raises(OperationalError) as error,
        ):
            small.execute("PRAGMA max_page_count = 1")
            try:
                small.execute(sql)
            except sqlite3.Error as cause:
                raise OperationalError from cause  # As Django wraps it.
        return error.value

    assert full_disk.is_the_cause(fault_of("CREATE TABLE more (room)"))
    assert not full_disk.is_the_cause(fault_of("SELECT nothing"))


def test_a_sweep_forgets_workers_that_are_long_gone(db):
    now = timezone.now()
    Heartbeat.objects.create(worker="gone", seen_at=now - sweeper.HEARTBEATS_KEPT * 2)
    Heartbeat.objects.create(worker="late", seen_at=now - timedelta(hours=1))
    sweeper.sweep()
    assert [each.worker for each in Heartbeat.objects.all()] == ["late"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (["beat"], "needs REDIS_URL"),
        (["serve", "--web-only"], "needs REDIS_URL"),
        (["worker", "--concurrency=0"], "1 or more"),
    ],
)
def test_a_wrong_call_is_explained(settings, call, cause):
    settings.REDIS_URL = ""
    with pytest.raises(CommandError, match=cause):
        call_command(*call)


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        ("work", "ASSAY_LEASE_SECONDS", "soon"),
        ("work", "ASSAY_LEASE_SECONDS", "0"),
        ("work", "REDIS_URL", "localhost:6379"),
        ("logs", "ASSAY_LOG_LEVEL", "loud"),
        ("backends", "DATABASE_URL", "mysql://db/assay"),
        ("backends", "EMAIL_URL", "mail.example.org"),
        ("environment", "ASSAY_TIME_ZONE", "Middle/Earth"),
    ],
)
def test_a_wrong_variable_is_named(monkeypatch, module, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name):
        runpy.run_path(ROOT / "config" / "settings" / f"{module}.py")


def test_the_guide_lists_every_variable_that_is_read():
    reading = re.compile(r'(?:env\.\w+|environ\.get|_setting|_seconds)\(\s*"([A-Z_0-9]+)"')
    sources = [*ROOT.glob("config/**/*.py"), *ROOT.glob("documents/**/*.py")]
    names = {name for path in sources for name in reading.findall(path.read_text())}
    guide = (ROOT / "docs" / "operators.md").read_text()
    assert len(names) > 15 and {name for name in names if f"`{name}`" not in guide} == set()
