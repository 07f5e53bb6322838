"""Comments within the team, and requests for information to the proponent."""

from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from reviews.api.access import Call, paged, review_for
from reviews.api.base import Code, Given, Text, answers, one_of
from reviews.api.directory import Person
from reviews.models import Comment, InformationRequest, Issue, ReplyFile
from reviews.services import decisions, requests

router = Router(tags=["Comments and requests"])
COMMENTS = "/reviews/{uuid:review_id}/comments"
REQUESTS = "/reviews/{uuid:review_id}/requests"


class NewComment(Given):
    text: Text
    requirement_id: Code | None = None


class CommentOut(Schema):
    id: UUID
    requirement_id: str = Field(alias="code")
    text: str
    by: Person
    created_at: datetime


class NewRequest(Given):
    questions: dict[Code, Text] | None = Field(
        None,
        description="By requirement id; each becomes a clarification. With no `issue_ids` either, "
        "the open issues are sent, with a drafted question on each other failing row.",
    )
    issue_ids: list[UUID] | None = None
    recipient: Text = ""
    message: Text = ""
    days: int = requests.DEFAULT_DAYS


class ReplyFileOut(Schema):
    name: str
    file_id: UUID = Field(alias="submitted_id")
    replaces_id: UUID | None
    issue_id: UUID | None


class Item(Schema):
    issue_id: UUID
    requirement_id: str = Field(alias="code", description="The issue's first, or empty.")
    question: str
    answer: str


class RequestOut(Schema):
    id: UUID
    status: str = one_of(InformationRequest.Status)
    recipient: str
    message: str
    expires_at: datetime
    items: list[Item]
    reply: str
    files: list[ReplyFileOut] = Field(description="Those that came with the answer.")

    @staticmethod
    def resolve_files(request: InformationRequest) -> list[ReplyFile]:
        return [file for file in request.files.all() if file.submitted_id]


class LinkOut(Schema):
    request: RequestOut
    url: str = Field(description="Shown only this once.")
    mailed: bool


@router.get(COMMENTS, response=answers(list[CommentOut]))
@paged
def list_comments(request: Call, review_id: UUID) -> QuerySet[Comment]:
    return review_for(request, review_id).comments.select_related("by")


@router.post(COMMENTS, response=answers(CommentOut, 201))
def add_comment(request: Call, review_id: UUID, body: NewComment) -> Status[Comment]:
    review, code = review_for(request, review_id), body.requirement_id or ""
    comment = decisions.add_comment(review=review, actor=request.auth, text=body.text, code=code)
    return Status(201, comment)


@router.get(REQUESTS, response=answers(list[RequestOut]))
@paged
def list_requests(request: Call, review_id: UUID) -> QuerySet[InformationRequest]:
    return review_for(request, review_id).requests.prefetch_related("items", "files")


@router.post(REQUESTS, response=answers(LinkOut, 201))
def send_request(request: Call, review_id: UUID, body: NewRequest) -> Status[requests.Link]:
    review = review_for(request, review_id)
    if body.questions is None and body.issue_ids is None:
        unsent = review.issues.filter(state=Issue.State.OPEN)
        covered = {code for issue in unsent for code in issue.codes}
        drafts = requests.draft_questions(review)
        body.questions = {code: text for code, text in drafts.items() if code not in covered}
        body.issue_ids = [issue.pk for issue in unsent]
    body.questions, body.issue_ids = body.questions or {}, body.issue_ids or []
    return Status(201, requests.send_request(review=review, actor=request.auth, **dict(body)))


@router.post(REQUESTS + "/{uuid:request_id}/revoke", response=answers(RequestOut))
def revoke_request(request: Call, review_id: UUID, request_id: UUID) -> InformationRequest:
    asked = get_object_or_404(review_for(request, review_id).requests, pk=request_id)
    requests.revoke_request(request=asked, actor=request.auth)
    return asked
