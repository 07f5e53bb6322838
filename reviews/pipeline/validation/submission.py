"""Checks of the submission as a whole, which belong to no requirement."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from checklists.spec.kinds import DocumentKind, OwnKind
from reviews.pipeline.findings import FileFacts, Status, SubmissionCheck
from reviews.pipeline.packs.carbon.project_ids import ProjectId
from reviews.pipeline.validation.copies import nearly_same
from reviews.pipeline.validation.editions import check_editions
from reviews.pipeline.validation.languages import check_languages
from reviews.pipeline.validation.wording import listed, pages


def check_submission(files: Sequence[FileFacts]) -> list[SubmissionCheck]:
    read = [file for file in files if not file.failure]

    if not read:
        nothing = [
            SubmissionCheck(name=name, status=Status.NOT_CHECKED, message="No file could be read.")
            for name in ("project_id", "duplicate_files", "hidden_text")
        ]
        return [*nothing, _unread(files)]
    found = [_project_id(files), _duplicates(read), _hidden_text(read), _unread(files)]
    found += check_editions(read)
    found += check_languages(read)
    if not any(
        file.kind is DocumentKind.PROJECT_PLAN or isinstance(file.kind, OwnKind) for file in read
    ):
        message = "No file was recognised as a project plan; send it, or correct a file's kind."
        found.append(SubmissionCheck(name="project_plan", status=Status.WARNING, message=message))
    reviews = [file.name for file in read if file.kind is DocumentKind.FINISHED_REVIEW]
    if reviews:
        message = f"A finished review is not evidence, so nothing was taken from {listed(reviews)}."
        found.append(
            SubmissionCheck(name="finished_review", status=Status.WARNING, message=message)
        )
    return found


def _project_id(files: Sequence[FileFacts]) -> SubmissionCheck:
    given = [
        (ProjectId.of(str(found.value.value)), found, file)
        for file in files
        if file.kind is not DocumentKind.FINISHED_REVIEW
        for found in file.survey.project_ids
    ]
    if not given:
        if any(file.failure or file.survey.unread_pages for file in files):
            message = "No project id was found in what could be read."
            return SubmissionCheck(name="project_id", status=Status.NOT_CHECKED, message=message)
        message = "No document gives a project id, so nothing shows that they are of one project."
        return SubmissionCheck(name="project_id", status=Status.WARNING, message=message)
    first = list({parts: (parts, found, file) for parts, found, file in reversed(given)}.values())[
        ::-1
    ]
    # A farm's own id is not that of the plan which it shares with others.
    clashing = [
        one
        for one in first
        if any(
            one[0].conflicts_with(other[0]) and one[2].shared == other[2].shared for other in first
        )
    ]
    if clashing:
        where = listed(
            f"{found.value.value} ({file.name}, page {found.citation.page})"
            for _, found, file in clashing
        )
        status, message = Status.WARNING, f"The project id is given as {where}; one id is wanted."
    else:
        ids = listed(str(found.value.value) for _, found, _ in first)
        status, message = Status.PASS, f"The project ids that the documents give agree: {ids}."
    citations = [found.citation for _, found, _ in clashing or first]
    return SubmissionCheck(name="project_id", status=status, message=message, citations=citations)


def _duplicates(files: Sequence[FileFacts]) -> SubmissionCheck:
    by_content: dict[str, list[FileFacts]] = defaultdict(list)
    for file in files:
        by_content[file.document].append(file)
    copies = [
        f"{listed(f.name for f in same)} are the same file"
        for same in by_content.values()
        if len(same) > 1
    ]
    distinct = [same[0] for same in by_content.values()]
    versions = [
        f"{one.name} and {other.name} are versions of one document"
        for one, other in combinations(distinct, 2)
        if nearly_same(one, other)
    ]
    # A public and a private version are usual. A file sent twice may stand in for a missing one.
    message = f"Copies do not corroborate each other: {listed(copies + versions)}."
    return SubmissionCheck(
        name="duplicate_files",
        status=Status.WARNING if copies else Status.PASS,
        message=message if copies or versions else "No file is a copy of another.",
    )


def _hidden_text(files: Sequence[FileFacts]) -> SubmissionCheck:
    sentences = {
        "Text that a reader cannot see is on {}; it was not used as evidence.": [
            file.survey.hidden_text_pages for file in files
        ],
        "Text is struck through on {}; it was not used as evidence.": [
            file.survey.struck_pages for file in files
        ],
        "Notes or stamps were added to {}; read them there.": [
            file.survey.annotated_pages for file in files
        ],
    }
    found = [
        sentence.format(
            listed(f"{pages(own)} of {f.name}" for f, own in zip(files, on, strict=True) if own)
        )
        for sentence, on in sentences.items()
        if any(on)
    ]
    return SubmissionCheck(
        name="hidden_text",
        status=Status.WARNING if found else Status.PASS,
        message=" ".join(found) or "No page that was read holds hidden or struck text, or a note.",
    )


def _unread(files: Sequence[FileFacts]) -> SubmissionCheck:
    gaps = [
        f"{file.name} ({file.failure.rstrip('.')})"
        if file.failure
        else f"{pages(file.survey.unread_pages)} of {file.name}"
        for file in files
        if file.failure or file.survey.unread_pages
    ]
    if gaps or not files:
        message = (
            f"Not read: {listed(gaps)}; a readable copy is wanted."
            if gaps
            else "The submission holds no file."
        )
        return SubmissionCheck(name="unread_pages", status=Status.NOT_CHECKED, message=message)
    return SubmissionCheck(
        name="unread_pages", status=Status.PASS, message="Every page of every file was read."
    )
