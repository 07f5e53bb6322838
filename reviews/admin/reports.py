"""The team's letterhead, and the Word templates of checklists."""

from io import BytesIO
from uuid import UUID

from django.contrib import admin, messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from accounts.admin_site import Pages, Tab
from accounts.views import signed_in
from reviews import downloads
from reviews.admin.trials import SHOWN, SearchForm
from reviews.forms.reports import LetterheadForm, TemplateForm, TemplateTrialForm
from reviews.models import Letterhead, ReportTemplate, Review
from reviews.reports.placeholders import described_fields
from reviews.selectors.queues import named_by
from reviews.services import report_design
from reviews.services.exports import stored_bytes
from reviews.views.frame import errors_as_messages, errors_on, valid_data


@admin.register(ReportTemplate)
class ReportPages(Pages):
    tab = Tab(15, "Reports", "admin:reports")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("", self.overview, "reports"),
            self.route("logo/", self.logo, "report_logo"),
            self.route("starter/", self.starter, "starter_template"),
            self.route("<uuid:pk>/", self.trial, "report_template"),
            self.route("<uuid:pk>/file/", self.original, "report_template_file"),
            self.route("<uuid:pk>/use/", self.use, "use_report_template"),
        ]

    def overview(self, request: HttpRequest) -> HttpResponse:
        actor, current = signed_in(request), Letterhead.current()
        letterhead, upload = LetterheadForm(initial={"name": current.name}), TemplateForm()
        if "checklist" in request.POST:
            upload = TemplateForm(request.POST, request.FILES)
        elif request.method == "POST":
            letterhead = LetterheadForm(request.POST, request.FILES)
        if letterhead.is_valid():
            with errors_on(letterhead):
                report_design.set_letterhead(actor=actor, **letterhead.cleaned_data)
                messages.success(request, "The letterhead is saved.")
                return redirect(self.tab.route)
        if upload.is_valid():
            with errors_on(upload):
                checklist, file = upload.cleaned_data["checklist"], upload.cleaned_data["file"]
                template = report_design.add_template(
                    checklist=checklist, actor=actor, name=file.name, content=file
                )
                return redirect("admin:report_template", template.pk)
        if current.logo_id is None:
            del letterhead.fields["remove_logo"]
        return self.page(
            request,
            "reports/admin.html",
            title=self.tab.label,
            letterhead=letterhead,
            logo=current.logo_id,
            upload=upload,
            templates=ReportTemplate.objects.select_related("checklist", "by"),
            placeholders=described_fields(),
        )

    def trial(self, request: HttpRequest, pk: UUID) -> HttpResponseBase:
        template, filled = get_object_or_404(ReportTemplate, pk=pk), None
        to_download = "edition" in request.GET
        if to_download or request.method == "POST":
            with errors_as_messages(request):
                choices = valid_data(TemplateTrialForm(request.POST or request.GET))
                filled = report_design.try_template(
                    template=template, actor=signed_in(request), **choices
                )
        if filled and to_download:
            return downloads.attachment(BytesIO(filled.content), f"trial-{template.name}")
        search = SearchForm(request.GET)
        words = search.cleaned_data["q"] if search.is_valid() else ""
        reviews = Review.objects.exclude(current_run=None).filter(named_by(words))
        of_its_checklist = Q(version__checklist=template.checklist_id)
        reviews = reviews.alias(own=of_its_checklist).order_by("-own", "-created_at")
        return self.page(
            request,
            "reports/trial.html",
            title=template.name,
            word_template=template,
            words=words,
            reviews=reviews.select_related("project", "version")[:SHOWN],
            blocks=filled and [(isinstance(each, str), each) for each in filled.text],
        )

    @method_decorator(require_POST)
    def use(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        template, actor = get_object_or_404(ReportTemplate, pk=pk), signed_in(request)
        with errors_as_messages(request):
            if "stop" in request.POST:
                report_design.stop_using_template(template=template, actor=actor)
                messages.success(request, f"{template} is no longer used.")
            else:
                report_design.use_template(template=template, actor=actor)
                messages.success(
                    request, f"Word reports of {template.checklist} now use {template}."
                )
        return redirect(self.tab.route)

    def original(self, request: HttpRequest, pk: UUID) -> HttpResponseBase:
        template = get_object_or_404(ReportTemplate, pk=pk)
        return downloads.stored(template.document, template.name)

    def starter(self, request: HttpRequest) -> HttpResponseBase:
        from reviews.reports.starter import starter_template  # python-docx is slow to load.

        content = starter_template(stored_bytes(Letterhead.current().logo_id or ""))
        return downloads.attachment(BytesIO(content), "report-template.docx")

    def logo(self, request: HttpRequest) -> HttpResponse:
        if (sha256 := Letterhead.current().logo_id) is None:
            raise Http404
        return HttpResponse(stored_bytes(sha256), content_type="image/png")
