"""Tries the provider and the client's credentials, with nobody signing in."""

import requests
from django.conf import settings
from django.urls import reverse

from accounts.errors import AccountError
from accounts.sso.policy import PROVIDER_ID

_SECONDS = 10
_NEEDED = ("issuer", "authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")


def callback_url() -> str:
    return settings.ASSAY_URL + reverse("openid_connect_callback", args=[PROVIDER_ID])


def try_provider() -> None:
    """A code that was never issued is refused either way, but a wrong client for another reason."""
    address = f"{settings.ASSAY_SSO_ISSUER}/.well-known/openid-configuration"
    try:
        answer = requests.get(address, timeout=_SECONDS)
        answer.raise_for_status()
        described = answer.json()
        if not (isinstance(described, dict) and all(name in described for name in _NEEDED)):
            raise AccountError(f"{address} describes no OpenID provider; see ASSAY_SSO_ISSUER.")
        error = _exchange_no_code(described)
    except requests.RequestException as error:
        cause = type(error).__name__ if error.response is None else error.response.status_code
        raise AccountError(f"{address} cannot be read ({cause}); see ASSAY_SSO_ISSUER.") from error
    if error in ("invalid_client", "unauthorized_client"):
        raise AccountError("The provider refuses ASSAY_SSO_CLIENT_ID or ASSAY_SSO_CLIENT_SECRET.")


def _exchange_no_code(described: dict) -> object:
    client = settings.ASSAY_SSO_CLIENT_ID, settings.ASSAY_SSO_CLIENT_SECRET.get_secret_value()
    form = {"grant_type": "authorization_code", "code": "none", "redirect_uri": callback_url()}
    methods = described.get("token_endpoint_auth_methods_supported", [])
    in_header = "client_secret_basic" in methods and "client_secret_post" not in methods
    answer = requests.post(
        described["token_endpoint"],
        data=form if in_header else form | {"client_id": client[0], "client_secret": client[1]},
        auth=client if in_header else None,
        timeout=_SECONDS,
    )
    said = answer.json()
    return said.get("error") if isinstance(said, dict) else None
