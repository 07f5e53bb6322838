"""Chromium against a live server. A script error or a breach of the CSP fails the test."""

import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

SMALL_LAPTOP = {"width": 1280, "height": 720}
PATIENCE_MS = 30_000
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


@pytest.fixture(scope="module")
def browser():
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        path = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(path).exists():
            pytest.skip("Chromium is not installed")
        expect.set_options(timeout=PATIENCE_MS)
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser, live_server, transactional_db):
    """Opens a page with cookies of its own: one for each person in a journey."""
    contexts, errors = [], []

    def note(message):
        # Chromium logs each 4xx answer, and journeys ask for refusals on purpose.
        if message.type == "error" and "status of 4" not in message.text:
            errors.append(message.text)

    def open_page(**device):
        context = browser.new_context(
            base_url=live_server.url, **{"viewport": SMALL_LAPTOP} | device
        )
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def sign_in(live_server):
    """Gives a page the session of a user, without the sign-in form."""

    def give_session(page, user):
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
        page.context.add_cookies([cookie])
        return page

    return give_session


@pytest.fixture(scope="session")
def scan():
    """Fails if axe finds a breach of WCAG 2.2 AA on the page as it stands."""
    axe = Axe()

    def check(page):
        options = {"runOnly": WCAG, "resultTypes": ["violations"]}
        violations = axe.run(page, options=options).response["violations"]
        found = [(rule["id"], node["html"]) for rule in violations for node in rule["nodes"]]
        assert found == [], page.url

    return check
