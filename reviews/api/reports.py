"""Reports, a reviewer's words for them, and the seals from which they are made."""

from datetime import date, datetime
from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from reviews import downloads
from reviews.api.access import Call, paged, review_for
from reviews.api.base import Given, Text, answers
from reviews.api.directory import Person
from reviews.models import Approval, Review
from reviews.reports.editions import Edition
from reviews.selectors.reports import report_text_of
from reviews.selectors.snapshots import snapshot_of
from reviews.services.exports import Format, Template, export_report
from reviews.services.report_text import write_report_text
from reviews.workflow import State

router = Router(tags=["Reports"])
REVIEW = "/reviews/{uuid:review_id}"


class SealOut(Schema):
    id: UUID
    outcome: State
    note: str
    by: Person
    created_at: datetime
    snapshot_hash: str


class SummaryOut(Schema):
    summary: str
    summary_by: str = Field(description="Empty where the summary is Assay's draft.")
    crediting_period: str
    submitted_on: date | None
    edit_id: UUID | None = Field(description="Of the last edit. The next one names it.")


class NewSummary(Given):
    """What is left empty, Assay fills in."""

    summary: Text = ""
    crediting_period: Text = ""
    submitted_on: date | None = None
    edit_id: UUID | None = None


@router.get(REVIEW + "/reports/{format}", response=answers(None))
def download_report(
    request: Call,
    review_id: UUID,
    format: Format,
    edition: Edition = Edition.FULL,
    seal: UUID | None = None,
    template: Template = "usual",
) -> FileResponse:
    """The report; `zip` adds the originals and the audit trail. `seal` asks for an earlier one."""
    review = review_for(request, review_id)
    export = export_report(
        review=review,
        actor=request.auth,
        format=format,
        edition=edition,
        approval=get_object_or_404(review.approvals, pk=seal) if seal else None,
        template=template,
    )
    return downloads.attachment(export.content, export.name)


@router.get(REVIEW + "/seals", response=answers(list[SealOut]))
@paged
def list_seals(request: Call, review_id: UUID) -> QuerySet[Approval]:
    """Every outcome that the review has had, the latest first."""
    approvals = review_for(request, review_id).approvals
    return approvals.defer("snapshot").select_related("by").order_by("-created_at")


@router.get(REVIEW + "/summary", response=answers(SummaryOut))
def get_summary(request: Call, review_id: UUID) -> SummaryOut:
    return _summary(review_for(request, review_id))


@router.put(REVIEW + "/summary", response=answers(SummaryOut))
def write_summary(request: Call, review_id: UUID, body: NewSummary) -> SummaryOut:
    review = review_for(request, review_id)
    written = body.model_dump(exclude={"edit_id"})
    write_report_text(review=review, actor=request.auth, seen=body.edit_id, **written)
    return _summary(review)


def _summary(review: Review) -> SummaryOut:
    snapshot, text = snapshot_of(review), report_text_of(review)
    return SummaryOut(
        summary=snapshot.summary,
        summary_by=snapshot.summary_by,
        crediting_period=snapshot.crediting_period,
        submitted_on=snapshot.submitted_on,
        edit_id=text.pk if text else None,
    )
