"""What could not be read is never called missing, and spoils nothing that did not depend on it."""

from collections.abc import Sequence

from checklists.spec.kinds import DocumentKind
from reviews.pipeline.findings import FileFacts, Status
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import Lack, Outcome
from reviews.pipeline.validation.wording import listed, pages


def unless_unread(outcome: Outcome, case: Case) -> Outcome:
    """The outcome, or "not checked" where what it lacks may be in something unread."""
    gaps = [_gap(file) for file in case.all_files if _may_hold(file, outcome)]
    return not_checked(gaps, outcome) if gaps else outcome


def unread_plan(case: Case) -> list[str]:
    """The gaps in which the project's own answer may be, when only other documents gave one."""
    plans = case.of_kind(DocumentKind.PROJECT_PLAN)
    answered = any(
        found.accepted
        or (found.citation and found.primary and case.file_of(found.citation) in plans)
        for found in case.evidence
    )
    return [
        _gap(file)
        for file in case.all_files
        if not answered
        and ((file.failure and not plans) or (file in plans and file.survey.unread_pages))
    ]


def unread_titles(case: Case) -> list[str]:
    """Files that a reviewer has called titles, and that could not be read."""
    return [_gap(f) for f in case.all_files if f.failure and f.kind is DocumentKind.LAND_TITLE]


def not_checked(gaps: Sequence[str], outcome: Outcome | None = None) -> Outcome:
    message = f"This could not be checked, as {listed(gaps)} could not be read."
    return Outcome(Status.NOT_CHECKED, message, 0, outcome.citations if outcome else [])


def _may_hold(file: FileFacts, outcome: Outcome) -> bool:
    unread = file.survey.unread_pages
    if outcome.lacks is None or file.kind is DocumentKind.FINISHED_REVIEW:
        return False
    if outcome.lacks is Lack.ANSWER:
        # An answer can begin on the page after its heading.
        near = {
            c.page + step
            for c in outcome.citations
            if c.document == file.document
            for step in (0, 1)
        }
        return bool(near.intersection(unread)) if outcome.citations else bool(unread)
    if outcome.lacks is Lack.FILE:
        return bool(file.failure or (unread and file.kind is DocumentKind.OTHER))
    return bool(file.failure or unread)


def _gap(file: FileFacts) -> str:
    return file.name if file.failure else f"{pages(file.survey.unread_pages)} of {file.name}"
