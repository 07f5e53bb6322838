"""The search box's second half: passages by meaning."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviews.services import passage_search
from reviews.views.frame import review_or_404

_INDEXING_SECONDS = 3  # The page then shows what there is, and asks again.


@require_safe
def related_passages(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review, question = review_or_404(request, review_id), request.GET.get("q", "")
    ranking = passage_search.rank_passages(review, question, seconds=_INDEXING_SECONDS)
    context = {"review": review, "query": question, "ranking": ranking}
    return render(request, "reviews/viewer/related.html", context)
