"""Puts the id of the review in hand on every log line, of a step or of a request."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponse

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]
_NONE = "-"
_IN_PATH = re.compile(r"/reviews/([0-9a-f-]{36})")
_SECRET_IN_PATH = re.compile(r"(/(?:respond|join|reset/key)/)[\w-]+")
_review = ContextVar("review", default=_NONE)


@contextmanager
def concerning(review_id: object) -> Iterator[None]:
    token = _review.set(str(review_id))
    try:
        yield
    finally:
        _review.reset(token)


def log_requests(get_response: View) -> View:
    """Middleware. It names the route and not the path, which may hold a link's secret."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        with concerning(_review_of(request)):
            response = get_response(request)
            logger.log(
                logging.DEBUG if request.method in ("GET", "HEAD") else logging.INFO,
                "%s %s answered %d in %.2f s",
                request.method,
                f"/{request.resolver_match.route}" if request.resolver_match else "(no route)",
                response.status_code,
                time.monotonic() - started,
            )
        return response

    return middleware


class ReviewFilter(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        # Django logs a refused request after all middleware has ended.
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest):
            record.review = _review_of(request)
            record.msg, record.args = _SECRET_IN_PATH.sub(r"\1…", record.getMessage()), ()
        else:
            record.review = _review.get()
        return True


def _review_of(request: HttpRequest) -> str:
    named = _IN_PATH.search(request.path)
    return named[1] if named else _NONE
