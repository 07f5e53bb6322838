import re
import time

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret, hotp_value
from django.contrib.auth import get_user
from django.db import connection
from django.test import Client

from accounts.models import TeamSettings, User
from accounts.services import team
from audit.models import AuditEvent

pytestmark = pytest.mark.django_db

PASSWORD = "correct horse"
NEW_PASSWORD = "battery staple again"


def sign_in(client, login, password=PASSWORD, **request):
    return client.post("/accounts/login/", {"login": login, "password": password}, **request)


def code_for(secret, steps_ahead=0):
    return f"{hotp_value(secret, int(time.time()) // 30 + steps_ahead):06}"


@pytest.mark.parametrize("login", ["reviewer", "Reviewer", "REVIEWER@example.org"])
def test_a_user_signs_in_by_name_or_address(client, reviewer, login):
    sign_in(client, login)
    assert get_user(client) == reviewer


def test_sign_ins_are_on_the_audit_trail_but_no_name_that_could_be_a_password(client, reviewer):
    sign_in(client, PASSWORD, "reviewer")
    sign_in(client, "Reviewer@example.org", "a wrong password")
    sign_in(client, "reviewer")
    assert [*AuditEvent.objects.values_list("actor", "summary")] == [
        (None, "Gave a wrong password for reviewer"),
        (reviewer.pk, "Signed in"),
    ]


def test_the_right_password_of_a_closed_account_is_not_recorded_as_wrong(client, reviewer):
    reviewer.is_active = False
    reviewer.save()
    sign_in(client, "reviewer")
    assert AuditEvent.objects.get().summary == "Tried the closed account of reviewer"


def test_a_deactivated_user_is_signed_out_and_stays_out(client, reviewer, admin):
    sign_in(client, "reviewer")
    reviewer.is_active = False
    team.update_user(user=reviewer, actor=admin)
    assert get_user(client).is_anonymous
    sign_in(client, "reviewer")
    assert get_user(client).is_anonymous


def test_nobody_can_sign_up(client):
    assert client.post("/accounts/signup/", {"username": "stranger"}).status_code == 404
    assert not User.objects.exists()


def test_five_wrong_passwords_lock_a_name_from_any_address(client, admin):
    for attempt in range(5):
        origin = {"REMOTE_ADDR": f"127.0.0.{attempt + 2}", "HTTP_HOST": f"localhost:{attempt + 1}"}
        sign_in(Client(), "admin", "wrong", **origin)
    assert "Too many wrong attempts" in sign_in(client, "admin").text
    assert get_user(client).is_anonymous
    with connection.cursor() as cursor:  # Where every other process will find them.
        cursor.execute("SELECT count(*) FROM assay_cache WHERE cache_key LIKE '%login_failed%'")
        assert cursor.fetchone()[0] > 0


def test_the_admin_has_no_sign_in_of_its_own(client, admin):
    answer = client.post("/admin/login/", {"username": "admin", "password": PASSWORD})
    assert answer.url.startswith("/accounts/login/")
    assert get_user(client).is_anonymous


def test_a_reset_link_points_at_the_site_and_works_once(client, reviewer, mailoutbox, settings):
    settings.ASSAY_URL = "https://assay.example.org"
    for address in ("nobody@example.org", reviewer.email):
        assert client.post("/accounts/password/reset/", {"email": address}).status_code == 302
    [mail] = mailoutbox
    link = re.search(r"https://assay\.example\.org(\S+)", mail.body)[1]
    client.post(client.get(link).url, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})

    assert Client().get(link, follow=True).context["token_fail"]
    sign_in(client, "reviewer", NEW_PASSWORD)
    assert get_user(client) == reviewer
    assert AuditEvent.objects.filter(action="user.password_changed").count() == 1


def test_a_former_address_cannot_reset_the_password(client, reviewer, admin, mailoutbox):
    client.post("/accounts/password/reset/", {"email": "reviewer@example.org"})
    reviewer.email = "moved@example.org"
    team.update_user(user=reviewer, actor=admin)
    client.post("/accounts/password/reset/", {"email": "reviewer@example.org"})
    assert len(mailoutbox) == 1


def test_required_codes_are_set_up_first_and_then_asked_for(
    client, reviewer, django_capture_on_commit_callbacks
):
    TeamSettings.objects.create(require_two_factor=True)
    sign_in(client, "reviewer")
    set_up = client.get("/accounts/tokens/").url
    client.post(client.get(set_up).url, {"password": PASSWORD})
    secret = client.get(set_up).context["form"].secret
    with django_capture_on_commit_callbacks(execute=True):
        client.post(set_up, {"code": code_for(secret)})
    assert client.get("/accounts/tokens/").status_code == 200
    assert AuditEvent.objects.filter(summary="Set up an authenticator app").exists()

    later = Client()
    second_step = sign_in(later, "reviewer").url
    later.post(second_step, {"code": "wrong"})
    assert get_user(later).is_anonymous
    assert AuditEvent.objects.filter(summary__contains="wrong two-factor code").count() == 1
    later.post(second_step, {"code": code_for(secret, steps_ahead=1)})
    assert get_user(later) == reviewer


def test_an_admin_removes_the_codes_of_a_lost_phone(client, reviewer, admin):
    TOTP.activate(reviewer, generate_totp_secret())
    client.force_login(admin)
    client.post(f"/admin/accounts/user/{reviewer.pk}/reset-two-factor/")
    assert not Authenticator.objects.exists()
    assert AuditEvent.objects.filter(action="user.two_factor_reset").count() == 1


def test_recovery_codes_are_shown_and_renewed_and_codes_turned_off(client, reviewer):
    TOTP.activate(reviewer, generate_totp_secret())
    client.force_login(reviewer)
    assert "code from your authenticator" in client.get("/accounts/2fa/reauthenticate/").text
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})

    assert "stop working" in client.get("/accounts/2fa/recovery-codes/generate/").text
    shown = client.post("/accounts/2fa/recovery-codes/generate/", follow=True).text
    codes = Authenticator.objects.get(type="recovery_codes").wrap().get_unused_codes()
    assert codes and all(code in shown for code in codes)

    assert "password alone" in client.get("/accounts/2fa/totp/deactivate/").text
    assert "codes are off" in client.post("/accounts/2fa/totp/deactivate/", follow=True).text
