"""The one screen of a review: its requirements, the selected one, and the page."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import replace_url

from audit.models import AuditEvent
from checklists.spec.fields import FieldRole, FieldSpec
from reviews.models import Review, Row
from reviews.models.work import frozen_spec
from reviews.pipeline.findings import PartVerdict
from reviews.pipeline.implied_rules import rules_of
from reviews.selectors.clashes import clashes_of
from reviews.selectors.files import files_in_use, reading_notes
from reviews.selectors.issuances import present_claim
from reviews.selectors.issues import issues_on
from reviews.selectors.matrix import mappings_for
from reviews.selectors.parts import parts_shown, rivals_of
from reviews.selectors.passages import Places, checks_of, flagged_checks, grounds_of
from reviews.selectors.working import working_of
from reviews.selectors.worklist import ALL, Worklist, worklist_of
from reviews.views import viewer
from reviews.views.frame import is_partial, render_review, review_or_404
from reviews.waterfall import waterfall_of
from reviews.workflow import MOVES, State


@require_safe
@never_cache
def workspace(request: HttpRequest, review_id: UUID) -> HttpResponse:
    """`row` is a requirement's code; empty, it means the submission as a whole."""
    review = review_or_404(request, review_id)
    if review.state == State.INTAKE:
        return redirect("reviews:files", review.pk)
    if review.current_run is None:
        return render_review(request, review, "first_run")
    worklist = worklist_of(review, request.GET.get("show", ""))
    code = request.GET.get("row")
    row = worklist.opening_row() if code is None else worklist.row(code)
    return render_workspace(request, review, worklist, row, keep_page="keep" in request.GET)


def render_workspace(
    request: HttpRequest,
    review: Review,
    worklist: Worklist,
    row: Row | None,
    *,
    keep_page: bool,
    error: str = "",
    status: int = 200,
) -> HttpResponse:
    context = _requirement(review, row) if row else _submission(review)
    context |= {
        "worklist": worklist,
        "row": row,
        "listed": [each for each in worklist.rows if each == row or worklist.filter.keeps(each)],
        "error": error,
        "issues": issues_on(review, row.code if row else ""),
        "flagged_checks": len(flagged_checks(review)),
        "comments": review.comments.filter(code=row.code if row else "").select_related("by"),
    }
    if not (keep_page and is_partial(request)):
        context["view"] = viewer.first_view(review, context["places"])
    if not is_partial(request):
        return render_review(request, review, "workspace", status=status, **context)
    response = render_review(request, review, "workspace/update", status=status, **context)
    return replace_url(response, address_of(review, row, worklist.filter.name))


def address_of(review: Review, row: Row | None, show: str, *, keep_page: bool = False) -> str:
    query = {"row": row.code if row else ""}
    if show not in ("", ALL.name):
        query["show"] = show
    if keep_page:
        query["keep"] = "page"
    return f"{reverse('reviews:workspace', args=[review.pk])}?{urlencode(query)}"


def _requirement(review: Review, row: Row) -> dict[str, Any]:
    grounds = grounds_of(review, row)
    checklist = frozen_spec(row.requirement.version)
    has_working = bool(row.finding.record.calculations)
    decisions = review.decisions.filter(code=row.code).select_related("by").order_by("-created_at")
    return {
        "grounds": grounds,
        "working": working_of(row.finding.record, Places(review)) if has_working else [],
        **(_claim(review) if has_working and _is_of_the_claim(grounds.fields) else {}),
        "clashes": [clash for clash in clashes_of(review) if row.code in clash.codes],
        "places": grounds.places,
        "parts": parts_shown(row, Places(review)) if row.finding.record.parts else [],
        "part_verdicts": list(PartVerdict),
        "rivals": rivals_of(row, grounds),
        "checklist": checklist,
        "rules": rules_of(row.requirement.spec(), checklist),
        "mappings": mappings_for(row),
        "earlier_decisions": [each for each in decisions if each != row.decision],
    }


def _submission(review: Review) -> dict[str, Any]:
    checks, notes = checks_of(review), reading_notes(review)
    return {
        "last_move": _last_move(review),
        **_claim(review),
        "checks": checks,
        "places": [place for _, places in checks for place in places],
        "files": [(file, notes.get(file.pk)) for file in files_in_use(review)],
    }


def _is_of_the_claim(fields: list[FieldSpec]) -> bool:
    return any(field.role in (FieldRole.DEDUCTION, FieldRole.CREDITS) for field in fields)


def _claim(review: Review) -> dict[str, Any]:
    claim = present_claim(review)
    return {"claim": claim, "waterfall": waterfall_of(claim)}


def _last_move(review: Review) -> dict[str, Any]:
    moves = [f"review.{move.name}" for move in MOVES.values() if move.parties]
    event = AuditEvent.objects.filter(chain=review.chain, action__in=moves).last()
    if event is None:
        return {}
    did, _, note = event.summary.partition(": ")
    return {"by": event.actor_name, "at": event.at, "did": did, "text": note}
