"""The files of a review."""

from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet

from checklists.spec.kinds import DocumentKind, Kind
from documents.models import Reading
from documents.services import local_path
from reviews.models import Review, SubmittedFile
from reviews.models.work import frozen_spec
from reviews.pipeline.engines.base import Source


def files_of(review: Review) -> QuerySet[SubmittedFile]:
    """Every file, whatever became of it. A farm also has those of its shared plan."""
    return SubmittedFile.objects.filter(review__in=[review.pk, review.parent_id])


def files_to_run(review: Review) -> QuerySet[SubmittedFile]:
    """With every edition of a document, since each run chooses among them anew."""
    return files_of(review).filter(SubmittedFile.IN_USE)


def files_in_use(review: Review) -> QuerySet[SubmittedFile]:
    return files_to_run(review).filter(superseded=False)


def reading_notes(review: Review) -> dict[UUID, list[str]]:
    """By file, what its reader left out or assumed, such as a workbook's charts."""
    noted = files_in_use(review).values_list("pk", "reading__parts__notes")
    return {file: notes for file, notes in noted if notes}


def relabelled_files(review: Review) -> list[SubmittedFile]:
    """Those that a reviewer gave another kind than Assay did. A kind alone can meet a rule."""
    chosen = files_in_use(review).exclude(chosen_kind="")
    return [file for file in chosen if file.kind != file.survey.kind]


def proposed_details(review: Review) -> dict[str, str]:
    """Project details as the documents state them. The plan's word goes first."""
    files = sorted(files_in_use(review), key=lambda file: file.kind is DocumentKind.PROJECT_PLAN)
    reports = (DocumentKind.PROJECT_PLAN, DocumentKind.BASELINE_REPORT)
    return {
        name: value
        for file in files
        if file.kind in reports
        for name, value in file.survey.details.items()
        if value
    }


# A file's steps follow each other closely. More than two long plans would strain a worker.
@lru_cache(maxsize=2)
def kinds_of(review: Review) -> list[Kind]:
    return frozen_spec(review.version).kinds


def source_of(reading_id: UUID | str, kind: Kind) -> Source:
    reading = Reading.objects.select_related("document").get(pk=reading_id)
    return Source(reading.document_id, kind, reading.content(), local_path(reading.document))
