"""The issue log. A request puts its issues to the proponent."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from reviews import downloads
from reviews.api.access import Call, file_for, paged, review_for
from reviews.api.base import Code, Given, Text, answers, one_of
from reviews.api.directory import Person
from reviews.models import Issue, IssueFile, IssueMessage
from reviews.pipeline.evidence import Citation
from reviews.selectors.issues import issues_of
from reviews.selectors.quotations import quotation
from reviews.services import issues

router = Router(tags=["Issues"])
ISSUES = "/reviews/{uuid:review_id}/issues"
ISSUE = ISSUES + "/{uuid:issue_id}"
_REVISION = "Of the issue, as you last saw it. If it has changed since, nothing is saved."


class QuotedWords(Given):
    file_id: UUID
    page: int
    words: list[int] = Field(description="Offsets in the page's words.", max_length=5000)


class NewIssue(Given):
    kind: str = one_of(Issue.Kind)
    text: Text
    requirement_ids: list[Code] = []
    quotes: list[QuotedWords] = Field([], max_length=50)


class IssueAmendment(Given):
    """What is left out stays."""

    revision: int = Field(description=_REVISION)
    kind: str | None = Field(None, json_schema_extra={"enum": [*Issue.Kind.values, None]})
    text: Text | None = None
    requirement_ids: list[Code] | None = None
    quotes: list[QuotedWords] | None = Field(None, max_length=50)


class IssueMove(Given):
    move: Literal["close", "withdraw", "reopen"]
    note: Text
    revision: int = Field(description=_REVISION)


class IssueFileOut(Schema):
    id: UUID
    name: str
    sha256: str = Field(alias="document_id")


class IssueMessageOut(Schema):
    action: str = one_of(IssueMessage.Action)
    text: str
    author: str
    by: Person | None = Field(description="Null for the proponent.")
    created_at: datetime
    files: list[IssueFileOut]


class IssueOut(Schema):
    id: UUID
    number: int
    label: str
    kind: str = one_of(Issue.Kind)
    state: str = one_of(Issue.State)
    text: str
    requirement_ids: list[str] = Field(alias="codes")
    quotes: list[Citation]
    by: Person
    created_at: datetime
    carried_from_id: UUID | None = Field(description="The issue in the previous review.")
    revision: int
    messages: list[IssueMessageOut]


@router.get(ISSUES, response=answers(list[IssueOut]))
@paged
def list_issues(request: Call, review_id: UUID, unresolved: bool = False) -> QuerySet[Issue]:
    found = issues_of(review_for(request, review_id))
    return found.filter(state__in=Issue.UNRESOLVED) if unresolved else found


@router.post(ISSUES, response=answers(IssueOut, 201))
def raise_issue(request: Call, review_id: UUID, body: NewIssue) -> Status[Issue]:
    issue = issues.raise_issue(
        review=review_for(request, review_id),
        actor=request.auth,
        kind=body.kind,
        text=body.text,
        codes=body.requirement_ids,
        quotes=_cited(request, review_id, body.quotes),
    )
    return Status(201, issue)


@router.get(ISSUE, response=answers(IssueOut))
def get_issue(request: Call, review_id: UUID, issue_id: UUID) -> Issue:
    return get_object_or_404(issues_of(review_for(request, review_id)), pk=issue_id)


@router.patch(ISSUE, response=answers(IssueOut))
def amend_issue(request: Call, review_id: UUID, issue_id: UUID, body: IssueAmendment) -> Issue:
    issue = get_issue(request, review_id, issue_id)
    issues.amend_issue(
        issue=issue,
        actor=request.auth,
        revision=body.revision,
        kind=issue.kind if body.kind is None else body.kind,
        text=issue.text if body.text is None else body.text,
        codes=issue.codes if body.requirement_ids is None else body.requirement_ids,
        quotes=issue.quotes if body.quotes is None else _cited(request, review_id, body.quotes),
    )
    return get_issue(request, review_id, issue_id)


@router.post(ISSUE + "/messages", response=answers(IssueOut, 201))
def write_on_issue(
    request: Call,
    review_id: UUID,
    issue_id: UUID,
    text: Form[Text] = "",
    file: File[UploadedFile | None] = None,
) -> Status[Issue]:
    """Add to the thread, as a form. The proponent sees it while the issue is in a request."""
    issue = get_issue(request, review_id, issue_id)
    files = [(file.name or "file", file.file)] if file and file.file else []
    issues.write_on_issue(issue=issue, actor=request.auth, text=text, files=files)
    return Status(201, get_issue(request, review_id, issue_id))


@router.post(ISSUE + "/moves", response=answers(IssueOut))
def move_issue(request: Call, review_id: UUID, issue_id: UUID, body: IssueMove) -> Issue:
    issue, user = get_issue(request, review_id, issue_id), request.auth
    if body.move == "reopen":
        issues.reopen_issue(issue=issue, actor=user, note=body.note, revision=body.revision)
    else:
        withdraw = body.move == "withdraw"
        issues.close_issue(
            issue=issue, actor=user, note=body.note, withdraw=withdraw, revision=body.revision
        )
    return get_issue(request, review_id, issue_id)


@router.get(ISSUE + "/files/{uuid:attachment_id}", response=answers(None))
def download_issue_file(
    request: Call, review_id: UUID, issue_id: UUID, attachment_id: UUID
) -> FileResponse:
    files = IssueFile.objects.filter(message__issue=get_issue(request, review_id, issue_id))
    file = get_object_or_404(files, pk=attachment_id)
    return downloads.stored(file.document, file.name)


def _cited(request: Call, review_id: UUID, quotes: list[QuotedWords]) -> list[Citation]:
    return [
        quotation(file_for(request, review_id, each.file_id), each.page, each.words)
        for each in quotes
    ]
