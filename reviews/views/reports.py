"""A review's Report page, and the downloads of its reports."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_GET

from accounts.views import signed_in
from reviews import downloads, permissions
from reviews.errors import Refused, ReviewError
from reviews.forms.reports import DownloadForm, ReportTextForm
from reviews.reports.content import report_of
from reviews.selectors.reports import report_text_of, summary_is_outdated, template_in_use
from reviews.selectors.snapshots import snapshot_of
from reviews.services.exports import export_report
from reviews.services.report_text import write_report_text
from reviews.views.frame import errors_on, render_review, review_or_404, valid_data


def report_page(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review, user = review_or_404(request, review_id), signed_in(request)
    posted = request.POST.copy() if request.method == "POST" else None
    refusal = permissions.refusal(user, permissions.DECIDE, review)
    if posted is not None and isinstance(refusal, Refused):
        raise refusal
    if review.current_run_id is None:
        return redirect("reviews:files", review.pk)
    snapshot, text = snapshot_of(review), report_text_of(review)
    form = ReportTextForm(posted, snapshot=snapshot, text=text)
    if posted is not None and form.is_valid():
        with errors_on(form):
            write_report_text(review=review, actor=user, **form.written())
            messages.success(request, "The summary and cover are saved.")
            return redirect("reviews:report_page", review.pk)
        posted["seen"] = str(text.pk) if text else ""  # The page now shows what is stored.
    latest = template_in_use(review.version.checklist_id)
    return render_review(
        request,
        review,
        "report",
        form=form,
        report=report_of(snapshot),
        summary_is_outdated=not review.is_closed and summary_is_outdated(review),
        has_template=bool(snapshot.template),
        newer_template=latest if latest and latest.document_id != snapshot.template else None,
        approvals=review.approvals.defer("snapshot").select_related("by").order_by("-created_at"),
    )


@require_GET
def report(request: HttpRequest, review_id: UUID, format: str) -> HttpResponseBase:
    review = review_or_404(request, review_id)
    try:
        choices = valid_data(DownloadForm(request.GET))
        seal = choices.pop("seal")
        approval = get_object_or_404(review.approvals, pk=seal) if seal else None
        export = export_report(
            review=review, actor=signed_in(request), format=format, approval=approval, **choices
        )
    except ReviewError as error:
        messages.error(request, str(error))
        return redirect("reviews:report_page", review.pk)
    return downloads.attachment(export.content, export.name)
