"""Inviting people."""

from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.mail import send_mail
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from accounts.admin.team import ROLES
from accounts.admin_site import Pages, Tab, moment
from accounts.errors import AccountError
from accounts.models import Invitation
from accounts.services.invitations import invite, revoke_invitation
from accounts.views import signed_in


class InvitationForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["email", "role"]
        help_texts = {"role": ROLES}


@admin.register(Invitation)
class InvitationPages(Pages):
    tab = Tab(30, "Invitations", "admin:accounts_invitation_changelist")
    introduction = "Nobody can sign up without one. Its link works once, for a week."
    list_display = [
        "email",
        "role",
        "invited_by",
        moment("expires_at", "Expires"),
        "state",
        "revoke_button",
    ]
    list_display_links = None
    list_select_related = ["invited_by"]

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("", self.changelist_view, "accounts_invitation_changelist"),
            self.route("add/", self.invite, "accounts_invitation_add"),
            self.route("<uuid:pk>/revoke/", self.revoke, "revoke_invitation"),
        ]

    @admin.display(description="Action")
    def revoke_button(self, invitation: Invitation) -> str:
        if invitation.state != "open":
            return ""
        url = reverse("admin:revoke_invitation", args=[invitation.pk])
        return format_html('<button class="small danger" formaction="{}">Revoke</button>', url)

    def invite(self, request: HttpRequest) -> HttpResponse:
        form = InvitationForm(request.POST or None)
        if form.is_valid():
            try:
                invitation, link = invite(**form.cleaned_data, actor=signed_in(request))
            except AccountError as error:
                form.add_error("email", str(error))
            else:
                context: dict[str, Any] = {"invitation": invitation, "link": link}
                context["not_sent"] = _send(invitation, link)
                return self.page(request, "accounts/invited.html", title="Invited", **context)
        return self.form_page(request, form, title="Invite someone", submit="Invite")

    @method_decorator(require_POST)
    def revoke(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        invitation = get_object_or_404(Invitation, pk=pk)
        revoke_invitation(invitation=invitation, actor=signed_in(request))
        messages.success(request, f"The link for {invitation} no longer works.")
        return redirect(self.tab.route)


def _send(invitation: Invitation, link: str) -> str:
    """Why the e-mail was not sent, or nothing."""
    if ".console." in settings.EMAIL_BACKEND:
        return "no mail server is set up"
    body = render_to_string("accounts/invitation.txt", {"invitation": invitation, "link": link})
    try:
        send_mail("[Assay] You are invited", body, None, [invitation.email])
    except OSError as error:
        return f"the mail server failed ({error})"
    return ""
