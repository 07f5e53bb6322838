"""Tells django-allauth of the provider, and decides what becomes of whoever it sends back."""

import logging
import re
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.errors import AccountError
from accounts.sso import policy
from audit.trail import record

logger = logging.getLogger(__name__)

CONFIRMING = "confirming"  # Marks a visit to the provider by someone who is signed in already.
_ERROR_CODE = re.compile("[a-z_]{1,40}")  # Anyone can write a link, so no free text is shown.


def refusal(request: HttpRequest, reason: str, status: int = 403) -> HttpResponse:
    return render(request, "accounts/sso_refused.html", {"reason": reason}, status=status)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    def list_apps(self, request: HttpRequest, *args: Any, **kwargs: Any) -> list[SocialApp]:
        """From the environment, so that the client's secret is never in the database."""
        app = SocialApp(
            provider="openid_connect",
            provider_id=policy.PROVIDER_ID,
            name=settings.ASSAY_SSO_NAME,
            client_id=settings.ASSAY_SSO_CLIENT_ID,
            secret=settings.ASSAY_SSO_CLIENT_SECRET.get_secret_value(),
            settings={"server_url": settings.ASSAY_SSO_ISSUER, "oauth_pkce_enabled": True},
        )
        return [app] if policy.is_offered() else []

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """No link is stored: the address is verified and looked up anew at every sign-in."""
        try:
            sociallogin.user = policy.admit(sociallogin.account.extra_data.values())
        except AccountError as error:
            summary = f"Was refused at single sign-on: {error}"
            record(actor="Someone", action="user.sign_in_failed", summary=summary)
            raise ImmediateHttpResponse(refusal(request, str(error))) from error
        if sociallogin.state.get("data") == CONFIRMING and sociallogin.user == request.user:
            policy.note_confirmation(request)
            raise ImmediateHttpResponse(redirect(sociallogin.get_redirect_url(request) or "/"))

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: Any = None,
    ) -> None:
        name = settings.ASSAY_SSO_NAME
        if exception:
            logger.error("Single sign-on failed: %r", exception.__cause__ or exception)
            reason = (
                f"Assay could not complete the sign-in with {name}. Its client id or secret may "
                "be wrong: an operator can tell with `assay doctor`."
            )
        elif code := _ERROR_CODE.fullmatch(request.GET.get("error", "")):
            reason = f"{name} did not sign you in ({code[0]})."
        else:
            reason = "This sign-in was begun too long ago, or in another browser. Begin again."
        raise ImmediateHttpResponse(refusal(request, reason, 401))
