"""The managers' page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.views import signed_in
from reviews.errors import Refused
from reviews.models import Project, Review
from reviews.permissions import oversees
from reviews.selectors import figures
from reviews.selectors.health import health
from reviews.selectors.issuances import credits_approved
from reviews.selectors.issues import open_issue_counts
from reviews.workflow import State


@require_safe
def portfolio(request: HttpRequest) -> HttpResponse:
    if not oversees(signed_in(request)):
        raise Refused("Only a manager or an admin may see the whole portfolio.")
    caseload = figures.caseload()
    context = {
        "health": health(),
        "caseload": caseload,
        "waiting": caseload.count(State.WAITING),
        "open_issues": open_issue_counts(),
        "credits": credits_approved(Review.objects.exclude(project__in=Project.samples())),
        "patterns": figures.patterns(),
        "latest_stays": figures.LATEST_STAYS,
    }
    return render(request, "portfolio/portfolio.html", context)
