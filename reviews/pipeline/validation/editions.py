"""Says which edition of a document was used, and asks where that is not clear."""

from collections.abc import Iterator, Sequence

from reviews.pipeline.evidence import Stance
from reviews.pipeline.findings import (
    Edition,
    Editions,
    EditionsBasis,
    FileFacts,
    Status,
    SubmissionCheck,
)
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import IN_DOUBT, WORST_FIRST, Outcome
from reviews.pipeline.validation.wording import listed

_STATUSES = {EditionsBasis.REVIEWER: Status.PASS, EditionsBasis.UNCLEAR: Status.NEEDS_REVIEW}
_REASONS = {
    EditionsBasis.CONTENT: "is the current edition by its own words",
    EditionsBasis.ROUND: "is taken as the current edition, because it was sent last",
}


def editions_of(files: Sequence[FileFacts]) -> list[Editions]:
    found = [file.editions for file in files if file.editions]
    return [each for number, each in enumerate(found) if each not in found[:number]]


def check_editions(files: Sequence[FileFacts]) -> list[SubmissionCheck]:
    """Nothing where no document has several."""
    if not (found := editions_of(files)):
        return []
    statuses = (_STATUSES.get(each.basis, Status.WARNING) for each in found)
    used = (member for each in found for member in each.members if member.used)
    return [
        SubmissionCheck(
            name="editions",
            status=min(statuses, key=WORST_FIRST.index),
            message=" ".join(map(in_words, found)),
            citations=[citation for member in used for citation in member.label.citations],
        )
    ]


def in_words(editions: Editions) -> str:
    used = listed(_named(each) for each in editions.members if each.used)
    unused = listed(_named(each) for each in editions.members if not each.used)
    if editions.basis is EditionsBasis.UNCLEAR:
        said = f"It is not clear which of {used} is the current edition; choose it under Files."
    elif editions.basis is EditionsBasis.REVIEWER:
        said = f"A reviewer chose to use {used}."
    else:
        said = f"{used} {_REASONS[editions.basis]}."
    return f"{said} Nothing was taken from {unused}." if unused else said


def check_rival_editions(case: Case) -> Iterator[Outcome]:
    """While it is unclear which is current, a finding stands only on what all of them say."""
    for editions in editions_of(case.all_files):
        rivals = [each for each in editions.members if each.used and each.document in case.files]
        says = {_words_of(case, each.document) for each in rivals}
        if editions.basis is EditionsBasis.UNCLEAR and len(says) > 1:
            names = listed(each.name for each in rivals)
            message = f"{names} differ on this; choose the current edition under Files."
            yield Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT)


def _words_of(case: Case, document: str) -> frozenset[str]:
    return frozenset(
        found.citation.quote
        for found in case.evidence
        if found.citation and found.citation.document == document
        if found.values or found.stance is not Stance.CONTEXT
    )


def _named(edition: Edition) -> str:
    stated = edition.label.in_words
    return f"{edition.name} ({stated})" if stated else edition.name
