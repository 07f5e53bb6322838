"""Projects, their reviews, and the workflow."""

from collections import Counter
from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from accounts.models import User
from audit.models import AuditEvent
from checklists.models import ChecklistVersion
from checklists.services import resolve_checklist
from checklists.spec.checklist import ReviewKind
from reviews import permissions
from reviews.api.access import Call, paged, review_for
from reviews.api.base import Given, Text, answers, one_of
from reviews.api.directory import Person
from reviews.errors import Invalid
from reviews.models import Project, Review
from reviews.pipeline.calculations.claims import CreditClaim
from reviews.selectors.issuances import credits_approved, life_of, sequence_warnings
from reviews.services import cases, issuances, moves
from reviews.workflow import MOVES, State

router = Router()


class Details(Given):
    name: Text = ""
    registry_id: Text = ""
    proponent: Text = ""
    proponent_email: Text = ""
    location: Text = ""
    local_only: bool = False


class NewProject(Details):
    checklist_id: UUID | None = Field(None, description="By default, the default checklist.")


class ProjectOut(Schema):
    id: UUID
    name: str
    registry_id: str
    proponent: str
    proponent_email: str
    location: str
    local_only: bool
    review_ids: list[UUID]

    @staticmethod
    def resolve_review_ids(project: Project) -> list[UUID]:
        return [review.pk for review in project.reviews.all()]


class OpenIssueCounts(Schema):
    clarification: int = 0
    corrective_action: int = 0
    forward_action: int = 0


class ReviewOut(Schema):
    id: UUID
    name: str
    project_id: UUID
    checklist_id: UUID = Field(alias="version_id")
    scope: str = one_of(Review.Scope)
    parent_id: UUID | None
    state: State
    state_since: datetime = Field(description="Send this with a move, to sign only what you read.")
    reviewer: Person | None
    approver: Person | None
    due_date: date | None
    current_run_id: UUID | None
    outdated: bool = Field(description="The files have changed since the findings were made.")
    open_issues: OpenIssueCounts = Field(description="Those neither closed nor withdrawn.")
    created_at: datetime

    @staticmethod
    def resolve_name(review: Review) -> str:
        return str(review)

    @staticmethod
    def resolve_open_issues(review: Review) -> dict[str, int]:
        return Counter(issue.kind for issue in review.issues.all() if issue.is_unresolved)


class StageOut(Schema):
    review_id: UUID = Field(alias="review.pk")
    kind: ReviewKind = Field(alias="review.version.review_kind")
    farm: str = Field(alias="review.farm")
    state: State = Field(alias="review.state")
    claim: CreditClaim | None = Field(description="Sealed, once the review is closed.")


class LifeOut(Schema):
    credits_approved: int = Field(description="In all, by the approvals that stand.")
    warnings: list[str] = Field(description="Periods that overlap or leave a gap.")
    reviews: list[StageOut]


class Assignment(Given):
    reviewer_id: UUID | None
    approver_id: UUID | None
    due_date: date | None


class ChecklistChoice(Given):
    checklist_id: UUID


class NewMove(Given):
    move: str = Field(json_schema_extra={"enum": [name for name in MOVES if MOVES[name].parties]})
    note: Text = ""
    credits: int | None = Field(
        None, ge=0, description="To approve an issuance: the credits granted, with the buffer's."
    )
    state_since: datetime | None = Field(
        None, description="The review's, as you read it. If it has moved since: 409."
    )


class OpenMove(Schema):
    move: str
    leads_to: State
    needs_note: bool
    obstacles: list[str]


class Event(Schema):
    number: int
    at: datetime
    actor: str = Field(alias="actor_name")
    action: str
    summary: str
    before: Any
    after: Any
    previous_hash: str
    hash: str


@router.get("/projects", response=answers(list[ProjectOut]), tags=["Projects"])
@paged
def list_projects(request: Call) -> QuerySet[Project]:
    return _projects(request)


@router.post("/projects", response=answers(ProjectOut, 201), tags=["Projects"])
def create_project(request: Call, body: NewProject) -> Status[Project]:
    """Make a project and open its review."""
    version = chosen_checklist(request, body.checklist_id)
    project = Project(**body.model_dump(exclude={"checklist_id"}))
    cases.open_review(actor=request.auth, project=project, version=version)
    return Status(201, project)


@router.get("/projects/{uuid:project_id}", response=answers(ProjectOut), tags=["Projects"])
def get_project(request: Call, project_id: UUID) -> Project:
    return get_object_or_404(_projects(request), pk=project_id)


@router.patch("/projects/{uuid:project_id}", response=answers(ProjectOut), tags=["Projects"])
def edit_project(request: Call, project_id: UUID, body: Details) -> Project:
    """Change the details that are given, and leave the rest."""
    review = min(get_project(request, project_id).reviews.all(), key=lambda each: each.created_at)
    cases.edit_project(review=review, actor=request.auth, **body.model_dump(exclude_unset=True))
    return get_project(request, project_id)


@router.get("/projects/{uuid:project_id}/life", response=answers(LifeOut), tags=["Projects"])
def get_life(request: Call, project_id: UUID) -> dict[str, Any]:
    """The project's registration and issuances in order, with their stocks and credits."""
    reviews = permissions.visible_reviews(request.auth).filter(
        project=get_project(request, project_id)
    )
    stages = life_of(reviews)
    return {
        "credits_approved": credits_approved(reviews),
        "warnings": sequence_warnings(stages),
        "reviews": stages,
    }


@router.post("/reviews/{uuid:review_id}/next", response=answers(ReviewOut, 201), tags=["Reviews"])
def open_next_review(request: Call, review_id: UUID, body: ChecklistChoice) -> Status[Review]:
    """Open the next review of the same project and farm, such as an issuance."""
    after, version = review_for(request, review_id), _named(ChecklistVersion, body.checklist_id)
    return Status(201, issuances.open_next_review(after=after, actor=request.auth, version=version))


@router.get("/reviews", response=answers(list[ReviewOut]), tags=["Reviews"])
@paged
def list_reviews(request: Call, state: State | None = None) -> QuerySet[Review]:
    reviews = permissions.visible_reviews(request.auth).order_by("-created_at", "pk")
    reviews = reviews.select_related("project", "reviewer", "approver").prefetch_related("issues")
    return reviews.filter(state=state) if state else reviews


@router.get("/reviews/{uuid:review_id}", response=answers(ReviewOut), tags=["Reviews"])
def get_review(request: Call, review_id: UUID) -> Review:
    return review_for(request, review_id)


@router.put("/reviews/{uuid:review_id}/assignment", response=answers(ReviewOut), tags=["Reviews"])
def assign(request: Call, review_id: UUID, body: Assignment) -> Review:
    review = review_for(request, review_id)
    permissions.require(request.auth, permissions.ASSIGN, review)
    cases.assign(
        review=review,
        actor=request.auth,
        reviewer=_named(User, body.reviewer_id) if body.reviewer_id else None,
        approver=_named(User, body.approver_id) if body.approver_id else None,
        due_date=body.due_date,
    )
    return review


@router.put("/reviews/{uuid:review_id}/checklist", response=answers(ReviewOut), tags=["Reviews"])
def move_to_newer_checklist(request: Call, review_id: UUID, body: ChecklistChoice) -> Review:
    review, version = review_for(request, review_id), _named(ChecklistVersion, body.checklist_id)
    cases.move_to_version(review=review, actor=request.auth, version=version)
    return review


@router.get("/reviews/{uuid:review_id}/moves", response=answers(list[OpenMove]), tags=["Workflow"])
@paged
def list_moves(request: Call, review_id: UUID) -> list[OpenMove]:
    """The moves that the caller may make now, and what stands in their way."""
    review = review_for(request, review_id)
    return [
        OpenMove(
            move=move.name,
            leads_to=move.target,
            needs_note=bool(move.note),
            obstacles=moves.obstacles_to(move, review),
        )
        for move in permissions.moves_for(request.auth, review)
    ]


@router.post("/reviews/{uuid:review_id}/moves", response=answers(ReviewOut), tags=["Workflow"])
def make_move(request: Call, review_id: UUID, body: NewMove) -> Review:
    review = review_for(request, review_id)
    moves.make_move(
        review=review,
        actor=request.auth,
        name=body.move,
        note=body.note,
        state_since=body.state_since,
        credits=body.credits,
    )
    return review


@router.get("/reviews/{uuid:review_id}/audit", response=answers(list[Event]), tags=["Audit trail"])
@paged
def list_audit_events(request: Call, review_id: UUID) -> QuerySet[AuditEvent]:
    return AuditEvent.objects.filter(chain=review_for(request, review_id).chain)


def chosen_checklist(request: Call, checklist_id: UUID | None) -> ChecklistVersion:
    if checklist_id:
        return _named(ChecklistVersion, checklist_id)
    return resolve_checklist(name_or_path=None, actor=request.auth)


def _projects(request: Call) -> QuerySet[Project]:
    reviews = permissions.visible_reviews(request.auth)
    projects = Project.objects.filter(pk__in=reviews.values("project"))
    return projects.prefetch_related(Prefetch("reviews", reviews)).order_by("-created_at", "pk")


def _named(model: type[User | ChecklistVersion], pk: UUID) -> Any:
    found = model.objects.filter(pk=pk).first()
    if found is None:
        raise Invalid(f"No {model._meta.verbose_name} has the id {pk}.")
    return found
