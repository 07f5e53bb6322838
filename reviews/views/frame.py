"""What the pages of a review share: who may open them, their header, and how a refusal shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.views import signed_in
from reviews import permissions
from reviews.errors import Conflict, Invalid
from reviews.models import Review, Run, SubmittedFile
from reviews.selectors.files import files_of
from reviews.selectors.runs import latest_run, progress_of, steps_under_way, worker_is_alive
from reviews.workflow import MOVES, Move

_ACTIONS: dict[str, permissions.Action | Move] = {
    "intake": permissions.INTAKE,
    "decide": permissions.DECIDE,
    "comment": permissions.COMMENT,
    "assign": permissions.ASSIGN,
    "approve": MOVES["approve"],
}


def review_or_404(request: HttpRequest, review_id: UUID) -> Review:
    """Someone else's review looks like one that does not exist."""
    reviews = permissions.visible_reviews(signed_in(request))
    return get_object_or_404(reviews.select_related("project", "current_run"), pk=review_id)


def file_or_404(review: Review, file_id: UUID | str) -> SubmittedFile:
    return get_object_or_404(files_of(review), pk=file_id)


def render_review(
    request: HttpRequest, review: Review, template: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    user, run = signed_in(request), latest_run(review)
    running = run is not None and run.status == Run.Status.RUNNING
    frame = {
        "review": review,
        "can": {name: permissions.may(user, action, review) for name, action in _ACTIONS.items()},
        "moves": permissions.moves_for(user, review),
        "run": run,
        "progress": progress_of(run) if run and running else None,
        "under_way": steps_under_way(review.runs.filter(pk=run.pk)) if run and running else [],
        "stalled": run and running and not run.in_process and not worker_is_alive(),
    }
    return render(request, f"reviews/{template}.html", frame | context, status=status)


def is_partial(request: HttpRequest) -> bool:
    """Whether htmx is asking, for a part of a page."""
    return request.headers.get("HX-Request") == "true"


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except (Invalid, Conflict) as error:
        messages.error(request, str(error))


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """The form is shown again, with all that was typed."""
    try:
        yield
    except (Invalid, Conflict) as error:
        form.add_error(None, str(error))


def valid_data(form: BaseForm) -> dict[str, Any]:
    """For a form of hidden fields and buttons, which has no place of its own to show an error."""
    if not form.is_valid():
        raise Invalid(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data
