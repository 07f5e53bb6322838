"""The site's audit trail, to read only. Each review shows its own."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.admin_site import Pages, Tab, moment
from audit.models import AuditEvent
from audit.trail import SITE_CHAIN


@admin.register(AuditEvent)
class TrailPages(Pages):
    tab = Tab(50, "Audit trail", "admin:audit_auditevent_changelist")
    introduction = (
        "Sign-ins, and changes to checklists, users and settings. Reviews have their own."
    )
    list_display = ["number", moment("at", "When"), "who", "summary"]
    list_display_links = ["summary"]
    search_fields = ["summary", "actor_name"]
    ordering = ["-number"]
    change_form_template = "accounts/audit_event.html"
    fields = ["summary"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEvent]:
        return super().get_queryset(request).filter(chain=SITE_CHAIN)

    def who(self, event: AuditEvent) -> str:
        return event.actor_name

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
