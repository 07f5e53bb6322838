"""What a draft checklist needs of the pipeline: trials, and the rules that its words imply.

No other record of a review has a page in the admin.
"""

from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from accounts.views import signed_in
from checklists.admin.base import ChecklistPages, version_or_404
from checklists.errors import ChecklistError
from checklists.models import Requirement
from checklists.spec.parts import digest
from reviews.errors import ReviewError
from reviews.models import Review, Run
from reviews.selectors.queues import named_by
from reviews.services.implied_rules import adopt_implied_rules
from reviews.services.trials import outcomes, try_draft

SHOWN = 15  # The latest ones; a search finds the rest.


class TrialForm(forms.Form):
    review = forms.ModelChoiceField(Review.objects.all())


class SearchForm(forms.Form):
    q = forms.CharField(required=False)


@admin.register(Run)
class TrialPages(ChecklistPages):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("try/<uuid:pk>/", self.choose_review, "try_checklist"),
            self.route("adopt/<uuid:pk>/", require_POST(self.adopt), "adopt_rules"),
            self.route("<uuid:pk>/", self.show, "trial"),
        ]

    def choose_review(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        draft = version_or_404(pk)
        form = TrialForm(request.POST or None)
        if form.is_valid():
            try:
                run = try_draft(
                    draft=draft, review=form.cleaned_data["review"], actor=signed_in(request)
                )
            except (ChecklistError, ReviewError) as error:
                messages.error(request, str(error))
            else:
                return redirect("admin:trial", run.pk)
        search = SearchForm(request.GET)
        words = search.cleaned_data["q"] if search.is_valid() else ""
        reviews = Review.objects.exclude(current_run=None).filter(named_by(words))
        trials = Run.objects.filter(trial=True, version__based_on=draft)
        return self.page(
            request,
            "checklists/try.html",
            title="Try on a submission",
            version=draft,
            words=words,
            reviews=reviews.select_related("project", "version")[:SHOWN],
            trials=trials.select_related("review__project")[:SHOWN],
        )

    def adopt(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        requirement = get_object_or_404(Requirement, pk=pk)
        try:
            adopt_implied_rules(requirement=requirement, actor=signed_in(request))
        except ChecklistError as error:
            messages.error(request, f"Nothing was changed. {error}")
        else:
            messages.success(request, f"Adopted for {requirement}. Open a rule to change it.")
        return redirect("admin:edit_requirement", pk)

    def show(self, request: HttpRequest, pk: UUID) -> HttpResponse:
        trial = get_object_or_404(Run, pk=pk, trial=True)
        draft = trial.version.based_on  # None once it is discarded.
        compared = outcomes(trial) if trial.findings.exists() else []
        return self.page(
            request,
            "checklists/trial.html",
            title=f"Trial on {trial.review}",
            trial=trial,
            version=draft,
            is_outdated=draft and digest(draft.spec()) != trial.version.digest,
            changed=[outcome for outcome in compared if outcome.change],
            unchanged=[outcome for outcome in compared if not outcome.change],
        )
