"""The pages of a whole version: drafting, comparing, publishing, importing and exporting."""

from typing import Any
from uuid import UUID, uuid4

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from accounts.admin_site import moment
from accounts.views import signed_in
from checklists import selectors
from checklists.admin.base import ChecklistPages, version_or_404
from checklists.admin.forms import DetailsForm, ImportForm, NewChecklistForm
from checklists.errors import ChecklistError
from checklists.files import CONTENT_TYPES, write_checklist
from checklists.models import ChecklistVersion
from checklists.services import editing, install_bundled, versions
from checklists.spec.checklist import ChecklistSpec
from checklists.spec.differences import differences
from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.kinds import DocumentKind
from checklists.spec.parts import digest
from checklists.spec.wording import PACKS

PREVIEWED = "previewed_checklist"  # In the session, between a preview and its confirmation.


@admin.register(ChecklistVersion)
class VersionPages(ChecklistPages):
    list_display = [
        "name",
        "key",
        "label",
        "state",
        "size",
        moment("published_at", "Published"),
        "published_by",
    ]
    search_fields = ["name", "checklist__key"]
    ordering = ["-checklist__is_default", "checklist__key", "-created_at"]
    change_list_template = "checklists/list.html"

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("", self.changelist_view, "checklists_checklistversion_changelist"),
            self.route("add/", self.add, "checklists_checklistversion_add"),
            self.route("import/", self.preview_import, "import_checklist"),
            self.route("import/confirm/", self.confirm_import, "confirm_import"),
            self.route("<uuid:pk>/", self.show, "checklists_checklistversion_change"),
            self.route("<uuid:pk>/details/", self.edit_details, "checklist_details"),
            self.route("<uuid:pk>/differences/", self.compare, "checklist_differences"),
            self.route("<uuid:pk>/export/<slug:format>/", self.export, "export_checklist"),
            self.action("<uuid:pk>/packs/", self.choose_packs, "choose_packs"),
            self.action("<uuid:pk>/copy/", self.copy, "copy_checklist"),
            self.action("<uuid:pk>/publish/", self.publish, "publish_checklist"),
            self.action("<uuid:pk>/retire/", self.retire, "retire_checklist"),
            self.action("<uuid:pk>/default/", self.make_default, "make_default_checklist"),
            self.action("<uuid:pk>/discard/", self.discard, "discard_checklist"),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ChecklistVersion]:
        return selectors.listed_versions().annotate(requirement_count=Count("requirements"))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        install_bundled()
        return super().changelist_view(request, extra_context)

    def back_url(self, request: HttpRequest, obj: ChecklistVersion) -> str:
        return obj.get_absolute_url()

    @admin.display(description="Checklist id")
    def key(self, version: ChecklistVersion) -> str:
        return f"{version.checklist}{' (default)' if version.checklist.is_default else ''}"

    @admin.display(description="Status")
    def state(self, version: ChecklistVersion) -> str:
        revision = f", revision {version.number}" if version.number else ""
        words = version.get_status_display() + revision
        return format_html('<span class="badge {}">{}</span>', version.status, words)

    @admin.display(description="Requirements")
    def size(self, version: Any) -> int:
        return version.requirement_count

    def add(self, request: HttpRequest) -> HttpResponse:
        form = NewChecklistForm(request.POST or None)
        if form.is_valid():
            return redirect(versions.create_draft(spec=form.spec(), actor=signed_in(request)))
        return self.form_page(request, form, title="New checklist", submit="Start a draft")

    def show(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        version = version_or_404(pk)
        current, checklist = selectors.current_version(version.checklist.key), version.spec()
        own = {field.name for field in checklist.field_definitions}
        return self.page(
            request,
            "checklists/version.html",
            title=version.name,
            version=version,
            requirements=version.requirements.prefetch_related("rules"),
            checklist=checklist,
            presets=[field for name, field in BUILT_IN_FIELDS.items() if name not in own],
            built_in_kinds=[kind.label for kind in DocumentKind],
            packs=PACKS,
            is_default=version == current and version.checklist.is_default,
            may_be_default=version == current and not version.checklist.is_default,
            formats=CONTENT_TYPES,
        )

    def edit_details(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        version = version_or_404(pk)
        form = DetailsForm(request.POST or None, instance=version)
        if form.is_valid():
            try:
                editing.save_details(draft=version, actor=signed_in(request))
            except ChecklistError as error:
                form.add_error(None, str(error))
            else:
                return redirect(version)
        back_url = version.get_absolute_url()
        return self.form_page(request, form, title="Name and version", back_url=back_url)

    def compare(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        version = version_or_404(pk)
        spec, earlier = version.spec(), selectors.predecessor(version)
        return self.page(
            request,
            "checklists/compare.html",
            title="Differences",
            version=version,
            earlier=earlier,
            differences=differences(earlier.spec(), spec) if earlier else [],
            obstacles=selectors.obstacles_to_publishing(version) if version.is_draft else [],
            digest=digest(spec),
        )

    def export(self, request: HttpRequest, pk: UUID, format: str) -> HttpResponse:
        if format not in CONTENT_TYPES:
            raise Http404
        spec = version_or_404(pk).spec()
        name = f"{slugify(spec.methodology_id.replace('.', '-')) or 'checklist'}.{format}"
        return HttpResponse(
            write_checklist(spec, format=format),
            content_type=CONTENT_TYPES[format],
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )

    def preview_import(self, request: HttpRequest) -> HttpResponse:
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if not form.is_valid():
            return self.form_page(request, form, title="Import a checklist", submit="Preview")
        spec: ChecklistSpec = form.cleaned_data["file"]
        ticket = uuid4().hex  # Another tab may preview another file meanwhile.
        request.session[PREVIEWED] = {ticket: spec.model_dump_json()}
        earlier = selectors.current_version(spec.methodology_id)
        return self.page(
            request,
            "checklists/preview.html",
            title="Preview",
            spec=spec,
            ticket=ticket,
            lookalike=None if earlier else selectors.lookalike_of(spec),
            earlier=earlier,
            differences=differences(earlier.spec(), spec) if earlier else [],
        )

    def confirm_import(self, request: HttpRequest) -> HttpResponse:
        previewed = request.session.get(PREVIEWED, {}).get(request.POST.get("ticket"))
        if previewed is None:
            messages.error(request, "That preview is no longer open. Choose the file again.")
            return redirect("admin:import_checklist")
        del request.session[PREVIEWED]
        spec = ChecklistSpec.model_validate_json(previewed)
        return redirect(versions.create_draft(spec=spec, actor=signed_in(request)))

    def choose_packs(self, request: HttpRequest, version: ChecklistVersion) -> None:
        packs = request.POST.getlist("packs")
        editing.choose_packs(draft=version, packs=packs, actor=signed_in(request))
        messages.success(request, "Saved the packs.")

    def copy(self, request: HttpRequest, version: ChecklistVersion) -> str:
        return versions.copy_to_draft(version=version, actor=signed_in(request)).get_absolute_url()

    def publish(self, request: HttpRequest, version: ChecklistVersion) -> None:
        seen = request.POST.get("digest", "")
        versions.publish(draft=version, actor=signed_in(request), digest_seen=seen)
        messages.success(request, "Published. Existing reviews keep the version that they have.")

    def retire(self, request: HttpRequest, version: ChecklistVersion) -> None:
        versions.retire(version=version, actor=signed_in(request))

    def make_default(self, request: HttpRequest, version: ChecklistVersion) -> None:
        versions.make_default(checklist=version.checklist, actor=signed_in(request))

    def discard(self, request: HttpRequest, version: ChecklistVersion) -> str:
        versions.discard_draft(draft=version, actor=signed_in(request))
        return reverse(self.tab.route)
