"""The pages behind the proponent's link. They show one request, and need no account."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from reviews import downloads
from reviews.errors import Conflict, Invalid
from reviews.forms.requests import AnswerForm, file_choices
from reviews.models import InformationRequest, IssueFile
from reviews.services import reply_files, requests
from reviews.views.frame import errors_on
from reviews.views.intake import receive_file


@login_not_required
@never_cache
def respond(request: HttpRequest, token: str) -> HttpResponse:
    asked = requests.request_for(token)
    if asked is None or not asked.is_open:
        return _render_closed(request, asked)
    form = AnswerForm(request.POST if request.method == "POST" else None, request=asked)
    if form.is_valid():
        with errors_on(form):
            reply_files.describe_files(request=asked, **file_choices(request.POST))
            requests.answer_request(
                request=asked,
                answers=form.answers(),
                reply=form.cleaned_data["reply"],
                files_seen=form.files_seen(),
            )
            return redirect("reviews:respond", token)
    return render(request, "reviews/respond.html", {"form": form, **_files(asked, token)})


@login_not_required
@require_POST
def respond_with_file(request: HttpRequest, token: str) -> HttpResponse:
    asked = requests.request_for(token)
    if asked is None or not asked.is_open:
        return _render_gone(request)
    return receive_file(
        request,
        lambda name, content: requests.add_reply_file(request=asked, name=name, content=content),
    )


@login_not_required
@require_POST
def change_reply_files(request: HttpRequest, token: str) -> HttpResponse:
    """Takes the choices in the list of files, and answers with the list as it then stands."""
    asked, error = requests.request_for(token), ""
    if asked is None or not asked.is_open:
        return _render_gone(request)
    try:
        if removed := request.POST.get("remove"):
            reply_files.remove_file(request=asked, file_id=removed)
        reply_files.describe_files(request=asked, **file_choices(request.POST))
    except (Invalid, Conflict) as refusal:
        error = str(refusal)
    return render(
        request, "reviews/parts/reply_files.html", _files(asked, token) | {"error": error}
    )


@login_not_required
@require_safe
def respond_attachment(request: HttpRequest, token: str, attachment_id: UUID) -> HttpResponseBase:
    """Only what the registry attached: a link that goes astray must not give out the submission."""
    asked = requests.request_for(token)
    if asked is None or not asked.is_open:
        return _render_gone(request)
    files = IssueFile.objects.filter(
        message__issue__request_items__request=asked, message__by__isnull=False
    )
    file = get_object_or_404(files, pk=attachment_id)
    return downloads.stored(file.document, file.name)


def _files(asked: InformationRequest, token: str) -> dict[str, Any]:
    return {
        "asked": asked,
        "token": token,
        "issues": [item.issue for item in asked.items.select_related("issue")],
        "unsent": reply_files.unsent_files(asked),
        "earlier": reply_files.replaceable_files(asked.review),
    }


def _render_gone(request: HttpRequest) -> HttpResponse:
    return render(request, "reviews/respond_closed.html", status=404)


def _render_closed(request: HttpRequest, asked: InformationRequest | None) -> HttpResponse:
    """Shows nothing of the request. Text that came too late is given back to its writer."""
    answered = asked is not None and asked.status == InformationRequest.Status.ANSWERED
    context = {"answered": answered, "unsent": AnswerForm.typed_in(request.POST)}
    return render(request, "reviews/respond_closed.html", context, status=200 if answered else 404)
