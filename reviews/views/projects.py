"""A project's life: its registration and each issuance, and the start of the next."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.views import signed_in
from reviews import permissions
from reviews.forms.projects import NextReviewForm
from reviews.selectors.issuances import credits_approved, life_of, sequence_warnings
from reviews.services import issuances
from reviews.views.frame import errors_on, review_or_404
from reviews.waterfall import waterfall_of
from reviews.workflow import GRANTED


def project_life(request: HttpRequest, review_id: UUID) -> HttpResponse:
    """It is reached from any of the project's reviews, and lists those that the person may see."""
    review, user = review_or_404(request, review_id), signed_in(request)
    form = NextReviewForm(request.POST if request.method == "POST" else None, after=review)
    if form.is_valid():
        with errors_on(form):
            version = form.cleaned_data["version"]
            opened = issuances.open_next_review(after=review, actor=user, version=version)
            return redirect("reviews:files", opened.pk)
    reviews = permissions.visible_reviews(user).filter(project=review.project_id)
    stages = life_of(reviews)
    own = [stage for stage in stages if stage.review.farm == review.farm]
    claim = next((s.claim for s in reversed(own) if s.claim and s.review.state in GRANTED), None)
    context = {
        "review": review,
        "stages": stages,
        "warnings": sequence_warnings(stages),
        "credits": credits_approved(reviews),
        "claim": claim,
        "waterfall": waterfall_of(claim),
        "under_way": next((stage.review for stage in own if not stage.review.is_closed), None),
        "form": form,
    }
    return render(request, "reviews/project.html", context)
