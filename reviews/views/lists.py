"""The list of reviews, and a person's notifications."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from accounts.views import signed_in
from reviews.permissions import visible_reviews
from reviews.selectors.queues import queue_of, with_tallies
from reviews.services import notifications
from reviews.workflow import CLOSED

PAGE_SIZE = 50


@require_safe
def review_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    visible = visible_reviews(user)
    lists = {"queue": queue_of(user), "all": visible, "closed": visible.filter(state__in=CLOSED)}
    queued = lists["queue"].count()
    show = request.GET.get("show", "")
    if show not in lists:
        show = "queue" if queued else "all"
    reviews = lists[show].prefetch_related("project", "reviewer", "approver")
    page = Paginator(reviews, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"show": show, "queued": queued, "page": page, "reviews": with_tallies(page)}
    return render(request, "reviews/list.html", context)


@require_safe
def notification_list(request: HttpRequest) -> HttpResponse:
    paginator = Paginator(signed_in(request).notifications.all(), PAGE_SIZE)
    page = paginator.get_page(request.GET.get("page"))
    return render(request, "reviews/notifications.html", {"page": page})


@require_POST
def mark_read(request: HttpRequest) -> HttpResponse:
    notifications.mark_read(user=signed_in(request))
    return HttpResponse(status=204)
