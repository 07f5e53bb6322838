"""Batches: their list, their import, and the grid."""

from typing import IO
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.views import signed_in
from reviews import permissions
from reviews.forms.batches import CorrectionForm, NewBatchForm, StartForm
from reviews.forms.rows import ConfirmForm
from reviews.models import Batch, BatchFile, Project, Run
from reviews.selectors import grid as grids
from reviews.selectors.engines import default_model, spending_cap
from reviews.selectors.folders import layout_of
from reviews.selectors.health import health
from reviews.selectors.runs import steps_under_way
from reviews.selectors.sources import folder_of
from reviews.services import batches, bulk
from reviews.services.intake import Arrival
from reviews.views.frame import errors_as_messages, errors_on, valid_data
from reviews.views.intake import receive_file
from reviews.views.lists import PAGE_SIZE, report

FARMS_A_PAGE = 100
_LONGEST_SELECTION = 40
_ROOM_FOR_WORDS = 6  # With more columns than this, a cell shows only its mark.


@require_safe
def batch_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    paginator = Paginator(grids.visible_batches(user).select_related("created_by"), PAGE_SIZE)
    page = paginator.get_page(request.GET.get("page"))
    context = {"page": page, "batches": grids.with_counts(user, list(page))}
    return render(request, "portfolio/batches.html", context)


def new_batch(request: HttpRequest) -> HttpResponse:
    form = NewBatchForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_on(form):
            batch = batches.open_batch(actor=signed_in(request), name=form.cleaned_data["name"])
            return redirect(batch)
    return render(request, "portfolio/new_batch.html", {"form": form})


@require_safe
@never_cache
def batch_page(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch = _batch_or_404(request, batch_id)
    if batch.reviews.exists():
        return _render_grid(request, batch)
    return _render_import(request, batch, StartForm(initial=request.GET.dict()))


@require_POST
def upload(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch, user = _batch_or_404(request, batch_id), signed_in(request)
    selection = slugify(request.POST.get("selection", ""))[:_LONGEST_SELECTION]

    def add(name: str, content: IO[bytes]) -> list[Arrival]:
        if name.endswith("/"):
            return batches.add_folder(batch=batch, actor=user, name=name, selection=selection)
        return batches.add_upload(
            batch=batch, actor=user, name=name, content=content, selection=selection
        )

    return receive_file(request, add)


@require_POST
def correct(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch, user = _batch_or_404(request, batch_id), signed_in(request)
    with errors_as_messages(request):
        asked = valid_data(CorrectionForm(request.POST))
        if asked["remove_file"]:
            batches.remove_file(batch=batch, actor=user, file_id=asked["remove_file"])
        elif asked["remove_folder"]:
            batches.remove_folder(batch=batch, actor=user, name=asked["remove_folder"])
        elif asked["unwrap_folder"]:
            batches.unwrap_folder(batch=batch, actor=user, name=asked["unwrap_folder"])
        else:
            name = asked["empty_folder"].replace("/", " ")
            batches.add_folder(batch=batch, actor=user, name=name, selection=BatchFile.PLACED)
    return redirect(batch)


@require_POST
def start(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch, form = _batch_or_404(request, batch_id), StartForm(request.POST)
    if form.is_valid():
        with errors_on(form):
            batches.start(batch=batch, actor=signed_in(request), choices=form.choices())
    if batch.reviews.exists():  # Also after a second click.
        return redirect(batch)
    return _render_import(request, batch, form, status=422)


@require_POST
def discard(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch = _batch_or_404(request, batch_id)
    with errors_as_messages(request):
        batches.discard(batch=batch, actor=signed_in(request))
        messages.success(request, f"Discarded {batch}.")
    return redirect("reviews:batches")


@require_POST
def confirm(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    batch = _batch_or_404(request, batch_id)
    with errors_as_messages(request):
        seen = valid_data(ConfirmForm(request.POST))["rows"]
        outcome = bulk.confirm_clean_cells(batch=batch, actor=signed_in(request), rows=seen)
        report(request, outcome, f"Approved {outcome.done} clean cell{pluralize(outcome.done)}.")
    return redirect(f"{batch.get_absolute_url()}?{request.GET.urlencode()}")


def _batch_or_404(request: HttpRequest, batch_id: UUID) -> Batch:
    return get_object_or_404(grids.visible_batches(signed_in(request)), pk=batch_id)


def _render_import(
    request: HttpRequest, batch: Batch, form: StartForm, *, status: int = 200
) -> HttpResponse:
    source_folder, layout = folder_of(batch), layout_of(batch)
    model = default_model(Project())
    context = {
        "source_folder": source_folder,
        "batch": batch,
        "form": form,
        "layout": layout,
        "folders": layout.folders.items(),  # In a template, a folder named "items" would hide them.
        "model": model,
        "cap": model and spending_cap(model.provider.name),
    }
    return render(request, "portfolio/import.html", context, status=status)


def _render_grid(request: HttpRequest, batch: Batch) -> HttpResponse:
    user, show = signed_in(request), request.GET.get("show", "")
    visible = permissions.visible_reviews(user)
    grid = grids.grid_of(batch, visible)
    lines = {"flagged": grid.flagged, "clashing": grid.clashing}.get(show, grid.lines)
    page = Paginator(lines, FARMS_A_PAGE).get_page(request.GET.get("page"))
    checks = grids.checks_flagged(list(page))
    context = {
        "batch": batch,
        "grid": grid,
        "show": show,
        "page": page,
        "lines": [
            (line, [line.cells.get(each.code) for each in grid.columns], checks.get(line.review.pk))
            for line in page
        ],
        "compact": len(grid.columns) > _ROOM_FOR_WORDS,
        "confirmable": grids.confirmable(user, list(page)),
        "health": health() if grid.running else None,
        "steps": grids.steps_ended(batch) if grid.running else None,
        "under_way": steps_under_way(Run.objects.filter(review__in=visible, review__batch=batch))
        if grid.running
        else [],
        "left_out": batch.files.all(),
        "oversees": permissions.oversees(user),
    }
    return render(request, "portfolio/grid.html", context)
