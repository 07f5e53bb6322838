import io
import runpy

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from pydantic import SecretStr

from accounts.models import TeamSettings, User
from accounts.services.invitations import invite, revoke_invitation
from audit.models import AuditEvent
from config import office_checks
from config.settings import office
from tests.installations import free_port
from tests.openid_provider import running_provider

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:get_jwt_config")]

SETTINGS = "/admin/accounts/teamsettings/"


@pytest.fixture(scope="module")
def provider():
    with running_provider() as running:
        yield running


@pytest.fixture
def come(client, provider, settings):
    """Goes to the provider, is the person with these claims there, and comes back."""
    provider.register(settings, "http://testserver")

    def there_and_back(start="/accounts/sso/", form=None, **claims):
        provider.add_person("someone", **claims)
        back = provider.http.post(client.get(start).url, data=form or {"sub": "someone"})
        return client.get(back.headers["Location"])

    return there_and_back


def who(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def with_password(client, name="reviewer"):
    return client.post("/accounts/login/", {"login": name, "password": "correct horse"})


def test_nothing_is_offered_until_it_is_set_up(client):
    assert "Sign in with" not in client.get("/accounts/login/").text
    assert client.get("/accounts/sso/").status_code == 404
    assert client.get("/accounts/oidc/sso/login/callback/").status_code == 404


@pytest.mark.parametrize("proof", [{"email_verified": True}, {"xms_edov": True}])
def test_a_user_with_a_verified_address_gets_in(client, come, reviewer, proof):
    answer = come("/accounts/sso/?next=/batches/", email="Reviewer@Example.org", **proof)
    assert (answer.url, who(client)) == ("/batches/", reviewer)
    assert AuditEvent.objects.last().summary == "Signed in by single sign-on"
    client.logout()
    assert with_password(client).status_code == 302


@pytest.mark.parametrize(
    ("claims", "said"),
    [
        ({"email": "reviewer@example.org"}, "did not vouch"),
        ({"email": "reviewer@example.org", "email_verified": "false"}, "did not vouch"),
        ({"email": "", "email_verified": True}, "did not vouch"),
        ({"email": "stranger@example.org", "email_verified": True}, "no open invitation"),
        ({"email": "revoked@example.org", "email_verified": True}, "no open invitation"),
        ({"email": "manager@example.org", "email_verified": True}, "is closed"),
    ],
)
def test_anyone_else_stays_out(client, come, reviewer, manager, admin, claims, said):
    User.objects.filter(pk=manager.pk).update(is_active=False)
    invitation, _ = invite(email="revoked@example.org", role="admin", actor=admin)
    revoke_invitation(invitation=invitation, actor=admin)
    answer = come(**claims)
    assert answer.status_code == 403 and said in answer.text
    assert who(client) is None and User.objects.count() == 3
    assert AuditEvent.objects.last().action == "user.sign_in_failed"


def test_an_invited_address_gets_its_account_and_role(client, come, admin):
    invite(email="admin@elsewhere.example", role="approver", actor=admin)
    come(email="admin@elsewhere.example", email_verified=True, given_name="Ada", family_name="Ex")
    ada = who(client)
    assert (ada.username, str(ada), ada.role) == ("admin2", "Ada Ex", "approver")
    assert not ada.has_usable_password()


def test_two_factor_codes_are_still_asked_for(client, come, reviewer):
    TOTP.activate(reviewer, generate_totp_secret())
    answer = come(email=reviewer.email, email_verified=True)
    assert answer.url == "/accounts/2fa/authenticate/" and who(client) is None


def test_an_admin_requires_it_and_an_operator_takes_that_back(client, come, admin, reviewer):
    client.force_login(admin)
    assert "yourself first" in client.post(SETTINGS, {"require_sso": "on"}).text
    client.logout()
    come(email=admin.email, email_verified=True)
    assert client.post(SETTINGS, {"require_sso": "on"}).url == SETTINGS
    _, link = invite(email="new@example.org", role="reviewer", actor=admin)
    client.logout()

    assert "single sign-on only" in with_password(client).text and who(client) is None
    phrase = "a long new phrase"
    client.post(link, {"username": "new", "password1": phrase, "password2": phrase})
    assert not User.objects.filter(username="new").exists()

    call_command("allow_passwords", stdout=io.StringIO())
    assert "require sso to False" in AuditEvent.objects.last().summary
    with_password(client)
    assert who(client) == reviewer


def test_removing_the_provider_locks_nobody_out(client, reviewer):
    TeamSettings.objects.create(require_sso=True)
    with_password(client)
    assert who(client) == reviewer


def test_each_failure_names_its_cause(client, come, settings):
    def doctor():
        [check] = office_checks.examine()
        return check.health, check.message

    settings.ASSAY_URL = "http://testserver"
    assert doctor()[0] == "ok"
    assert "did not sign you in (access_denied)" in come(form={"action": "deny"}).text
    stale = client.get("/accounts/oidc/sso/login/callback/?code=x&state=y")
    assert "too long ago" in stale.text

    settings.ASSAY_SSO_CLIENT_SECRET = SecretStr("wrong")
    assert "secret may be wrong" in come(email="a@example.org", email_verified=True).text
    assert doctor() == (
        "failed",
        "The provider refuses ASSAY_SSO_CLIENT_ID or ASSAY_SSO_CLIENT_SECRET.",
    )

    for issuer in (settings.ASSAY_SSO_ISSUER + "/mistyped", f"http://127.0.0.1:{free_port()}"):
        settings.ASSAY_SSO_ISSUER = issuer
        assert "cannot be reached" in client.get("/accounts/sso/").text
        assert doctor()[0] == "failed" and "ASSAY_SSO_ISSUER" in doctor()[1]


def test_a_wrong_variable_is_named(monkeypatch):
    monkeypatch.setenv("ASSAY_SSO_ISSUER", "accounts.example.org")
    monkeypatch.setenv("ASSAY_SSO_CLIENT_ID", "assay")
    with pytest.raises(ImproperlyConfigured, match="also needs ASSAY_SSO_CLIENT_SECRET"):
        runpy.run_path(office.__file__)
    monkeypatch.setenv("ASSAY_SSO_CLIENT_SECRET", "$ecret")
    with pytest.raises(ImproperlyConfigured, match="must be an https address"):
        runpy.run_path(office.__file__)
