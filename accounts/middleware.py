"""Holds back users without two-factor codes, when the team requires them."""

from collections.abc import Callable
from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import TeamSettings

# What someone needs in order to set their codes up, or to leave.
OPEN_MEANWHILE = {
    *("mfa_activate_totp", "account_reauthenticate", "account_logout"),
    *("sso_start", "openid_connect_callback"),
}


class RequireTwoFactorMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        if (
            not request.user.is_authenticated
            or (request.resolver_match and request.resolver_match.view_name in OPEN_MEANWHILE)
            or not TeamSettings.current().require_two_factor
            or is_mfa_enabled(request.user)
        ):
            return None
        setup = reverse("mfa_activate_totp")
        is_htmx = "HX-Request" in request.headers
        return HttpResponseClientRedirect(setup) if is_htmx else redirect(setup)
