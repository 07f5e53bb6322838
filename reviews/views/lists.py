"""The list of reviews with its export and bulk assignment, and a person's notifications."""

import csv
from collections.abc import Iterator
from itertools import islice

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from accounts.views import signed_in
from checklists.cells import safe_cell
from reviews import permissions
from reviews.errors import Conflict
from reviews.forms.lists import BulkAssignmentForm, NarrowingForm
from reviews.models import Review
from reviews.selectors.queues import Flag, Shelf, listed, queue_of, with_tallies
from reviews.services import bulk, notifications
from reviews.views.frame import errors_as_messages, valid_data

PAGE_SIZE = 50
_EXPORTED_AT_ONCE = 500
_NAMED_REVIEWS = 3
_HEADINGS = (
    *("Project", "Farm", "Registry id", "Proponent", "Batch", "Checklist", "State", "Since"),
    *("Reviewer", "Approver", "Opened", "Due", "Overdue", "Requirements", "Decided"),
    *("Flags to decide", "Clashes", "Model cost (USD)", "Address"),
)


@require_safe
def review_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    queued = queue_of(user).count()
    form, reviews = _narrowed(request, Shelf.QUEUE if queued else Shelf.ALL)
    page = Paginator(reviews.values_list("pk", flat=True), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    # Only the keys are sorted, which is quicker than sorting whole rows.
    keys = list(page)
    shown = Review.objects.select_related("project", "parent", "reviewer", "approver").in_bulk(keys)
    context = {
        "form": form,
        "show": form.data["show"],
        "shelves": Shelf.choices,
        "queued": queued,
        "page": page,
        "reviews": with_tallies(shown[key] for key in keys),
        "row_code": form.row_code(),
        "with_cost": form.data.get("flag") == Flag.COSTLY,
        "assignment": BulkAssignmentForm() if permissions.oversees(user) else None,
    }
    return render(request, "portfolio/list.html", context, status=400 if form.errors else 200)


@require_safe
def export(request: HttpRequest) -> HttpResponse:
    form, reviews = _narrowed(request)
    if form.errors:
        return _back_to_list(request)
    name = f"reviews-{timezone.localdate()}.csv"
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    response.write("\ufeff")  # Without this mark, Excel misreads accents.
    writer = csv.writer(response)
    writer.writerow(_HEADINGS)
    writer.writerows(map(safe_cell, line) for line in _exported(request, reviews))
    return response


@require_POST
def assign(request: HttpRequest) -> HttpResponse:
    """The address carries the list's own terms, for assigning all of it and for the way back."""
    _, reviews = _narrowed(request)
    form = BulkAssignmentForm(request.POST)
    with errors_as_messages(request):
        data, user = valid_data(form), signed_in(request)
        if data["whole_list"] is None:
            reviews = permissions.visible_reviews(user).filter(pk__in=data["reviews"])
        elif data["whole_list"] != reviews.count():
            raise Conflict("The list has changed since you saw it, so nothing was assigned.")
        outcome = bulk.assign(
            reviews=reviews.exclude(pk__in=form.unticked()), actor=user, changes=form.changes()
        )
        report(request, outcome, f"Assigned {outcome.done} review{pluralize(outcome.done)}.")
    return _back_to_list(request)


def report(request: HttpRequest, outcome: bulk.Outcome, success: str) -> None:
    if outcome.done or not outcome.refused:
        messages.success(request, success)
    for reason, reviews in outcome.refused.items():
        names = ", ".join(str(review) for review in reviews[:_NAMED_REVIEWS])
        more = len(reviews) - _NAMED_REVIEWS
        messages.error(request, f"{names}{f' and {more} more' if more > 0 else ''}: {reason}")


@require_safe
def notification_list(request: HttpRequest) -> HttpResponse:
    paginator = Paginator(signed_in(request).notifications.all(), PAGE_SIZE)
    page = paginator.get_page(request.GET.get("page"))
    return render(request, "reviews/notifications.html", {"page": page})


@require_POST
def mark_read(request: HttpRequest) -> HttpResponse:
    notifications.mark_read(user=signed_in(request))
    return HttpResponse(status=204)


def _narrowed(
    request: HttpRequest, shelf: str = Shelf.ALL
) -> tuple[NarrowingForm, QuerySet[Review]]:
    """Terms that make no sense list nothing, rather than more than was asked for."""
    user = signed_in(request)
    form = NarrowingForm({"show": shelf} | request.GET.dict(), user=user)
    return form, listed(user, form.narrowing()) if form.is_valid() else Review.objects.none()


def _back_to_list(request: HttpRequest) -> HttpResponse:
    return redirect(f"{reverse('reviews:list')}?{request.GET.urlencode()}")


def _exported(request: HttpRequest, reviews: QuerySet[Review]) -> Iterator[list[object]]:
    related = reviews.select_related("project", "reviewer", "approver", "batch", "version")
    remaining = related.iterator(_EXPORTED_AT_ONCE)
    while some := list(islice(remaining, _EXPORTED_AT_ONCE)):
        for review, tally in with_tallies(some):
            project = review.project
            yield [
                *(str(project), review.farm, project.registry_id, project.proponent),
                *(str(review.batch or ""), str(review.version), review.get_state_display()),
                timezone.localdate(review.state_since),
                *(str(review.reviewer or ""), str(review.approver or "")),
                *(timezone.localdate(review.created_at), review.due_date),
                "Yes" if review.is_overdue else "No",
                *(tally.rows, tally.decided, tally.flagged, tally.clashes, round(tally.cost, 4)),
                request.build_absolute_uri(review.get_absolute_url()),
            ]
