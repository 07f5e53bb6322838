"""The matrix of requirements by documents."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from accounts.views import signed_in
from reviews.forms.rows import MappingForm
from reviews.selectors.matrix import matrix_of
from reviews.services import evidence
from reviews.views.frame import (
    errors_as_messages,
    file_or_404,
    render_review,
    review_or_404,
    valid_data,
)


@require_safe
def matrix(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    return render_review(request, review, "mapping", matrix=matrix_of(review))


@require_POST
def set_mapping(request: HttpRequest, review_id: UUID, file_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    file = file_or_404(review, file_id)
    with errors_as_messages(request):
        data = valid_data(MappingForm(request.POST))
        evidence.set_mapping(review=review, actor=signed_in(request), file=file, **data)
    return redirect("reviews:mapping", review.pk)
