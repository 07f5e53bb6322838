"""Uploads, what was read from them, and runs."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status
from ninja.files import UploadedFile

from checklists.spec.kinds import DocumentKind
from documents.models import Page
from documents.reading.model import BoundaryLayer, Box, LayerUse
from reviews import downloads
from reviews.api.access import Call, file_for, paged, review_for
from reviews.api.base import Code, Given, Text, answers, one_of
from reviews.models import Run, SubmittedFile
from reviews.pipeline.differences import Change
from reviews.pipeline.engines.registry import engine_names
from reviews.pipeline.findings import SubmissionCheck
from reviews.selectors.clashes import checks_with_clashes
from reviews.selectors.editions import changes
from reviews.selectors.files import files_of
from reviews.selectors.runs import PhaseProgress, progress_of, steps_under_way
from reviews.services import files, intake, runs

router = Router()
FILES = "/reviews/{uuid:review_id}/files"
FILE = FILES + "/{uuid:file_id}"
RUNS = "/reviews/{uuid:review_id}/runs"
KINDS = f"One that the checklist defines, or else: {', '.join(DocumentKind)}."


class FileOut(Schema):
    id: UUID
    name: str
    sha256: str | None = Field(alias="document_id", description="Citations name a file by this.")
    round: int = Field(alias="round.number")
    kind: str = Field(description=KINDS)
    status: str = one_of(SubmittedFile.Status)
    failure: str
    set_aside: str
    pages: int = Field(alias="survey.pages")


class ArrivalOut(Schema):
    name: str
    result: intake.Result
    message: str
    file: FileOut | None


class Upload(Schema):
    files: list[ArrivalOut]


class FileChange(Given):
    kind: Code | None = Field(None, description=KINDS)
    set_aside: Text | None = Field(None, description="The reason; empty takes the file back.")
    ocr_every_page: bool | None = None
    edition: Literal["alone", "all"] | None = Field(
        None, description="Use this edition of its document alone, or all of them."
    )
    layers: dict[Text, LayerUse] | None = Field(None, description="Each layer of a boundary.")


class LayerOut(Schema):
    name: str
    area_hectares: float
    use: LayerUse | None = Field(description="Null until a person chooses.")


class PieceOut(Schema):
    kind: Literal["same", "removed", "added"]
    text: str


class ChangeOut(Schema):
    section: str
    old_page: int
    new_page: int
    pieces: list[PieceOut]


class PageOut(Schema):
    number: int
    label: str
    method: str
    reasons: list[str]
    text: str


class WordOut(Schema):
    text: str
    box: Box
    ocr: bool
    confidence: float


class PageWithWords(PageOut):
    words: list[WordOut] = Field(description="Evidence cites these by their offset.")

    @staticmethod
    def resolve_words(page: Page) -> list[dict[str, object]]:
        return [word._asdict() for word in page.content().words]


class NewRun(Given):
    engine: Literal[("", *engine_names())] = ""  # type: ignore[valid-type]


class RunOut(Schema):
    id: UUID
    engine: str = one_of(Run.Engine)
    status: str = one_of(Run.Status)
    error: str
    notes: list[str]
    created_at: datetime
    finished_at: datetime | None


class RunDetails(RunOut):
    progress: list[PhaseProgress]
    under_way: list[str]
    submission_checks: list[SubmissionCheck]

    @staticmethod
    def resolve_submission_checks(run: Run) -> list[SubmissionCheck]:
        current = run.pk == run.review.current_run_id
        return checks_with_clashes(run.review) if current else run.checks

    @staticmethod
    def resolve_progress(run: Run) -> list[PhaseProgress]:
        return progress_of(run)

    @staticmethod
    def resolve_under_way(run: Run) -> list[str]:
        return steps_under_way(Run.objects.filter(pk=run.pk))


@router.get(FILES, response=answers(list[FileOut]), tags=["Files"])
@paged
def list_files(request: Call, review_id: UUID) -> QuerySet[SubmittedFile]:
    return files_of(review_for(request, review_id)).select_related("round")


@router.post(FILES, response=answers(Upload, 201), tags=["Files"])
def upload(
    request: Call,
    review_id: UUID,
    file: File[UploadedFile],
    name: Annotated[str, Form(description="Its path in the folder; by default its name.")] = "",
) -> Status[dict[str, list[intake.Arrival]]]:
    """Add a file, or a zip of files. Each gets its own result. Start a run once all are in."""
    arrivals = intake.add_upload(
        review=review_for(request, review_id),
        actor=request.auth,
        name=name or file.name or "",
        content=file,
    )
    return Status(201, {"files": arrivals})


@router.patch(FILE, response=answers(FileOut), tags=["Files"])
@transaction.atomic
def change_file(request: Call, review_id: UUID, file_id: UUID, body: FileChange) -> SubmittedFile:
    file, actor = file_for(request, review_id, file_id), request.auth
    if body.kind:
        files.set_kind(file=file, actor=actor, kind=body.kind)
    if body.set_aside:
        files.set_aside(file=file, actor=actor, reason=body.set_aside)
    elif body.set_aside == "":
        files.restore(file=file, actor=actor)
    if body.ocr_every_page is not None:
        files.read_by_ocr(file=file, actor=actor, every_page=body.ocr_every_page)
    if body.edition:
        files.choose_edition(file=file, actor=actor, with_others=body.edition == "all")
    if body.layers is not None:
        files.choose_layers(file=file, actor=actor, uses=body.layers)
    return file


@router.get(FILE + "/layers", response=answers(list[LayerOut]), tags=["Files"])
@paged
def list_layers(request: Call, review_id: UUID, file_id: UUID) -> list[BoundaryLayer]:
    """Those of a boundary file, if they cover different land."""
    return file_for(request, review_id, file_id).layers


@router.get(FILE + "/changes/{uuid:old_id}", response=answers(list[ChangeOut]), tags=["Files"])
@paged
def list_changes(request: Call, review_id: UUID, file_id: UUID, old_id: UUID) -> list[Change]:
    """The words in which this file differs from another edition."""
    return changes(file_for(request, review_id, old_id), file_for(request, review_id, file_id))


@router.get(FILE + "/content", response=answers(None), tags=["Files"])
def download(request: Call, review_id: UUID, file_id: UUID) -> FileResponse:
    """The file's bytes, as they were sent."""
    return downloads.original(file_for(request, review_id, file_id))


@router.get(FILE + "/pages", response=answers(list[PageOut]), tags=["Files"])
@paged
def list_pages(request: Call, review_id: UUID, file_id: UUID) -> QuerySet[Page]:
    reading_id = file_for(request, review_id, file_id).reading_id
    return Page.objects.filter(reading__in=[reading_id]).defer("data")


@router.get(FILE + "/pages/{int:number}", response=answers(PageWithWords), tags=["Files"])
def get_page(request: Call, review_id: UUID, file_id: UUID, number: int) -> Page:
    reading_id = file_for(request, review_id, file_id).reading_id
    return get_object_or_404(Page, reading__in=[reading_id], number=number)


@router.get(RUNS, response=answers(list[RunOut]), tags=["Runs"])
@paged
def list_runs(request: Call, review_id: UUID) -> QuerySet[Run]:
    return review_for(request, review_id).runs.filter(trial=False).defer("files_data")


@router.post(RUNS, response=answers(RunDetails, 202), tags=["Runs"])
def start_run(request: Call, review_id: UUID, body: NewRun) -> Status[Run]:
    """Start a run, or get the one under way. Poll it until its status is not `running`."""
    review = review_for(request, review_id)
    return Status(202, runs.start_run(review=review, actor=request.auth, engine=body.engine))


@router.get(RUNS + "/{uuid:run_id}", response=answers(RunDetails), tags=["Runs"])
def get_run(request: Call, review_id: UUID, run_id: UUID) -> Run:
    return get_object_or_404(review_for(request, review_id).runs, pk=run_id, trial=False)
