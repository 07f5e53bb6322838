"""Users, their roles, and the team's settings."""

from typing import Any
from uuid import UUID

from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from accounts.admin_site import Pages, Tab, moment
from accounts.errors import AccountError
from accounts.forms import SharedForm
from accounts.models import ApiToken, TeamSettings, User
from accounts.services import team
from accounts.sso import policy as sso
from accounts.tokens import revoke_token
from accounts.views import signed_in

ROLES = (
    "A reviewer decides requirements. An approver also approves other people's reviews. "
    "A manager sees every review and assigns work. An admin does all that and has these pages."
)


class UserForm(SharedForm):
    class Meta:
        model = User
        fields = team.USER_FIELDS
        help_texts = {
            "role": ROLES,
            "is_active": "Untick this when someone leaves. Their work stays under their name.",
        }

    def clean_email(self) -> str:
        email = self.cleaned_data["email"].lower()
        if email and User.objects.filter(email=email).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Another user has this address.")
        return email


@admin.register(User)
class UserPages(Pages):
    tab = Tab(20, "Users", "admin:accounts_user_changelist")
    form = UserForm
    list_display = [
        "username",
        "name",
        "email",
        "role",
        "status",
        "two_factor",
        moment("last_login", "Last sign-in"),
    ]
    list_filter = ["role"]
    search_fields = ["username", "first_name", "last_name", "email"]
    ordering = ["-is_active", "username"]

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("<uuid:pk>/reset-two-factor/", self.reset_two_factor, "reset_two_factor"),
            self.route("tokens/<uuid:pk>/revoke/", self.revoke_token, "revoke_token"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        codes = Authenticator.objects.filter(user=OuterRef("pk"))
        return super().get_queryset(request).annotate(has_codes=Exists(codes))

    def name(self, user: User) -> str:
        return user.get_full_name()

    def status(self, user: User) -> str:
        return "Active" if user.is_active else "Closed"

    @admin.display(description="Two-factor codes")
    def two_factor(self, user: Any) -> str:
        return "On" if user.has_codes else "Off"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # People join by invitation, so that nobody else ever knows their password.

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().change_view(request, *args, **kwargs)
        except AccountError as error:
            messages.error(request, str(error))
            return redirect(request.path)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        team.update_user(user=obj, actor=signed_in(request))

    @method_decorator(require_POST)
    def reset_two_factor(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        user = get_object_or_404(User, pk=pk)
        team.reset_two_factor(user=user, actor=signed_in(request))
        messages.success(request, f"{user} can now sign in with a password and set up new codes.")
        return redirect("admin:accounts_user_change", pk)

    @method_decorator(require_POST)
    def revoke_token(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        token = get_object_or_404(ApiToken, pk=pk)
        revoke_token(token=token, actor=signed_in(request))
        messages.success(request, f"“{token}” no longer works.")
        return redirect("admin:accounts_user_change", token.user_id)


class SettingsForm(SharedForm):
    class Meta:
        model = TeamSettings
        fields = team.SETTINGS_FIELDS

    def __init__(self, *args: Any, came_by_sso: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._came_by_sso = came_by_sso
        if not sso.is_offered():
            del self.fields["require_sso"]

    def clean_require_sso(self) -> bool:
        wanted = self.cleaned_data["require_sso"]
        if wanted and not (self.instance.require_sso or self._came_by_sso):
            raise forms.ValidationError(
                "Sign in by single sign-on yourself first, so that this cannot lock you out."
            )
        return wanted


@admin.register(TeamSettings)
class SettingsPages(Pages):
    tab = Tab(40, "Team settings", "admin:team_settings")

    def get_urls(self) -> list[URLPattern]:
        return [self.route("", self.edit, "team_settings")]

    def edit(self, request: HttpRequest) -> HttpResponse:
        posted = request.POST if request.method == "POST" else None
        form = SettingsForm(
            posted, instance=TeamSettings.current(), came_by_sso=sso.began_session(request)
        )
        if form.is_valid():
            team.update_settings(settings=form.instance, actor=signed_in(request))
            messages.success(request, "The settings are saved.")
            return redirect(self.tab.route)
        return self.form_page(request, form, title=self.tab.label, back_url="")
