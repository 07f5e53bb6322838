"""A reviewer's work in the workspace. Each action answers with the panes that it changed."""

from collections.abc import Callable
from functools import wraps
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from accounts.views import signed_in
from reviews.errors import Conflict, Invalid
from reviews.forms import rows as forms
from reviews.models import Evidence, Review, Row
from reviews.pipeline.evidence import Stance
from reviews.selectors.worklist import worklist_of
from reviews.services import decisions, evidence, parts
from reviews.views.frame import file_or_404, is_partial, review_or_404, valid_data
from reviews.views.workspace import address_of, render_workspace

# An action returns the row to show next, or None for the submission as a whole.
Action = Callable[..., Row | None]


def in_workspace(action: Action) -> Callable[..., HttpResponse]:
    """Finds the review and the selected row. If the action is refused, the row shows why."""

    @require_POST
    @wraps(action)
    def view(request: HttpRequest, review_id: UUID, **keys: UUID) -> HttpResponse:
        review, show = review_or_404(request, review_id), request.POST.get("show", "")
        row = get_object_or_404(review.rows, pk=keys.pop("row_id")) if "row_id" in keys else None
        try:
            following = action(request, review, row, **keys)
        except (Invalid, Conflict) as error:
            worklist = worklist_of(review, show)
            row = worklist.row(row.code) if row else None
            status = 409 if isinstance(error, Conflict) else 422
            return render_workspace(
                request, review, worklist, row, keep_page=True, error=str(error), status=status
            )
        stays = row is not None and following == row
        if not is_partial(request):
            return redirect(address_of(review, following, show, keep_page=stays))
        review = review_or_404(request, review_id)  # As the action left it.
        worklist = worklist_of(review, show)
        following = worklist.row(following.code) if following else None
        return render_workspace(request, review, worklist, following, keep_page=stays)

    return view


@in_workspace
def decide(request: HttpRequest, review: Review, row: Row) -> Row | None:
    data = valid_data(forms.DecisionForm(request.POST))
    decision = decisions.decide(row=row, actor=signed_in(request), **data)
    messages.success(request, f"{decision}.")
    return worklist_of(review, request.POST.get("show", "")).next_to_decide(row) or row


@in_workspace
def confirm_passes(request: HttpRequest, review: Review, row: None) -> Row | None:
    seen = valid_data(forms.ConfirmForm(request.POST))["rows"]
    made = decisions.confirm_clean_passes(review=review, actor=signed_in(request), only=seen)
    messages.success(request, f"Approved {len(made)} clean pass{pluralize(len(made), 'es')}.")
    return worklist_of(review).opening_row()


@in_workspace
def comment(request: HttpRequest, review: Review, row: Row | None) -> Row | None:
    text, code = request.POST.get("comment", ""), row.code if row else ""
    decisions.add_comment(review=review, actor=signed_in(request), text=text, code=code)
    return row


@in_workspace
def add_evidence(request: HttpRequest, review: Review, row: Row) -> Row:
    data = valid_data(forms.SelectionForm(request.POST))
    data["file"] = file_or_404(review, data["file"])
    evidence.add_evidence(row=row, actor=signed_in(request), **data)
    what = "a contradiction of" if data["stance"] is Stance.CONTRADICTS else "evidence for"
    messages.success(request, f"Added as {what} {row.code}.")
    return row


@in_workspace
def judge_evidence(request: HttpRequest, review: Review, row: Row, evidence_id: UUID) -> Row:
    piece = _evidence_or_404(review, row, evidence_id)
    data = valid_data(forms.VerdictForm(request.POST))
    evidence.judge_evidence(row=row, actor=signed_in(request), evidence=piece, **data)
    return row


@in_workspace
def correct_value(request: HttpRequest, review: Review, row: Row, evidence_id: UUID) -> Row:
    piece = _evidence_or_404(review, row, evidence_id)
    data = valid_data(forms.CorrectionForm(request.POST))
    evidence.correct_value(row=row, actor=signed_in(request), evidence=piece, **data)
    messages.success(request, f"Corrected, and {row.code} was validated again.")
    return row


@in_workspace
def undo_corrections(request: HttpRequest, review: Review, row: Row, evidence_id: UUID) -> Row:
    piece = _evidence_or_404(review, row, evidence_id)
    data = valid_data(forms.RowForm(request.POST))
    evidence.undo_corrections(row=row, actor=signed_in(request), evidence=piece, **data)
    messages.success(request, f"The correction is undone, and {row.code} was validated again.")
    return row


@in_workspace
def judge_part(request: HttpRequest, review: Review, row: Row, number: int) -> Row:
    data = valid_data(forms.PartForm(request.POST))
    data["evidence"] = data["evidence"] and _evidence_or_404(review, row, data["evidence"])
    parts.judge_part(row=row, actor=signed_in(request), number=number, **data)
    messages.success(request, f"Saved, and {row.code} was validated again.")
    return row


def _evidence_or_404(review: Review, row: Row, evidence_id: UUID) -> Evidence:
    of_row = Evidence.objects.filter(finding__run__review=review, finding__code=row.code)
    return get_object_or_404(of_row, pk=evidence_id)
