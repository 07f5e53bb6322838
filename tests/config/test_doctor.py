import runpy
from io import StringIO

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import OperationalError
from django.utils import timezone
from pydantic import SecretStr

from config import doctor
from config.settings import language_models
from reviews.models import Heartbeat
from tests.model_server import KEY, ModelServer, serving

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def server(settings):
    with serving(settings) as running:
        yield running


@pytest.fixture
def quick(settings):
    settings.ASSAY_OCR_ENGINE = "unheard-of"  # Fails at once, where a real engine takes seconds.


def health():
    return {check.name: (check.health, check.message) for check in doctor.examine()}


def test_a_sound_installation_passes_every_check():
    Heartbeat.objects.create(worker="one", seen_at=timezone.now())
    out = StringIO()

    call_command("doctor", stdout=out)

    lines = [line.split()[:2] for line in out.getvalue().splitlines()]
    assert lines == [
        ["ok", name] for name in ("key", "model", "ocr", "database", "files", "broker", "worker")
    ]
    assert KEY not in out.getvalue()


def test_a_failed_check_fails_the_command(quick, settings):
    settings.ANTHROPIC_API_KEY = SecretStr("sk-ant-revoked")
    out = StringIO()

    with pytest.raises(CommandError, match="Failed: key, ocr"):
        call_command("doctor", stdout=out)
    assert "revoked" not in out.getvalue()


def test_no_key_and_no_worker_on_one_machine_are_no_faults(quick, settings):
    settings.ANTHROPIC_API_KEY, settings.REDIS_URL = SecretStr(""), ""

    found = health()

    assert [found[name][0] for name in ("key", "model", "worker")] == ["note"] * 3


@pytest.mark.parametrize(
    ("facts", "expected", "words"),
    [
        ({"lifecycle": "retired"}, "failed", "is retired"),
        ({"lifecycle": "deprecated", "retires_at": "2031-01-22T00:00:00Z"}, "note", "2031-01-22"),
        ({"capabilities": {"structured_outputs": {"supported": False}}}, "failed", "structured"),
    ],
)
def test_what_the_server_says_of_the_model_is_passed_on(quick, server, facts, expected, words):
    server.model_facts = facts

    state, message = health()["model"]

    assert state == expected and words in message


def test_an_unknown_model_is_named(quick, settings):
    settings.ASSAY_CLAUDE_MODEL = "claude-unheard-of"

    state, message = health()["model"]

    assert state == "failed" and "claude-unheard-of" in message


def test_a_chat_server_is_asked_for_its_models(quick, settings):
    settings.ANTHROPIC_API_KEY = SecretStr("")
    with serving(settings, "openai"):
        assert health()["model"][0] == "ok"
        settings.ASSAY_OPENAI_MODEL = "unheard-of"
        assert "not among the server's models" in health()["model"][1]


def test_a_broker_that_is_down_fails_without_its_password(quick, settings):
    with ModelServer() as stopped:
        url = f"redis://:hunter2@127.0.0.1:{stopped.server_port}"
    settings.REDIS_URL = settings.CELERY_BROKER_URL = url

    found = health()

    assert (found["broker"][0], found["worker"][0]) == ("failed", "failed")
    assert "hunter2" not in repr(found)


def test_a_database_that_cannot_be_opened_is_reported(quick, monkeypatch):
    def refuse(connection):
        raise OperationalError("connection refused")

    monkeypatch.setattr(doctor, "MigrationExecutor", refuse)

    state, message = health()["database"]

    assert state == "failed" and "connection refused" in message


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ASSAY_CLAUDE_CAP", "ten"),
        ("ASSAY_CLAUDE_CAP", "nan"),
        ("ASSAY_CLAUDE_CONCURRENCY", "0"),
        ("ASSAY_CLAUDE_PRICES", "2"),
        ("ASSAY_OPENAI_CONTEXT", "2048"),
        ("ASSAY_OPENAI_IN_HOUSE", "perhaps"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)

    with pytest.raises(ImproperlyConfigured, match=name):
        runpy.run_path(language_models.__file__)
