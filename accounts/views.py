from typing import cast
from uuid import UUID

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import tokens
from accounts.errors import AccountError
from accounts.forms import JoinForm, TokenForm
from accounts.models import User
from accounts.secrets import digest_of
from accounts.services.invitations import accept_invitation, open_invitations
from accounts.sso import policy as sso


def signed_in(request: HttpRequest) -> User:
    """The user of a view that LoginRequiredMiddleware guards."""
    return cast(User, request.user)


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = open_invitations().filter(digest=digest_of(secret)).first()
    if invitation is None:
        return render(request, "accounts/invitation_closed.html", status=404)
    posted = None if sso.is_required() else request.POST
    form = JoinForm(posted or None, instance=User(email=invitation.email))
    if form.is_valid():
        try:
            accept_invitation(invitation=invitation, user=form.save(commit=False))
        except AccountError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "Your account is ready. Sign in to begin.")
            return redirect("account_login")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


def token_list(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/tokens.html", {"tokens": signed_in(request).api_tokens.all()})


@never_cache
@reauthentication_required  # A token outlives the session, so an unattended browser makes none.
def new_token(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    secret = None
    if form.is_valid():
        _, secret = tokens.create_token(user=signed_in(request), name=form.cleaned_data["name"])
    return render(request, "accounts/new_token.html", {"form": form, "secret": secret})


@require_POST
def revoke_token(request: HttpRequest, token_id: UUID) -> HttpResponse:
    user = signed_in(request)
    token = get_object_or_404(user.api_tokens, pk=token_id)
    tokens.revoke_token(token=token, actor=user)
    messages.success(request, f"“{token}” no longer works.")
    return redirect("api_tokens")
