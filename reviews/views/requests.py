"""Requests for information: the reviewer's side, and the page behind the proponent's link."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.views import signed_in
from reviews import permissions
from reviews.errors import Refused
from reviews.forms.requests import AnswerForm, RequestForm
from reviews.models import InformationRequest, Review
from reviews.selectors.rows import rows_of
from reviews.services import requests
from reviews.views.frame import errors_as_messages, errors_on, render_review, review_or_404
from reviews.views.intake import receive_file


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
        drafts=requests.draft_questions(review),
        initial={"recipient": review.project.proponent_email},
    )
    if form.is_valid():
        with errors_on(form):
            link = requests.send_request(review=review, actor=user, **form.request())
            return _render_list(request, review, link)
    return render_review(request, review, "request_new", form=form)


@require_POST
@never_cache
def renew(request: HttpRequest, review_id: UUID, request_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    asked = get_object_or_404(review.requests, pk=request_id)
    with errors_as_messages(request):
        link = requests.renew_link(request=asked, actor=signed_in(request))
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


@login_not_required
@never_cache
def respond(request: HttpRequest, token: str) -> HttpResponse:
    asked = requests.request_for(token)
    if asked is None or not asked.is_open:
        return _render_closed(request, asked)
    form = AnswerForm(request.POST if request.method == "POST" else None, request=asked)
    if form.is_valid():
        with errors_on(form):
            reply = form.cleaned_data["reply"]
            requests.answer_request(request=asked, answers=form.answers(), reply=reply)
            return redirect("reviews:respond", token)
    context = {"asked": asked, "form": form, "token": token, "sent": asked.files_sent()}
    return render(request, "reviews/respond.html", context)


@login_not_required
@require_POST
def respond_with_file(request: HttpRequest, token: str) -> HttpResponse:
    asked = requests.request_for(token)
    if asked is None or not asked.is_open:
        return render(request, "reviews/respond_closed.html", status=404)
    return receive_file(
        request,
        lambda name, content: requests.add_reply_file(request=asked, name=name, content=content),
    )


def _render_list(
    request: HttpRequest, review: Review, link: requests.Link | None = None
) -> HttpResponse:
    sent = review.requests.select_related("by").prefetch_related("items")
    return render_review(request, review, "requests", requests=sent, link=link)


def _render_closed(request: HttpRequest, asked: InformationRequest | None) -> HttpResponse:
    """Shows nothing of the request. Text that came too late is given back to its writer."""
    answered = asked is not None and asked.status == InformationRequest.Status.ANSWERED
    context = {"answered": answered, "unsent": AnswerForm.typed_in(request.POST)}
    return render(request, "reviews/respond_closed.html", context, status=200 if answered else 404)
