"""Who is calling, what they may see, and how lists are paged."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination, paginate
from ninja.security import HttpBearer

from accounts.models import User
from accounts.tokens import user_for_token
from reviews import mcp
from reviews.errors import Refused
from reviews.models import Review, Row, SubmittedFile
from reviews.permissions import visible_reviews
from reviews.selectors.files import files_of
from reviews.selectors.rows import rows_of


class Call(HttpRequest):
    auth: User


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return user_for_token(token)


class _Paging(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=500)
        offset: int = Field(0, ge=0, le=10**9)


def paged(view: Any) -> Any:
    return paginate(_Paging)(view)


def is_from_assistant(request: HttpRequest) -> bool:
    return request.headers.get("User-Agent") == mcp.USER_AGENT


def review_for(request: Call, review_id: UUID) -> Review:
    """Someone else's review answers 404, as one that does not exist."""
    review = get_object_or_404(visible_reviews(request.auth), pk=review_id)
    if is_from_assistant(request) and review.project.local_only:
        raise Refused("This project is local only, so no assistant may read it. Use the browser.")
    return review


def row_for(request: Call, review_id: UUID, row_id: UUID) -> Row:
    return get_object_or_404(rows_of(review_for(request, review_id)), pk=row_id)


def file_for(request: Call, review_id: UUID, file_id: UUID) -> SubmittedFile:
    return get_object_or_404(files_of(review_for(request, review_id)), pk=file_id)
