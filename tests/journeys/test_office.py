"""Signing in through a provider, and looking at land."""

import io
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image
from playwright.sync_api import expect

from accounts.models import TeamSettings
from accounts.services.invitations import invite
from accounts.tokens import user_for_token
from config import office_checks
from tests import factories as make
from tests import farms
from tests.openid_provider import running_provider

pytestmark = [pytest.mark.journey, pytest.mark.filterwarnings("ignore:get_jwt_config")]


def test_an_invited_person_joins_through_the_provider_and_makes_a_token(
    page, scan, admin, live_server, settings
):
    def be_ada():
        page.get_by_placeholder("sub").fill("ada")
        page.get_by_role("button", name="Authorize").click()

    settings.ASSAY_URL = live_server.url
    TeamSettings.objects.create(require_sso=True)
    _, link = invite(email="ada@example.org", role="approver", actor=admin)
    # The provider's own page takes its styles from the internet.
    page.route(re.compile("^https:"), lambda route: route.fulfill(content_type="text/css", body=""))
    with running_provider() as provider:
        provider.register(settings, live_server.url)
        provider.add_person("ada", email="ada@example.org", email_verified=True, name="Ada Example")
        page.goto("/")
        expect(page.get_by_label("Password")).to_have_count(0)
        scan(page)
        page.goto(link)
        page.get_by_role("link", name="Join with Invented Directory").click()
        be_ada()
        expect(page.locator("summary", has_text="Ada Example")).to_be_visible()

        page.goto("/accounts/tokens/new/")
        be_ada()
    page.get_by_label("Name").fill("Assistant")
    page.get_by_role("button", name="Make token").click()
    assert user_for_token(page.get_by_label("Token").input_value()).role == "approver"


class Tiles(BaseHTTPRequestHandler):
    def do_GET(self):
        Image.new("RGB", (256, 256), "#55704a").save(picture := io.BytesIO(), "PNG")
        self.send_response(200)
        self.send_header("Content-Type", "image/png")
        self.end_headers()
        self.wfile.write(picture.getvalue())

    def log_message(self, *line):
        pass


@pytest.fixture
def tiles():
    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}/{{z}}/{{x}}/{{y}}.png"
        server.shutdown()


def test_the_map_draws_an_overlap_and_asks_only_the_tile_server(
    page, sign_in, scan, reviewer, live_server, tiles
):
    version, asked = make.version(), []
    ours, _ = (
        make.reviewed(reviewer, files={"fields.geojson": land}, checklist=version, name=name)
        for name, land in (("North", farms.boundary(1)), ("East", farms.boundary(2, shift=0.25)))
    )
    page.on("request", lambda request: asked.append(request.url))
    sign_in(page, reviewer).goto(ours.get_absolute_url())
    page.get_by_role("link", name="Land", exact=True).click()
    expect(page.locator("#map path.shape")).to_have_count(3)
    page.get_by_label("Its boundary").uncheck()
    expect(page.locator("#map path.theirs")).to_have_count(0)
    expect(page.locator("#map path.overlap")).to_be_visible()
    assert all(url.startswith(live_server.url) for url in asked)

    TeamSettings.objects.create(map_tiles=tiles, map_credit="<b>Invented</b> imagery")
    page.reload()
    expect(page.locator(".leaflet-tile-loaded").first).to_be_visible()
    expect(page.get_by_text("<b>Invented</b> imagery")).to_be_visible()
    scan(page)
    assert [(check.name, check.health) for check in office_checks.examine()] == [("map", "ok")]
