"""Batches: a folder of folders is sent, checked, and then opened as one review for each."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status
from ninja.files import UploadedFile

from reviews.api.access import Call, paged
from reviews.api.base import Given, Text, answers
from reviews.api.cases import chosen_checklist
from reviews.api.files import Upload
from reviews.models import Batch, Review
from reviews.permissions import visible_reviews
from reviews.pipeline import findings
from reviews.selectors import grid
from reviews.selectors.folders import Entry, layout_of
from reviews.services import batches, bulk, intake
from reviews.workflow import State

router = Router(tags=["Batches"])
BATCH = "/batches/{uuid:batch_id}"


class NewBatch(Given):
    name: Text


class BatchOut(Schema):
    id: UUID
    name: str
    created_at: datetime


class WaitingFile(Schema):
    name: str
    refusal: str = Field(alias="file.refusal")


class Folder(Schema):
    name: str
    files: list[WaitingFile]


class BatchDetails(BatchOut):
    started: bool
    running: int = Field(description="Runs under way. Poll until there are none.")
    folders: list[Folder] = Field(description="Before the start: each becomes a review.")
    loose_files: list[WaitingFile] = Field(
        description="Beside the folders. After the start: those that were left out."
    )


class Start(Given):
    folders: Literal["shared", "separate"] = Field(
        description="`shared`: farms whose plan is the loose files. `separate`: projects."
    )
    checklist_id: UUID | None = Field(None, description="By default, the default checklist.")
    local_only: bool = False
    engine: Text = ""


class GridCell(Schema):
    finding_id: UUID = Field(alias="row_id")
    requirement_id: str = Field(alias="code")
    status: findings.Status
    outcome: str
    standing: grid.Standing


class GridLine(Schema):
    review_id: UUID = Field(alias="review.pk")
    name: str
    is_shared_plan: bool
    state: State = Field(alias="review.state")
    running: bool
    needs_a_look: bool
    clashes: list[str]
    cells: list[GridCell] = Field(alias="in_order")

    @staticmethod
    def resolve_is_shared_plan(line: grid.Line) -> bool:
        return line.review.scope == Review.Scope.META

    @staticmethod
    def resolve_clashes(line: grid.Line) -> list[str]:
        return [str(clash) for clash in line.clashes]


class CleanCells(Given):
    finding_ids: list[UUID] = Field(max_length=20_000, description="The clean cells that you saw.")


class ConfirmedCells(Schema):
    confirmed: int
    refused: dict[str, int] = Field(description="The number of reviews for each reason.")


@router.get("/batches", response=answers(list[BatchOut]))
@paged
def list_batches(request: Call) -> QuerySet[Batch]:
    return grid.visible_batches(request.auth).order_by("-created_at", "pk")


@router.post("/batches", response=answers(BatchOut, 201))
def open_batch(request: Call, body: NewBatch) -> Status[Batch]:
    return Status(201, batches.open_batch(actor=request.auth, name=body.name))


@router.get(BATCH, response=answers(BatchDetails))
def get_batch(request: Call, batch_id: UUID) -> dict[str, object]:
    batch = _batch(request, batch_id)
    if started := batch.reviews.exists():
        folders, loose = {}, [Entry(file.name, file) for file in batch.files.all()]
    else:
        layout = layout_of(batch)
        folders, loose = layout.folders, layout.loose
    return BatchOut.from_orm(batch).model_dump() | {
        "started": started,
        "running": grid.grid_of(batch, Review.objects.none()).running,
        "folders": [{"name": name, "files": files} for name, files in folders.items()],
        "loose_files": loose,
    }


@router.delete(BATCH, response=answers(None, 204))
def discard_batch(request: Call, batch_id: UUID) -> Status[None]:
    """Only before its start."""
    batches.discard(batch=_batch(request, batch_id), actor=request.auth)
    return Status(204, None)


@router.post(BATCH + "/files", response=answers(Upload, 201))
def upload_to_batch(
    request: Call,
    batch_id: UUID,
    file: File[UploadedFile],
    name: Annotated[str, Form(description="Its path, such as `North Farm/title.pdf`.")] = "",
) -> Status[dict[str, list[intake.Arrival]]]:
    """Add a file, or a zip of folders."""
    batch, name = _batch(request, batch_id), name or file.name or ""
    arrivals = batches.add_upload(batch=batch, actor=request.auth, name=name, content=file)
    return Status(201, {"files": arrivals})


@router.post(BATCH + "/start", response=answers(BatchDetails, 202))
def start_batch(request: Call, batch_id: UUID, body: Start) -> Status[dict[str, object]]:
    """Open a review for each folder, and run it. Either all are opened, or none."""
    batch = _batch(request, batch_id)
    choices = batches.Choices(
        version=chosen_checklist(request, body.checklist_id),
        shared_plan=body.folders == "shared",
        local_only=body.local_only,
        engine=body.engine,
    )
    batches.start(batch=batch, actor=request.auth, choices=choices)
    return Status(202, get_batch(request, batch_id))


@router.get(BATCH + "/grid", response=answers(list[GridLine]))
@paged
def list_grid_lines(request: Call, batch_id: UUID) -> list[grid.Line]:
    """A line for each review that the caller may see, the shared plan's first."""
    found = grid.grid_of(_batch(request, batch_id), visible_reviews(request.auth))
    return [found.plan, *found.lines] if found.plan else found.lines


@router.post(BATCH + "/confirm-passes", response=answers(ConfirmedCells))
def confirm_clean_cells(request: Call, batch_id: UUID, body: CleanCells) -> ConfirmedCells:
    """Approve those of the cells that are still clean."""
    batch = _batch(request, batch_id)
    outcome = bulk.confirm_clean_cells(batch=batch, actor=request.auth, rows=body.finding_ids)
    refused = {reason: len(reviews) for reason, reviews in outcome.refused.items()}
    return ConfirmedCells(confirmed=outcome.done, refused=refused)


def _batch(request: Call, batch_id: UUID) -> Batch:
    return get_object_or_404(grid.visible_batches(request.auth), pk=batch_id)
