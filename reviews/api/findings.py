"""Findings, their evidence and mappings, and the decisions on them."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

import ninja
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from reviews.api.access import Call, file_for, paged, review_for, row_for
from reviews.api.base import Code, Given, Text, answers
from reviews.api.directory import Person
from reviews.api.files import RunOut
from reviews.models import Decision, Evidence, Mapping, Row, Run
from reviews.pipeline import evidence as pipeline
from reviews.pipeline.findings import CitedValue, PartFinding, Status
from reviews.selectors.rows import rows_of
from reviews.services import decisions, evidence, parts

router = Router()
REVIEW = "/reviews/{uuid:review_id}"
ROW = REVIEW + "/findings/{uuid:row_id}"
PIECE = ROW + "/evidence/{uuid:evidence_id}"


class DecisionOut(Schema):
    id: UUID
    requirement_id: str = Field(alias="code")
    outcome: Decision.Outcome
    comment: str
    overrules: bool
    by: Person
    created_at: datetime


class FindingOut(Schema):
    id: UUID
    revision: int = Field(description="Send this with an edit. If it is out of date: 409.")
    requirement_id: str = Field(alias="code")
    requirement_text: str = Field(alias="requirement.text")
    validation_type: str = Field(alias="requirement.validation_type")
    mandatory: bool = Field(alias="requirement.mandatory")
    status: Status = Field(alias="finding.status")
    message: str = Field(alias="finding.message")
    confidence: float = Field(alias="finding.confidence")
    citations: list[pipeline.Citation] = Field(alias="finding.record.citations")
    values: dict[str, list[CitedValue]] = Field(alias="finding.record.values")
    parts: list[PartFinding] = Field(alias="finding.record.parts")
    decision: DecisionOut | None
    stale: bool = Field(description="The evidence changed after the decision.")


class EvidenceOut(Schema):
    id: UUID
    verdict: Literal["", "accepted", "rejected"]
    evidence: pipeline.Evidence = Field(alias="record")


class MappingOut(Schema):
    requirement_id: str = Field(alias="code")
    file_id: UUID
    score: float
    reason: str
    sections: list[str]
    by_reviewer: bool


class Edit(Given):
    revision: int


class NewDecision(Edit):
    outcome: Decision.Outcome
    comment: Text = ""


class NewEvidence(Edit):
    file_id: UUID
    page: int
    words: list[int] = Field(max_length=10_000, description="Offsets in the page's words.")
    stance: Literal["supports", "contradicts"] = "supports"


class NewVerdict(Edit):
    verdict: Literal["", "accepted", "rejected"]


class NewPartVerdict(Edit):
    verdict: Literal["", "shown", "contradicted", "put_off", "absent"]
    evidence_id: UUID | None = Field(None, description="Its words. An absent part needs none.")


class Correction(Edit):
    field: Code
    text: Text = Field(description="As a person would type it. Empty removes the value.")
    index: int | None = Field(None, description="Which of its values to replace; null adds one.")


class MappingChange(Given):
    requirement_id: Code
    file_id: UUID
    mapped: bool


class Confirmed(Schema):
    decisions: list[DecisionOut]


@router.get(REVIEW + "/findings", response=answers(list[FindingOut]), tags=["Findings"])
@paged
def list_findings(request: Call, review_id: UUID, status: Status | None = None) -> QuerySet[Row]:
    rows = rows_of(review_for(request, review_id))
    return rows.filter(finding__status=status) if status else rows


@router.get(ROW, response=answers(FindingOut), tags=["Findings"])
def get_finding(request: Call, review_id: UUID, row_id: UUID) -> Row:
    return row_for(request, review_id, row_id)


@router.get(ROW + "/evidence", response=answers(list[EvidenceOut]), tags=["Evidence"])
@paged
def list_evidence(request: Call, review_id: UUID, row_id: UUID) -> QuerySet[Evidence]:
    return row_for(request, review_id, row_id).finding.evidence.all()


@router.post(ROW + "/evidence", response=answers(FindingOut), tags=["Evidence"])
def add_evidence(request: Call, review_id: UUID, row_id: UUID, body: NewEvidence) -> Row:
    """Cite words of a page. The answer is the finding, validated again."""
    row = row_for(request, review_id, row_id)
    evidence.add_evidence(
        row=row,
        actor=request.auth,
        revision=body.revision,
        file=file_for(request, review_id, body.file_id),
        page=body.page,
        words=body.words,
        stance=pipeline.Stance(body.stance),
    )
    return row


@router.put(PIECE + "/verdict", response=answers(FindingOut), tags=["Evidence"])
def judge_evidence(
    request: Call, review_id: UUID, row_id: UUID, evidence_id: UUID, body: NewVerdict
) -> Row:
    row = row_for(request, review_id, row_id)
    evidence.judge_evidence(**_edit(request, row, evidence_id, body))
    return row


@router.post(PIECE + "/corrections", response=answers(FindingOut), tags=["Evidence"])
def correct_value(
    request: Call, review_id: UUID, row_id: UUID, evidence_id: UUID, body: Correction
) -> Row:
    row = row_for(request, review_id, row_id)
    evidence.correct_value(**_edit(request, row, evidence_id, body))
    return row


@router.post(PIECE + "/restore", response=answers(FindingOut), tags=["Evidence"])
def undo_corrections(
    request: Call, review_id: UUID, row_id: UUID, evidence_id: UUID, body: Edit
) -> Row:
    """Undo the corrections of this evidence. Taking a verdict back leaves them."""
    row = row_for(request, review_id, row_id)
    evidence.undo_corrections(**_edit(request, row, evidence_id, body))
    return row


@router.put(ROW + "/parts/{int:number}", response=answers(FindingOut), tags=["Findings"])
def judge_part(
    request: Call, review_id: UUID, row_id: UUID, number: int, body: NewPartVerdict
) -> Row:
    """Give a verdict on one part, counted from 1. An empty verdict takes it back."""
    row = row_for(request, review_id, row_id)
    parts.judge_part(
        row=row,
        actor=request.auth,
        revision=body.revision,
        number=number,
        verdict=body.verdict,
        evidence=_piece(row, body.evidence_id) if body.evidence_id else None,
    )
    return row


@router.get(REVIEW + "/mappings", response=answers(list[MappingOut]), tags=["Evidence"])
@paged
def list_mappings(request: Call, review_id: UUID) -> QuerySet[Mapping]:
    run_id = review_for(request, review_id).current_run_id
    return Mapping.objects.filter(run__in=[run_id]).order_by("code", "-score", "pk")


@router.put(REVIEW + "/mappings", response=answers(RunOut, 202), tags=["Evidence"])
def set_mapping(request: Call, review_id: UUID, body: MappingChange) -> ninja.Status[Run]:
    """Map a file to a requirement, or take it off. This starts a run."""
    run = evidence.set_mapping(
        review=review_for(request, review_id),
        actor=request.auth,
        code=body.requirement_id,
        file=file_for(request, review_id, body.file_id),
        mapped=body.mapped,
    )
    return ninja.Status(202, run)


@router.put(ROW + "/decision", response=answers(FindingOut), tags=["Decisions"])
def decide(request: Call, review_id: UUID, row_id: UUID, body: NewDecision) -> Row:
    """A decision that differs from the finding needs a comment."""
    row = row_for(request, review_id, row_id)
    decisions.decide(row=row, actor=request.auth, **body.model_dump())
    return row


@router.post(REVIEW + "/confirm-passes", response=answers(Confirmed), tags=["Decisions"])
def confirm_clean_passes(request: Call, review_id: UUID) -> dict[str, list[Decision]]:
    review = review_for(request, review_id)
    return {"decisions": decisions.confirm_clean_passes(review=review, actor=request.auth)}


@router.get(REVIEW + "/decisions", response=answers(list[DecisionOut]), tags=["Decisions"])
@paged
def list_decisions(request: Call, review_id: UUID) -> QuerySet[Decision]:
    """Every decision that was ever made, oldest first."""
    return review_for(request, review_id).decisions.select_related("by")


def _piece(row: Row, evidence_id: UUID) -> Evidence:
    of_row = Evidence.objects.filter(finding__run__review=row.review, finding__code=row.code)
    return get_object_or_404(of_row, pk=evidence_id)


def _edit(request: Call, row: Row, evidence_id: UUID, body: Edit) -> dict[str, Any]:
    piece = _piece(row, evidence_id)
    return {"row": row, "actor": request.auth, "evidence": piece, **body.model_dump()}
