"""Puts the id of the review in hand on every log line."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_review = ContextVar("review", default="-")


@contextmanager
def concerning(review_id: object) -> Iterator[None]:
    token = _review.set(str(review_id))
    try:
        yield
    finally:
        _review.reset(token)


class ReviewFilter(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        # Django logs a request's failure after its view has ended, so the route is asked too.
        route = getattr(getattr(record, "request", None), "resolver_match", None)
        record.review = (route and route.kwargs.get("review_id")) or _review.get()
        return True
