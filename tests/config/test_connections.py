"""What lies between Assay and the rest: a proxy in front, and TLS on the way to Redis."""

import runpy
import subprocess
import threading

import httpx2
import pytest
from allauth.core.internal.httpkit import get_client_ip
from celery import Celery
from django.core.handlers.wsgi import WSGIRequest
from kombu.exceptions import OperationalError

from config.management.commands import serve
from config.settings import work
from tests.installations import Redis


@pytest.mark.parametrize(("proxies", "seen"), [(0, "127.0.0.1"), (1, "192.0.2.7")])
def test_the_proxy_count_holds_on_plain_http(settings, monkeypatch, proxies, seen):
    def say_address(environ, start_response):
        start_response("200 OK", [])
        return [get_client_ip(WSGIRequest(environ)).encode()]

    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    monkeypatch.setattr(serve, "application", say_address)
    server = serve._web_server("127.0.0.1", 0)
    threading.Thread(target=server.run, daemon=True).start()
    try:
        forwarded = {"X-Forwarded-For": "192.0.2.1, 192.0.2.7"}
        assert httpx2.get(settings.ASSAY_URL, headers=forwarded, trust_env=False).text == seen
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(server.close)


@pytest.mark.processes
@pytest.mark.skipif(not Redis.program, reason="redis-server is not installed")
def test_redis_over_tls_needs_a_trusted_certificate_for_its_name(tmp_path, monkeypatch):
    certificate, key = tmp_path / "redis.crt", tmp_path / "redis.key"
    subject = ["-subj", "/CN=redis", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-out", certificate, "-keyout", key]
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files]
    subprocess.run(make, check=True, capture_output=True)

    def connect(url):
        monkeypatch.setenv("REDIS_URL", url)
        app = Celery(set_as_current=False)
        app.config_from_object(runpy.run_path(work.__file__), namespace="CELERY")
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)

    with Redis(tmp_path, tls=(certificate, key)) as redis:
        trusting = f"{redis.url}?ssl_ca_certs={certificate}"
        connect(trusting)
        for url in (redis.url, trusting.replace("127.0.0.1", "localhost")):
            with pytest.raises(OperationalError, match="certificate verify failed"):
                connect(url)
