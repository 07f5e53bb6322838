"""A file's other editions, and what changed between two of them."""

from dataclasses import dataclass

from reviews.errors import Invalid
from reviews.models import Review, SubmittedFile
from reviews.pipeline.differences import Change, changes_between
from reviews.pipeline.findings import Editions
from reviews.pipeline.validation.editions import editions_of, in_words
from reviews.selectors.files import files_of, files_to_run


@dataclass(frozen=True)
class EditionFiles:
    """The editions of one document, as the last run found them."""

    editions: Editions
    files: list[SubmittedFile]

    @property
    def message(self) -> str:
        return in_words(self.editions)


def edition_files(review: Review) -> list[EditionFiles]:
    found = editions_of(review.current_run.files) if review.current_run else []
    present = list(files_to_run(review).select_related("round")) if found else []
    groups = []
    for editions in found:
        members = {(each.document, each.name) for each in editions.members}
        files = [file for file in present if (file.document_id, file.name) in members]
        if len(files) > 1:
            groups.append(EditionFiles(editions, files))
    return groups


def comparable_files(review: Review, file: SubmittedFile) -> list[SubmittedFile]:
    """Any that was read, even if it was since replaced. The likeliest other edition is first."""
    others = files_of(review).exclude(reading=None).exclude(pk=file.pk).select_related("round")
    return sorted(
        others.order_by("-created_at"),
        key=lambda other: (other.name != file.name, other.kind != file.kind),
    )


def changes(old: SubmittedFile, new: SubmittedFile) -> list[Change]:
    if not (old.reading and new.reading):
        raise Invalid(f"{new if old.reading else old} has not been read, so it cannot be compared.")
    return changes_between(old.reading.content(), new.reading.content())
