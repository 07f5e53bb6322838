"""Browsing the operator's sources, and taking files from them."""

from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import trigger_client_event

from accounts.views import signed_in
from documents.sources import source_named, source_names
from documents.sources.base import SourceError
from reviews.forms.cases import NewReviewForm
from reviews.models import SourceFolder
from reviews.selectors.folders import in_natural_order
from reviews.selectors.grid import visible_batches
from reviews.selectors.sources import changes_in
from reviews.services import batches, cases, source_folders
from reviews.views.frame import errors_as_messages, errors_on, is_partial, review_or_404


def browse(request: HttpRequest) -> HttpResponse:
    if not (names := source_names()):
        raise Http404
    name, path = request.GET.get("source", names[0]), request.GET.get("path", "")
    parts = path.split("/") if path else []
    form = NewReviewForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {
        "sources": names,
        "source": name,
        "prefix": path and f"{path}/",
        "crumbs": [(part, "/".join(parts[: depth + 1])) for depth, part in enumerate(parts)],
        "form": form,
    }
    try:
        entries = source_named(name).entries(path)
    except SourceError as error:
        context["error"] = str(error)
        return render(request, "sources/browse.html", context, status=404)
    if form.is_valid():
        with errors_on(form), transaction.atomic():
            return _open(request, form, name, path)
    entries.sort(key=lambda entry: (not entry.is_folder, in_natural_order(entry.name)))
    return render(request, "sources/browse.html", context | {"entries": entries})


def review_changes(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    folder = get_object_or_404(SourceFolder, review=review)
    return _changes(request, folder, reverse("reviews:files", args=[review.pk]))


def batch_changes(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch = get_object_or_404(visible_batches(signed_in(request)), pk=batch_id)
    return _changes(request, get_object_or_404(SourceFolder, batch=batch), batch.get_absolute_url())


def _open(request: HttpRequest, form: NewReviewForm, source: str, path: str) -> HttpResponse:
    user, version = signed_in(request), form.cleaned_data["version"]
    if "batch" in request.POST:
        name = form.instance.name or PurePosixPath(path).name or source
        batch = batches.open_batch(actor=user, name=name)
        source_folders.link(owner=batch, actor=user, source=source, path=path)
        chosen = {"version": version.pk, "local_only": form.instance.local_only or ""}
        return redirect(f"{batch.get_absolute_url()}?{urlencode(chosen)}")
    review = cases.open_review(actor=user, project=form.instance, version=version)
    source_folders.link(owner=review, actor=user, source=source, path=path)
    return redirect("reviews:files", review.pk)


def _changes(request: HttpRequest, folder: SourceFolder, back: str) -> HttpResponse:
    """A page asks for its panel while a transfer is under way, and renews its files at the end."""
    context: dict[str, Any] = {"folder": folder, "back": back}
    if is_partial(request):
        panel = render(request, "sources/panel.html", context)
        return panel if folder.is_transferring else trigger_client_event(panel, "uploaded")
    with errors_as_messages(request):
        if request.method == "POST":
            source_folders.start_transfer(folder=folder, actor=signed_in(request))
            return redirect(back)
        source_folders.require_right(folder, signed_in(request))
        try:
            context["changes"] = changes_in(folder)
        except SourceError as error:
            context["error"] = str(error)
        return render(request, "sources/changes.html", context)
    return redirect(back)
