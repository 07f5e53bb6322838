"""A reviewer's choices among a document's editions and a boundary's layers, and a comparison."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from accounts.views import signed_in
from reviews.selectors import editions
from reviews.services import files as file_services
from reviews.services import runs
from reviews.views.frame import errors_as_messages, file_or_404, render_review, review_or_404

CHANGES_A_PAGE = 100


@require_POST
def choose_edition(request: HttpRequest, review_id: UUID, file_id: UUID) -> HttpResponse:
    review, user = review_or_404(request, review_id), signed_in(request)
    file = file_or_404(review, file_id)
    with errors_as_messages(request):
        file_services.choose_edition(file=file, actor=user, with_others="all" in request.POST)
        runs.start_run(review=file.review, actor=user)
        messages.success(request, "Saved. The findings are being made again.")
    return redirect("reviews:files", review.pk)


@require_POST
def choose_layers(request: HttpRequest, review_id: UUID, file_id: UUID) -> HttpResponse:
    review, user = review_or_404(request, review_id), signed_in(request)
    file = file_or_404(review, file_id)
    # By position, since a browser may change the line breaks and spaces of a name.
    uses = dict(
        zip((layer.name for layer in file.layers), request.POST.getlist("use"), strict=False)
    )
    with errors_as_messages(request):
        file_services.choose_layers(file=file, actor=user, uses=uses)
        runs.start_run(review=file.review, actor=user)
        messages.success(request, "Saved. The findings are being made again.")
        return redirect("reviews:files", review.pk)
    return redirect("reviews:file", review.pk, file.pk)


@require_safe
def compare(request: HttpRequest, review_id: UUID, file_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    file = file_or_404(review, file_id)
    others = editions.comparable_files(review, file)
    asked = request.GET.get("with")
    other = next((each for each in others if not asked or str(each.pk) == asked), None)
    changes = None
    if other:
        with errors_as_messages(request):
            found = editions.changes(other, file)
            changes = Paginator(found, CHANGES_A_PAGE).get_page(request.GET.get("page"))
    unread = [each for each in (other, file) if each and each.survey.unread_pages]
    return render_review(
        request,
        review,
        "compare",
        file=file,
        other=other,
        others=others,
        changes=changes,
        unread=unread,
    )
