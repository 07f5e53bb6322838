"""For `assay doctor`: tries what Assay is joined to. A part that is not set up is not listed."""

from collections.abc import Iterator

import httpx2
from django.conf import settings
from django.db import Error as DatabaseError

from accounts.errors import AccountError
from accounts.models import TeamSettings
from accounts.sso import diagnosis, policy
from config.checks import Check, Health
from config.secret_key import unreadable_secrets
from documents.sources import source_named, source_names
from documents.sources.base import SourceError
from reviews.mcp.site import Site, SiteError
from webhooks import outbox
from webhooks.models import Webhook

_SECONDS = 10
_WHOLE_WORLD = {"{z}": "0", "{x}": "0", "{y}": "0", "{-y}": "0", "{s}": "a", "{r}": ""}


def examine() -> Iterator[Check]:
    if policy.is_offered():
        yield _single_sign_on()
    yield from map(_source, source_names())
    if token := settings.ASSAY_TOKEN.get_secret_value():
        yield _mcp(token)
    try:
        yield from _secrets()
        if address := TeamSettings.current().map_tiles:
            yield _tiles(address)
        yield from map(_webhook, Webhook.objects.filter(is_active=True))
    except DatabaseError:  # It is down or not yet migrated, which its own check has said.
        return


def _single_sign_on() -> Check:
    try:
        diagnosis.try_provider()
    except AccountError as error:
        return Check("sso", Health.FAILED, str(error))
    said = f"The provider does not refuse the client. It must allow {diagnosis.callback_url()}"
    return Check("sso", Health.OK, said)


def _secrets() -> Iterator[Check]:
    if owners := sorted({secret.owner for secret in unreadable_secrets()}):
        said = f"The secret key does not open {', '.join(owners)}. Run `assay rekey`."
        yield Check("secrets", Health.FAILED, said)


def _tiles(address: str) -> Check:
    for placeholder, value in _WHOLE_WORLD.items():
        address = address.replace(placeholder, value)
    try:
        answer = httpx2.get(address, timeout=_SECONDS, headers={"User-Agent": "Assay"})
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = type(error).__name__
        said = f"The tile server cannot be reached from here ({cause}). Browsers may yet reach it."
        return Check("map", Health.NOTE, said)
    if answer.is_success and answer.headers.get("Content-Type", "").startswith("image/"):
        return Check("map", Health.OK, "The tile server sent a picture.")
    said = f"The tile server answered {answer.status_code}, with no picture. See the team settings."
    return Check("map", Health.FAILED, said)


def _webhook(webhook: Webhook) -> Check:
    result = outbox.send_test(webhook)
    health = Health.OK if result.accepted else Health.FAILED
    return Check("webhook", health, f"{webhook}: {result.message}")


def _mcp(token: str) -> Check:
    try:
        person = Site(settings.ASSAY_URL, token).get("/me")
    except SiteError as error:
        return Check("mcp", Health.FAILED, str(error))
    return Check("mcp", Health.OK, f"{settings.ASSAY_URL} knows the token as {person['name']}'s.")


def _source(name: str) -> Check:
    try:
        entries = source_named(name).entries("")
    except SourceError as error:
        return Check("source", Health.FAILED, f"{name}: {error.detail or error}")
    if not entries:
        return Check("source", Health.NOTE, f"{name} is empty. Is it mounted?")
    return Check("source", Health.OK, f"{name} can be read.")
