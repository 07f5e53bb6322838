"""Opens a review, takes its files in, and starts its runs."""

from collections.abc import Callable
from typing import IO
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh, trigger_client_event

from accounts.views import signed_in
from documents.models import Page, Reading
from documents.reading.model import LayerUse
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.forms.cases import NewReviewForm
from reviews.models import Run
from reviews.selectors.editions import edition_files
from reviews.selectors.engines import default_engine, usable_engines
from reviews.selectors.files import files_of, kinds_of, reading_notes
from reviews.selectors.runs import latest_run
from reviews.selectors.sources import folder_of
from reviews.services import cases, intake, runs
from reviews.services import files as file_services
from reviews.views.frame import (
    errors_as_messages,
    errors_on,
    file_or_404,
    render_review,
    review_or_404,
)


def new_review(request: HttpRequest) -> HttpResponse:
    form = NewReviewForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_on(form):
            version = form.cleaned_data["version"]
            review = cases.open_review(
                actor=signed_in(request), project=form.instance, version=version
            )
            return redirect("reviews:files", review.pk)
    return render(request, "reviews/new.html", {"form": form})


@require_safe
def files(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    source_folder = folder_of(review)
    last, notes = latest_run(review), reading_notes(review)
    submitted = files_of(review).select_related("round", "document")
    return render_review(
        request,
        review,
        "files",
        files=[(file, notes.get(file.pk)) for file in submitted],
        editions=edition_files(review),
        source_folder=source_folder,
        kinds=kinds_of(review),
        engines=usable_engines(review.project),
        engine=last.engine if last else default_engine(review.project),
    )


@require_POST
def upload(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review, user = review_or_404(request, review_id), signed_in(request)
    return receive_file(
        request,
        lambda name, content: intake.add_upload(
            review=review, actor=user, name=name, content=content
        ),
    )


def receive_file(
    request: HttpRequest, add: Callable[[str, IO[bytes]], list[intake.Arrival]]
) -> HttpResponse:
    """A browser sends one file at a time, so that each has its own progress and result."""
    sent = request.FILES.get("file")
    name = request.POST.get("path") or (sent and sent.name) or "file"
    try:
        if sent is None:
            raise Invalid("No file arrived.")
        arrivals, status = add(name, sent), 200
    except (Invalid, Conflict) as error:
        arrivals = [intake.Arrival(name, intake.Result.REFUSED, str(error))]
        status = 409 if isinstance(error, Conflict) else 422
    return render(request, "reviews/parts/arrivals.html", {"arrivals": arrivals}, status=status)


@require_safe
def file_detail(request: HttpRequest, review_id: UUID, file_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    file = file_or_404(review, file_id)
    return render_review(
        request,
        review,
        "file",
        file=file,
        pages=Page.objects.filter(reading=file.reading_id).defer("data", "text"),
        notes=Reading.objects.filter(submittedfile=file)
        .values_list("parts__notes", flat=True)
        .first(),
        layers=file.layers,
        layer_uses=list(LayerUse),
        can_change=permissions.may(signed_in(request), permissions.INTAKE, file.review),
    )


@require_POST
def change_file(request: HttpRequest, review_id: UUID, file_id: UUID) -> HttpResponse:
    review, user, sent = review_or_404(request, review_id), signed_in(request), request.POST
    file = file_or_404(review, file_id)
    with errors_as_messages(request):
        if "kind" in sent:
            file_services.set_kind(file=file, actor=user, kind=sent.get("kind", ""))
        elif "reason" in sent:
            file_services.set_aside(file=file, actor=user, reason=sent.get("reason", ""))
        elif "ocr" in sent:
            file_services.read_by_ocr(file=file, actor=user, every_page=sent["ocr"] == "all")
        else:
            file_services.restore(file=file, actor=user)
        messages.success(request, "Saved. It takes effect with the next run.")
    return redirect("reviews:files", review.pk)


@require_POST
def start_run(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    with errors_as_messages(request):
        engine = request.POST.get("engine", "")
        runs.start_run(review=review, actor=signed_in(request), engine=engine)
    return redirect("reviews:workspace", review.pk)


@require_safe
def progress(request: HttpRequest, review_id: UUID) -> HttpResponse:
    """Pages ask for this while a run is under way, and bring themselves up to date at its end."""
    review = review_or_404(request, review_id)
    first = "first" in request.GET
    response = render_review(request, review, "parts/run_status", first=first)
    if review.runs.filter(status=Run.Status.RUNNING, trial=False).exists():
        return response
    return HttpResponseClientRefresh() if first else trigger_client_event(response, "run-ended")
