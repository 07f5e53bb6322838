import os
import subprocess
import sys

import pytest


@pytest.mark.processes
def test_the_deployment_check_is_clean_on_https(tmp_path):
    environment = os.environ | {
        "ASSAY_HOME": str(tmp_path),
        "ASSAY_URL": "https://assay.example.org",
        "DJANGO_SETTINGS_MODULE": "config.settings",
    }
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    command = [sys.executable, "-m", "django", "check", "--deploy", "--fail-level", "WARNING"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.django_db
def test_plain_http_works_on_localhost_under_a_strict_policy(client):
    answer = client.get("/accounts/login/", HTTP_HOST="localhost:8000")
    assert answer.status_code == 200
    assert not answer.cookies["csrftoken"]["secure"]
    policy = answer["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "script-src 'self'" in policy
    assert "unsafe" not in policy
