"""The admin's pages for webhooks and their deliveries."""

from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from accounts.admin_site import Pages, Tab
from accounts.views import signed_in
from webhooks import addresses, outbox, services
from webhooks.models import Event, Webhook


class WebhookForm(forms.ModelForm):
    events = forms.MultipleChoiceField(choices=Event, widget=forms.CheckboxSelectMultiple)

    class Meta:
        model = Webhook
        fields = services.SETTINGS_FIELDS

    def clean_url(self) -> str:
        """Only a new one, so that a webhook whose host has gone can still be switched off."""
        url = self.cleaned_data["url"]
        if url != self.instance.url:
            try:
                addresses.resolve(url)
            except addresses.AddressError as error:
                raise forms.ValidationError(str(error)) from error
        return url


@admin.register(Webhook)
class WebhookPages(Pages):
    tab = Tab(45, "Webhooks", "admin:webhooks")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("", self.overview, "webhooks"),
            self.route("add/", self.add, "add_webhook"),
            self.route("<uuid:pk>/", self.deliveries, "webhook"),
            self.route("<uuid:pk>/change/", self.change, "change_webhook"),
            self.route("<uuid:pk>/test/", self.test, "test_webhook"),
            self.route("<uuid:pk>/resend/", self.resend, "resend_to_webhook"),
            self.route("<uuid:pk>/secret/", self.replace_secret, "replace_webhook_secret"),
            self.route("<uuid:pk>/remove/", self.remove, "remove_webhook"),
        ]

    def overview(self, request: HttpRequest) -> HttpResponse:
        webhooks = [(each, each.deliveries.first()) for each in Webhook.objects.all()]
        return self.page(request, "webhooks/list.html", title="Webhooks", webhooks=webhooks)

    def add(self, request: HttpRequest) -> HttpResponse:
        form = WebhookForm(request.POST or None, initial={"events": Event.values})
        if form.is_valid():
            secret = services.add_webhook(webhook=form.instance, actor=signed_in(request))
            return self._show_secret(request, form.instance, secret)
        return self.form_page(request, form, title="New webhook", submit="Add")

    def deliveries(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        webhook = get_object_or_404(Webhook, pk=pk)
        paginator = Paginator(webhook.deliveries.all(), self.list_per_page)
        page = paginator.get_page(request.GET.get("page"))
        return self.page(
            request, "webhooks/webhook.html", title=webhook, webhook=webhook, page=page
        )

    def change(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        form = WebhookForm(request.POST or None, instance=get_object_or_404(Webhook, pk=pk))
        if form.is_valid():
            services.change_webhook(webhook=form.instance, actor=signed_in(request))
            return redirect("admin:webhook", pk)
        return self.form_page(request, form, title="Change the webhook")

    @method_decorator(require_POST)
    def test(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        result = outbox.send_test(get_object_or_404(Webhook, pk=pk))
        (messages.success if result.accepted else messages.error)(request, result.message)
        return redirect("admin:webhook", pk)

    @method_decorator(require_POST)
    def resend(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        webhook = get_object_or_404(Webhook, pk=pk)
        count = services.send_again(webhook=webhook, actor=signed_in(request))
        messages.success(request, f"{count} event(s) will be sent again.")
        return redirect("admin:webhook", pk)

    @method_decorator(require_POST)
    def replace_secret(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        webhook = get_object_or_404(Webhook, pk=pk)
        secret = services.replace_secret(webhook=webhook, actor=signed_in(request))
        return self._show_secret(request, webhook, secret)

    @method_decorator(require_POST)
    def remove(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        webhook = get_object_or_404(Webhook, pk=pk)
        services.remove_webhook(webhook=webhook, actor=signed_in(request))
        messages.success(request, f"Removed “{webhook}”.")
        return redirect(self.tab.route)

    def _show_secret(self, request: HttpRequest, webhook: Webhook, secret: str) -> HttpResponse:
        context = {"title": webhook, "webhook": webhook, "secret": secret}
        return self.page(request, "webhooks/secret.html", **context)
