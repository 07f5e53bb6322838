"""Walks the whole URL conf, so that a route added later is covered without a word."""

import re
import uuid

import pytest
from django.urls import URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize

from accounts.models import TeamSettings

# Every route that answers without a session. Those with a secret in the path check that instead.
PUBLIC = {
    "account_login",
    "account_inactive",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
    "accept_invitation",
    "sso_start",
    "openid_connect_callback",
    "api:openapi-json",  # The API's description, which holds no data.
    "api:openapi-view",
    "api:api-root",  # Only ever answers 404.
    "reviews:respond",
    "reviews:respond_with_file",
    "reviews:change_reply_files",
    "reviews:respond_attachment",
}


def patterns(routes, prefix=""):
    for route in routes:
        pattern = prefix + route.pattern.regex.pattern.removeprefix("^")
        if isinstance(route, URLResolver):
            yield from patterns(route.url_patterns, pattern)
        else:
            yield pattern


def example_of(pattern):
    def argument(name):
        group = re.search(rf"\(\?P<{name}>(.*?)\)", pattern)[1]
        guesses = [str(uuid.uuid4()), "1", "a" * 64, group.split("|")[0]]
        return next(guess for guess in guesses if re.fullmatch(group, guess))

    template, names = normalize(pattern)[0]
    return "/" + template % {name: argument(name) for name in names}


@pytest.fixture
def paths():
    found = [example_of(pattern) for pattern in patterns(get_resolver().url_patterns)]
    assert len(found) > 50
    return found


def asks_for_sign_in(client, answer):
    while answer.status_code == 302 and not answer.url.startswith("/accounts/login/"):
        answer = client.get(answer.url)
    return answer.status_code in (302, 401)


@pytest.mark.django_db
def test_every_route_needs_a_sign_in(client, paths):
    open_routes = set()
    for path in paths:
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            answer = client.generic(method, path)
            if answer.status_code != 405 and not asks_for_sign_in(client, answer):
                open_routes.add(resolve(path).view_name)
    assert open_routes - PUBLIC == set()


def test_no_admin_page_opens_for_another_role(client, manager, paths):
    client.force_login(manager)
    for path in paths:
        if path.startswith("/admin/") and path != "/admin/logout/":
            assert client.get(path, follow=True).status_code == 403, path
            assert client.post(path, follow=True).status_code == 403, path


def test_required_codes_hold_back_every_route_but_their_own_set_up(client, admin, paths):
    TeamSettings.objects.create(require_two_factor=True)
    client.force_login(admin)
    reached = {
        resolve(path).view_name
        for path in paths
        if client.get(path).get("Location") != "/accounts/2fa/totp/activate/"
    }
    assert reached == {
        *("mfa_activate_totp", "account_reauthenticate", "account_logout"),
        *("sso_start", "openid_connect_callback"),
    }
