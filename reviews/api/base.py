"""What the API's schemas share, and the one shape of its errors."""

from typing import Annotated, Any

from django.db.models import TextChoices
from ninja import Field, Schema
from pydantic import BaseModel, ConfigDict, StringConstraints

Text = Annotated[str, StringConstraints(max_length=20_000)]
Code = Annotated[str, StringConstraints(min_length=1, max_length=60, pattern=r"^[^\x00]*$")]


class Given(BaseModel):
    """A request's body. A misspelt key is refused, since it would be ignored unseen."""

    model_config = ConfigDict(extra="forbid")


class Detail(Schema):
    where: str
    message: str


class Problem(Schema):
    code: str
    message: str
    details: list[Detail] = []


class Error(Schema):
    error: Problem


ERROR_CODES = {
    400: "bad_request",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    422: "invalid",
    500: "server_error",
}


def one_of(choices: type[TextChoices]) -> Any:
    """Lists the values in place. OpenAPI names an enum by its class, and several share a name."""
    return Field(json_schema_extra={"enum": [*choices.values]})


def answers(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 409, 422}): Error}
