from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from accounts.admin_site import Pages, Tab
from checklists.errors import ChecklistError
from checklists.models import ChecklistVersion
from checklists.selectors import listed_versions


class ChecklistPages(Pages):
    tab = Tab(10, "Checklists", "admin:checklists_checklistversion_changelist")

    def action(
        self, pattern: str, act: Callable[[HttpRequest, Any], str | None], name: str
    ) -> URLPattern:
        """A button that acts on one row, then shows the page that `act` names or the row's own."""

        @require_POST
        @wraps(act)
        def view(request: HttpRequest, pk: UUID) -> HttpResponse:
            row = get_object_or_404(self.get_queryset(request), pk=pk)
            page = self.back_url(request, row)
            try:
                page = act(request, row) or page
            except ChecklistError as error:
                messages.error(request, f"Nothing was changed. {' '.join(error.problems)}")
            return redirect(page)

        return self.route(pattern, view, name)


def version_or_404(pk: UUID) -> ChecklistVersion:
    return get_object_or_404(listed_versions(), pk=pk)
