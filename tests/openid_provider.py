"""A real OpenID provider on loopback, with Assay registered as its client."""

from contextlib import contextmanager

import httpx2
from oidc_provider_mock import run_server_in_thread
from pydantic import SecretStr


class Provider:
    def __init__(self, port):
        self.url = f"http://localhost:{port}"
        self.http = httpx2.Client(base_url=self.url, trust_env=False)

    def register(self, settings, site):
        callback = f"{site}/accounts/oidc/sso/login/callback/"
        asked = {"redirect_uris": [callback], "token_endpoint_auth_method": "client_secret_post"}
        client = self.http.post("/oauth2/clients", json=asked).json()
        settings.ASSAY_SSO_ISSUER, settings.ASSAY_SSO_NAME = self.url, "Invented Directory"
        settings.ASSAY_SSO_CLIENT_ID = client["client_id"]
        settings.ASSAY_SSO_CLIENT_SECRET = SecretStr(client["client_secret"])

    def add_person(self, subject, **claims):
        self.http.put(f"/users/{subject}", json=claims).raise_for_status()


@contextmanager
def running_provider():
    with run_server_in_thread(require_client_registration=True) as server:
        provider = Provider(server.server_port)
        with provider.http:
            yield provider
