"""The way to the provider. It is a link, since the pages' policy lets no form leave the site."""

import logging

from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.openid_connect import views as allauth_views
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from requests import RequestException

from accounts.sso import policy
from accounts.sso.adapter import CONFIRMING, refusal

logger = logging.getLogger(__name__)

callback = allauth_views.callback


@login_not_required
@never_cache
@require_safe
def start(request: HttpRequest) -> HttpResponse:
    """Someone who is signed in already comes here to confirm that it is still they."""
    if not policy.is_offered():
        raise Http404
    confirming = request.user.is_authenticated
    provider = get_adapter().get_provider(request, policy.PROVIDER_ID)
    try:
        return provider.redirect(
            request,
            process="login",
            next_url=get_next_redirect_url(request),
            data=CONFIRMING if confirming else None,
            auth_params={"max_age": "0"} if confirming else {},
        )
    except (RequestException, KeyError) as error:
        logger.error("ASSAY_SSO_ISSUER gave no OpenID configuration: %r", error)
        reason = f"{settings.ASSAY_SSO_NAME} cannot be reached. Try again, or tell an operator."
        return refusal(request, reason, 502)
