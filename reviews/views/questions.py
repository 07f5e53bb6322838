"""The search box's second half: passages by meaning, and a language model's short answer."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from reviews.errors import Invalid
from reviews.services import passage_search, short_answers
from reviews.services.model_questions import model_to_ask
from reviews.views.frame import review_or_404

_INDEXING_SECONDS = 3  # The page then shows what there is, and asks again.


@require_safe
def related_passages(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review, question = review_or_404(request, review_id), request.GET.get("q", "")
    ranking = passage_search.rank_passages(review, question, seconds=_INDEXING_SECONDS)
    context = {
        "review": review,
        "query": question,
        "ranking": ranking,
        "model": model_to_ask(review),
    }
    return render(request, "reviews/viewer/related.html", context)


@require_POST
def short_answer(request: HttpRequest, review_id: UUID) -> HttpResponse:
    """It waits for a click, since the box searches at every pause and a call is paid for."""
    review, question = review_or_404(request, review_id), request.POST.get("q", "")
    context: dict[str, object] = {"review": review}
    try:
        context["answer"] = short_answers.answer_question(
            review, question, seconds=_INDEXING_SECONDS
        )
    except Invalid as fault:
        context["fault"] = str(fault)
    return render(request, "reviews/viewer/answer.html", context)
