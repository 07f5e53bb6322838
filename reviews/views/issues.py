"""The issue log of a review, as the team sees it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts.views import signed_in
from reviews import downloads, permissions
from reviews.errors import Invalid, Refused
from reviews.forms.issues import Choice, IssueForm, SelectedWordsForm, ThreadForm
from reviews.models import Issue, IssueFile, Review
from reviews.selectors.issues import issues_of, quoted_places
from reviews.selectors.passages import Place, Places, checks_of
from reviews.selectors.questions import question_on
from reviews.selectors.quotations import quotation
from reviews.selectors.rows import failing_rows, rows_of
from reviews.services import issues
from reviews.views.frame import (
    errors_on,
    file_or_404,
    is_partial,
    render_review,
    review_or_404,
    valid_data,
)


@require_safe
def issue_log(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    return render_review(request, review, "issues/log", issues=issues_of(review))


def new_issue(request: HttpRequest, review_id: UUID) -> HttpResponse:
    """The address may name a `row` to start from, and words that were selected on a page."""
    review = _review_to_work_on(request, review_id)
    if is_partial(request):
        return HttpResponseClientRedirect(request.get_full_path())
    selected, code = _selected(request, review), request.GET.get("row", "")
    failing = failing_rows(review).filter(code=code).first() if code.isprintable() else None
    initial = {
        "codes": [code],
        "quotes": [place.key for place in selected],
        "text": question_on(failing) if failing else "",
    }
    form = _form(request, review, selected, initial)
    if form.is_valid():
        with errors_on(form):
            issue = issues.raise_issue(review=review, actor=signed_in(request), **form.content())
            messages.success(request, f"Raised {issue}. It goes out with the next request.")
            return redirect(issue)
    return render_review(request, review, "issues/form", form=form)


def amend_issue(request: HttpRequest, review_id: UUID, issue_id: UUID) -> HttpResponse:
    review = _review_to_work_on(request, review_id)
    issue = get_object_or_404(review.issues, pk=issue_id)
    quoted = quoted_places(issue)
    initial = {name: getattr(issue, name) for name in ("kind", "text", "codes", "revision")}
    form = _form(request, review, quoted, initial | {"quotes": [place.key for place in quoted]})
    form.fields["text"].disabled = issues.has_fixed_wording(issue)
    if form.is_valid():
        with errors_on(form):
            content, revision = form.content(), form.cleaned_data["revision"]
            offered = {choice.row.code for choice in form.choices}
            content["codes"] += [code for code in issue.codes if code not in offered]
            issues.amend_issue(issue=issue, actor=signed_in(request), revision=revision, **content)
            return redirect(issue)
    return render_review(request, review, "issues/form", form=form, issue=issue)


def issue_page(request: HttpRequest, review_id: UUID, issue_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    issue = get_object_or_404(review.issues, pk=issue_id)
    form = ThreadForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        _review_to_work_on(request, review_id)
    if form.is_valid():
        with errors_on(form):
            _act(request, issue, **form.cleaned_data)
            return redirect(issue)
    issue = issues_of(review).get(pk=issue_id)
    rows = rows_of(review).filter(code__in=issue.codes)
    places = quoted_places(issue)
    return render_review(
        request, review, "issues/issue", issue=issue, form=form, places=places, rows=rows
    )


@require_safe
def issue_file(request: HttpRequest, review_id: UUID, attachment_id: UUID) -> FileResponse:
    files = IssueFile.objects.filter(message__issue__review=review_or_404(request, review_id))
    file = get_object_or_404(files, pk=attachment_id)
    return downloads.stored(file.document, file.name)


def _act(request: HttpRequest, issue: Issue, action: str, text: str, revision: int | None) -> None:
    user, files = signed_in(request), request.FILES.getlist("files")
    if action == "write":
        attached = [(file.name or "file", file.file) for file in files if file.file]
        issues.write_on_issue(issue=issue, actor=user, text=text, files=attached)
    elif files:
        raise Invalid("Add the files to the thread first. Choose them again.")
    elif action == "reopen":
        issues.reopen_issue(issue=issue, actor=user, note=text, revision=revision)
    else:
        withdraw = action == "withdraw"
        issues.close_issue(issue=issue, actor=user, note=text, withdraw=withdraw, revision=revision)


def _review_to_work_on(request: HttpRequest, review_id: UUID) -> Review:
    """A wrong state is left for the service to refuse, so that what was typed is shown again."""
    review = review_or_404(request, review_id)
    refusal = permissions.refusal(signed_in(request), permissions.DECIDE, review)
    if isinstance(refusal, Refused):
        raise refusal
    return review


def _selected(request: HttpRequest, review: Review) -> list[Place]:
    if "words" not in request.GET:
        return []
    try:
        chosen = valid_data(SelectedWordsForm(request.GET))
        file = file_or_404(review, chosen["file"])
        return [Place(quotation(file, chosen["page"], chosen["words"]), file)]
    except Invalid as error:
        raise Http404 from error


def _form(
    request: HttpRequest, review: Review, quoted: list[Place], initial: dict[str, Any]
) -> IssueForm:
    places, taken = Places(review), {place.key for place in quoted}

    def others(found: list[Place]) -> list[Place]:
        return list({place.key: place for place in found if place.key not in taken}.values())

    rows = sorted(rows_of(review), key=lambda row: row.code not in initial["codes"])
    of_checks = [place for _, cited in checks_of(review) for place in cited]
    return IssueForm(
        request.POST if request.method == "POST" else None,
        choices=[Choice(row, others(places.of(row.finding.record.citations))) for row in rows],
        other_places=[*quoted, *others(of_checks)],
        initial=initial,
    )
