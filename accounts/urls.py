from allauth.account.urls import urlpatterns as allauth_routes
from django.urls import include, path

from accounts import views
from accounts.sso import views as sso

# allauth also offers signing up and changing one's own address. Those routes are left out.
ALLAUTH_ROUTES = {
    "account_login",
    "account_logout",
    "account_inactive",
    "account_reauthenticate",
    "account_change_password",
    "account_set_password",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}

urlpatterns = [
    *(route for route in allauth_routes if route.name in ALLAUTH_ROUTES),
    path("2fa/", include("allauth.mfa.urls")),
    path("sso/", sso.start, name="sso_start"),
    path("oidc/<slug:provider_id>/login/callback/", sso.callback, name="openid_connect_callback"),
    path("join/<slug:secret>/", views.join, name="accept_invitation"),
    path("tokens/", views.token_list, name="api_tokens"),
    path("tokens/new/", views.new_token, name="new_api_token"),
    path("tokens/<uuid:token_id>/revoke/", views.revoke_token, name="revoke_api_token"),
]
