import time

import pytest
from allauth.mfa.totp.internal.auth import hotp_value
from playwright.sync_api import expect

from accounts.models import TeamSettings
from accounts.tokens import user_for_token

pytestmark = pytest.mark.journey

PASSWORD = "a long new phrase"


def test_an_invited_person_joins_sets_up_codes_and_makes_a_token(
    new_page, sign_in, scan, admin, live_server, settings
):
    settings.ASSAY_URL = live_server.url
    page = sign_in(new_page(), admin)
    page.goto("/admin/accounts/user/")
    scan(page)
    page.get_by_role("link", name="Invite someone").click()
    page.get_by_label("Email address").fill("ada@example.org")
    page.get_by_role("button", name="Invite").click()
    link = page.get_by_label("Invitation link").input_value()
    TeamSettings.objects.create(require_two_factor=True)

    ada = new_page()
    ada.goto(link)
    scan(ada)
    ada.get_by_label("Username").fill("ada")
    for box in ada.get_by_label("Password").all():
        box.fill(PASSWORD)
    ada.get_by_role("button", name="Make account").click()
    ada.get_by_label("Username or email").fill("ada@example.org")
    ada.get_by_label("Password").fill(PASSWORD)
    scan(ada)
    ada.get_by_role("button", name="Sign in").click()

    ada.get_by_role("button", name="Confirm").wait_for()
    ada.get_by_label("Password").fill(PASSWORD)
    ada.get_by_role("button", name="Confirm").click()
    code = hotp_value(ada.locator("#key").inner_text(), int(time.time()) // 30)
    ada.get_by_label("Authenticator code").fill(f"{code:06}")
    ada.get_by_role("button", name="Turn on").click()
    expect(ada.get_by_role("heading", name="Recovery codes")).to_be_visible()
    scan(ada)

    ada.goto("/accounts/tokens/new/")
    ada.get_by_label("Name").fill("Nightly export")
    ada.get_by_role("button", name="Make token").click()
    assert user_for_token(ada.get_by_label("Token").input_value()).username == "ada"
