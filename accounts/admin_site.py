"""Django's admin in the product's own frame, behind the product's own sign-in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, URLResolver, path, re_path, reverse
from django.utils.decorators import method_decorator
from django.utils.formats import date_format
from django.utils.timezone import localtime

# Libraries register these. Their pages would show secrets and change rights unaudited.
FOREIGN_APPS = {"auth", "account", "mfa", "socialaccount"}
_APP_INDEX = r"^(?P<app_label>checklists|reviews|accounts|audit)/$"


@dataclass(frozen=True, order=True)
class Tab:
    position: int
    label: str
    route: str


def moment(name: str, heading: str) -> Callable[[Any], str]:
    """A list's column for a time, written as the other pages write it."""

    @admin.display(description=heading)
    def column(row: Any) -> str:
        at = getattr(row, name)
        return date_format(localtime(at), "j M Y, H:i") if at else ""

    return column


class AdminSite(admin.AdminSite):
    site_title = site_header = "Administration"
    final_catch_all_view = False

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.disable_action("delete_selected")
        self.empty_value_display = "–"

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        models = (
            model_or_iterable if isinstance(model_or_iterable, Iterable) else [model_or_iterable]
        )
        ours = [model for model in models if model._meta.app_label not in FOREIGN_APPS]
        super().register(ours, admin_class, **options)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Django's route for an app's index changes with what is registered. This one does not."""
        routes = [each for each in super().get_urls() if getattr(each, "name", "") != "app_list"]
        return [*routes, re_path(_APP_INDEX, self.admin_view(self.app_index), name="app_list")]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        return []  # The tabs take its place.

    def tabs(self) -> list[Tab]:
        return sorted({pages.tab for pages in self._registry.values() if hasattr(pages, "tab")})

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | {"tabs": self.tabs()}

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect(self.tabs()[0].route)

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return self.index(request)

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one sign-in page, so its rate limit and its two-factor codes cover the admin."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next", reverse("admin:index")))
        if not self.has_permission(request):
            raise PermissionDenied("Only an admin can open the administration pages.")
        return self.index(request)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")

    def password_change_done(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return self.index(request)


class Pages(admin.ModelAdmin):
    """The base of every model's pages. Services do the writing, and the audit trail the logging."""

    tab: Tab
    introduction = ""
    actions = None
    sortable_by = ()
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER

    def get_urls(self) -> list[URLPattern]:
        kept = ("_changelist", "_add", "_change", "_delete")
        return [route for route in super().get_urls() if (route.name or "").endswith(kept)]

    def route(self, pattern: str, view: Callable[..., Any], name: str) -> URLPattern:
        """A further page, for admins only."""
        return path(pattern, self.admin_site.admin_view(view), name=name)

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        frame = self.admin_site.each_context(request) | {"pages": self}
        return render(request, template, frame | context)

    def form_page(self, request: HttpRequest, form: BaseForm, **context: Any) -> HttpResponse:
        context.setdefault("back_url", reverse(self.tab.route))
        return self.page(request, "admin/form.html", form=form, **context)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = {"title": self.tab.label, "pages": self}
        return super().changelist_view(request, title | (extra_context or {}))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        back = self.back_url(request, context["original"])
        context.update(pages=self, back_url=back, form=context["adminform"].form)
        return super().render_change_form(request, context, *args, **kwargs)

    def back_url(self, request: HttpRequest, obj: Any) -> str:
        """Where a form leads when it is saved or cancelled."""
        return reverse(self.tab.route)

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        return self.response_change(request, obj)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        self.message_user(request, f"Saved: {obj}.", "success")
        return redirect(self.back_url(request, obj))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def log_addition(self, *args: Any) -> Any:
        """Nothing: see the audit trail."""

    def log_change(self, *args: Any) -> Any:
        """Nothing: see the audit trail."""
