"""A review as a case: its details, people and checklist, its moves, and its history."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from accounts.views import signed_in
from audit import trail
from audit.models import AuditEvent
from checklists.models import ChecklistVersion
from checklists.selectors import current_version
from reviews import permissions
from reviews.errors import Conflict, Refused
from reviews.forms.cases import AssignmentForm, MoveForm, ProjectForm, VersionForm
from reviews.models import Review
from reviews.selectors.amendments import amendments_of
from reviews.selectors.files import files_of, relabelled_files
from reviews.selectors.issuances import present_claim
from reviews.selectors.issues import unresolved_issues
from reviews.selectors.passages import flagged_checks
from reviews.selectors.reports import report_text_of, summary_is_outdated
from reviews.selectors.rows import deciders_of
from reviews.selectors.runs import changes_in
from reviews.selectors.worklist import worklist_of
from reviews.services import cases, moves
from reviews.services.issuances import states_credits
from reviews.views.frame import (
    errors_as_messages,
    errors_on,
    render_review,
    review_or_404,
    valid_data,
)
from reviews.waterfall import waterfall_of
from reviews.workflow import GRANTED, MOVES

EVENTS_A_PAGE = 100


@require_safe
def details(request: HttpRequest, review_id: UUID) -> HttpResponse:
    return _render_details(request, review_or_404(request, review_id))


@require_POST
def edit_project(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    form = ProjectForm(request.POST, review=review)
    if form.is_valid():
        with errors_on(form):
            cases.edit_project(review=review, actor=signed_in(request), **form.edits())
            messages.success(request, "The project's details are saved.")
            return redirect("reviews:details", review.pk)
    return _render_details(request, review, project_form=form)


@require_POST
def assign(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    form = AssignmentForm(request.POST, review=review)
    if form.is_valid():
        with errors_on(form):
            cases.assign(review=review, actor=signed_in(request), **form.assignment())
            messages.success(request, "The assignment is saved.")
            return redirect("reviews:details", review.pk)
    return _render_details(request, review, assignment_form=form)


@require_POST
def move_to_version(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    with errors_as_messages(request):
        version = valid_data(VersionForm(request.POST))["version"]
        cases.move_to_version(review=review, actor=signed_in(request), version=version)
        messages.success(request, f"The review now follows {version}.")
    return redirect("reviews:details", review.pk)


def move(request: HttpRequest, review_id: UUID, name: str) -> HttpResponse:
    """Shows what the move would put a name to, and then makes it."""
    review, user = review_or_404(request, review_id), signed_in(request)
    if name not in MOVES:
        raise Http404
    refusal = permissions.refusal(user, MOVES[name], review)
    if isinstance(refusal, Refused):
        raise refusal
    grants = states_credits(review, MOVES[name])
    form = MoveForm(
        request.POST if request.method == "POST" else None, move=MOVES[name], states_credits=grants
    )
    if form.is_valid():
        with errors_on(form):
            moves.make_move(review=review, actor=user, name=name, **form.cleaned_data)
            messages.success(request, f"{review} is now {review.get_state_display().lower()}.")
            # Sending an unclaimed review back takes it out of the approver's sight.
            in_sight = permissions.visible_reviews(user).filter(pk=review.pk).exists()
            return redirect(review if in_sight else "reviews:list")
    if refusal and review.state == MOVES[name].target:  # As after the Back button.
        refusal = Conflict(f"The review is already {review.get_state_display().lower()}.")
    claim = present_claim(review) if grants else None
    return render_review(
        request,
        review,
        "move",
        move=MOVES[name],
        form=form,
        claim=claim,
        waterfall=waterfall_of(claim),
        obstacles=[str(refusal)] if refusal else moves.obstacles_to(MOVES[name], review),
        approved_farms=review.farms.filter(state__in=GRANTED).count(),
        worklist=worklist_of(review),
        issues=unresolved_issues(review),
        report_text=report_text_of(review),
        summary_is_outdated=summary_is_outdated(review),
        deciders=deciders_of(review),
        checks=flagged_checks(review),
        amendments=amendments_of(review),
        relabelled=relabelled_files(review),
        set_aside=files_of(review).filter(replaced_in=None).exclude(set_aside=""),
    )


@require_safe
def rounds(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    changes = [changes_in(each) for each in review.rounds.order_by("-number")]
    stale = set(review.rows.filter(stale=True).values_list("code", flat=True))
    return render_review(request, review, "rounds", rounds=changes, stale=stale)


@require_safe
def audit_trail(request: HttpRequest, review_id: UUID) -> HttpResponse:
    review = review_or_404(request, review_id)
    events = AuditEvent.objects.filter(chain=review.chain).order_by("-number")
    page = Paginator(events, EVENTS_A_PAGE).get_page(request.GET.get("page"))
    head = trail.head_of(review.chain)
    return render_review(request, review, "trail", page=page, head=head, machine=trail.MACHINE)


def _render_details(request: HttpRequest, review: Review, **sent: BaseForm) -> HttpResponse:
    return render_review(
        request,
        review,
        "details",
        project_form=sent.get("project_form") or ProjectForm(review=review),
        assignment_form=sent.get("assignment_form") or AssignmentForm(review=review),
        deciders=deciders_of(review),
        newer=_newer_version(review),
        approvals=review.approvals.defer("snapshot").select_related("by").order_by("-created_at"),
    )


def _newer_version(review: Review) -> ChecklistVersion | None:
    version, plan = review.version, review.parent
    current = plan.version if plan else current_version(version.checklist.key)
    return current if current and (current.number or 0) > (version.number or 0) else None
