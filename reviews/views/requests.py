"""Requests for information, as the team sees them."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.views import signed_in
from reviews import permissions
from reviews.errors import Refused
from reviews.forms.requests import RenewalForm, RequestForm
from reviews.models import Review
from reviews.selectors.issues import unresolved_issues
from reviews.selectors.rows import rows_of
from reviews.services import requests
from reviews.services.notifications import has_mail_server
from reviews.views.frame import (
    errors_as_messages,
    errors_on,
    render_review,
    review_or_404,
    valid_data,
)


@require_safe
def request_list(request: HttpRequest, review_id: UUID) -> HttpResponse:
    return _render_list(request, review_or_404(request, review_id))


@never_cache
def new_request(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review, user = review_or_404(request, review_id), signed_in(request)
    if isinstance(refusal := permissions.refusal(user, permissions.DECIDE, review), Refused):
        raise refusal
    form = RequestForm(
        request.POST if request.method == "POST" else None,
        rows=list(rows_of(review)),
        issues=list(unresolved_issues(review)),
        drafts=requests.draft_questions(review),
        initial={"recipient": review.project.proponent_email},
    )
    if form.is_valid():
        with errors_on(form):
            link = requests.send_request(review=review, actor=user, **form.request())
            return _render_list(request, review, link)
    return render_review(request, review, "request_new", form=form, can_mail=has_mail_server())


@require_POST
@never_cache
def renew(request: HttpRequest, review_id: UUID, request_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    asked = get_object_or_404(review.requests, pk=request_id)
    with errors_as_messages(request):
        days = valid_data(RenewalForm(request.POST))["days"]
        link = requests.renew_link(request=asked, actor=signed_in(request), days=days)
        return _render_list(request, review, link)
    return redirect("reviews:requests", review.pk)


@require_POST
def revoke(request: HttpRequest, review_id: UUID, request_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    asked = get_object_or_404(review.requests, pk=request_id)
    with errors_as_messages(request):
        requests.revoke_request(request=asked, actor=signed_in(request))
        messages.success(request, "The request is revoked, and its link no longer works.")
    return redirect("reviews:requests", review.pk)


def _render_list(
    request: HttpRequest, review: Review, link: requests.Link | None = None
) -> HttpResponse:
    sent = review.requests.select_related("by").prefetch_related("items__issue", "files__replaces")
    return render_review(
        request, review, "requests", requests=sent, link=link, can_mail=has_mail_server()
    )
