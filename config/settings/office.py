"""What Assay is joined to. Each part is off until it is set; docs/office.md lists the variables."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from pydantic import SecretStr

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def _given(name: str) -> str:
    """Not through `env`, which takes a value that begins with $ for the name of a variable."""
    return os.environ.get(name, "").strip()


def _issuer() -> str:
    names = ("ASSAY_SSO_ISSUER", "ASSAY_SSO_CLIENT_ID", "ASSAY_SSO_CLIENT_SECRET")
    if not any(map(_given, names)):
        return ""
    if missing := [name for name in names if not _given(name)]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer = _given("ASSAY_SSO_ISSUER").partition("/.well-known/")[0].rstrip("/")
    try:
        parts = urlsplit(issuer)
    except ValueError:
        parts = urlsplit("")
    # The provider's word is trusted because it arrives over TLS.
    if not (parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)):
        raise ImproperlyConfigured(
            "ASSAY_SSO_ISSUER must be an https address, such as https://accounts.google.com."
        )
    return issuer


def _networks() -> list[IPv4Network | IPv6Network]:
    named = _given("ASSAY_WEBHOOK_NETWORKS").replace(",", " ").split()
    try:
        return [ip_network(each, strict=False) for each in named]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"ASSAY_WEBHOOK_NETWORKS must list networks such as 10.1.0.0/16: {error}."
        ) from error


def _sources() -> dict[str, str]:
    sources: dict[str, str] = {}
    for each in filter(str.strip, _given("ASSAY_SOURCES").replace("\n", ";").split(";")):
        name, _, location = (part.strip() for part in each.partition("="))
        if not name or name in sources or not (location.startswith("/") or ":" in location):
            raise ImproperlyConfigured(
                "ASSAY_SOURCES must give each source a name of its own, and a whole path or an "
                f"rclone remote, as in “Inbox=/mnt/inbox; Drive=drive:Farms”. See {name!r}."
            )
        sources[name] = location
    return sources


ASSAY_SOURCES = _sources()
ASSAY_TOKEN = SecretStr(_given("ASSAY_TOKEN"))  # For `assay mcp`.
ASSAY_WEBHOOK_NETWORKS = _networks()

ASSAY_SSO_ISSUER = _issuer()
ASSAY_SSO_CLIENT_ID = _given("ASSAY_SSO_CLIENT_ID")
ASSAY_SSO_CLIENT_SECRET = SecretStr(_given("ASSAY_SSO_CLIENT_SECRET"))
ASSAY_SSO_NAME = _given("ASSAY_SSO_NAME") or "your organisation"
SOCIALACCOUNT_ADAPTER = "accounts.sso.adapter.SingleSignOnAdapter"
SOCIALACCOUNT_EMAIL_VERIFICATION = "none"
SOCIALACCOUNT_REQUESTS_TIMEOUT = 10
