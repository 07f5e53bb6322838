import io
import time

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret, hotp_value
from django.core.management import CommandError, call_command

from config import office_checks


def test_a_changed_key_closes_the_codes_until_they_are_moved(
    client, reviewer, settings, monkeypatch
):
    def sign_in():
        client.post("/accounts/login/", {"login": "reviewer", "password": "correct horse"})
        code = hotp_value(secret, int(time.time()) // 30)
        return client.post("/accounts/2fa/authenticate/", {"code": f"{code:06}"})

    secret, settings.SECRET_KEY = generate_totp_secret(), "old"
    TOTP.activate(reviewer, secret)
    assert secret not in str(Authenticator.objects.get().data)

    settings.SECRET_KEY = "new"
    refused = sign_in()
    assert refused.status_code == 403 and "assay rekey" in refused.text
    assert [check.health for check in office_checks.examine()] == ["failed"]
    with pytest.raises(CommandError, match="two-factor codes of reviewer"):
        call_command("rekey", stdout=io.StringIO())

    monkeypatch.setenv("ASSAY_OLD_SECRET_KEY", "old")
    call_command("rekey", stdout=io.StringIO())
    assert sign_in().url == "/"
    assert list(office_checks.examine()) == []
