"""The root of the API: its routers, its docs, and errors in one shape."""

import logging
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import URLPattern, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.openapi.docs import Swagger

from audit import trail
from checklists.errors import ChecklistError
from config import full_disk
from reviews.api import (
    batches,
    cases,
    directory,
    files,
    findings,
    issues,
    messages,
    reports,
    search,
)
from reviews.api.access import PersonalToken, is_from_assistant
from reviews.api.base import ERROR_CODES, Detail, Error, Problem
from reviews.errors import Conflict, Invalid, Refused

logger = logging.getLogger(__name__)

_STATUSES: dict[type[Exception], int] = {
    BadRequest: 400,
    MultiPartParserError: 400,
    SuspiciousOperation: 400,
    Refused: 403,
    Conflict: 409,
    Invalid: 422,
    ChecklistError: 422,
}
_NOT_FOUND = "Nothing that you may see has this address."

api = NinjaAPI(
    title="Assay",
    version="1",
    description="Send a personal token, made on your account's page, as `Authorization: Bearer`.",
    urls_namespace="api",
    auth=PersonalToken(),
    docs=Swagger(settings={"validatorUrl": None}),  # Otherwise it calls a public validator.
)
for module in (cases, files, search, batches, findings, issues, messages, reports, directory):
    api.add_router("", module.router)


def _error(status: int, message: str, details: Iterable[Detail] = ()) -> JsonResponse:
    code = ERROR_CODES.get(status, ERROR_CODES[400])
    problem = Problem(code=code, message=message, details=list(details))
    return JsonResponse(Error(error=problem).model_dump(), status=status)


def _explain(request: HttpRequest, error: Any) -> JsonResponse:
    if isinstance(error, ValidationError):
        details = [
            Detail(where=".".join(map(str, each["loc"])), message=each["msg"])
            for each in error.errors
        ]
        return _error(422, "The request is not as the schema describes.", details)
    if isinstance(error, HttpError) and error.status_code == 401:
        response = _error(401, "Send a valid personal token as 'Authorization: Bearer <token>'.")
        response["WWW-Authenticate"] = "Bearer"
        return response
    if isinstance(error, HttpError):
        return _error(error.status_code, str(error))
    if isinstance(error, Http404):
        return _error(404, _NOT_FOUND)
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return _error(status, str(error))
    logger.error("The API failed on %s", request.path, exc_info=error)
    if full_disk.is_the_cause(error):
        return _error(500, full_disk.MESSAGE)
    return _error(500, "Something went wrong on the server. It has been logged.")


for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, _explain)


def _by_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The API checks tokens itself, and never sends a program to the sign-in page."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    def shaped(request: HttpRequest, **path: Any) -> HttpResponse:
        with trail.acting_through("MCP" if is_from_assistant(request) else ""):
            response = view(request, **path)
        if response.status_code != 405:
            return response
        refusal = _error(405, f"This address takes {response['Allow']}.")
        refusal["Allow"] = response["Allow"]
        return refusal

    return shaped


def _urls() -> tuple[list[URLPattern], str, str]:
    patterns, app, namespace = api.urls
    routes = [each for each in patterns if isinstance(each, URLPattern) and str(each.pattern)]
    # Ninja finds its own prefix by this name.
    routes.append(re_path("", lambda request: _error(404, _NOT_FOUND), name="api-root"))
    for route in routes:
        route.callback = _by_token(route.callback)
    return routes, app, namespace


urls = _urls()
