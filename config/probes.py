"""/health says that this process answers. /ready says that it reaches what it depends on."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, JsonResponse

from documents.storage import reach
from reviews.models import Heartbeat
from reviews.selectors.runs import worker_is_alive

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]
_PING_SECONDS = 2


def answer_probes(get_response: View) -> View:
    """The first middleware: a probe comes by address and plain HTTP, which the others refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        probe = {"/health": _health, "/ready": _ready}.get(request.path_info.removesuffix("/"))
        return probe() if probe else get_response(request)

    return middleware


def _health() -> JsonResponse:
    return _answer({"alive": True})


def _ready() -> JsonResponse:
    parts = {
        "database": _works("database", Heartbeat.objects.exists),
        "broker": _works("broker", _ping_broker),
        "files": _works("file store", lambda: reach(default_storage)),
    }
    ready = all(parts.values())
    # Only reported: people can read and decide while no worker runs, and their runs wait.
    worker = parts["database"] and worker_is_alive()
    return _answer({"ready": ready, **parts, "worker": worker}, status=200 if ready else 503)


def _answer(content: dict[str, bool], status: int = 200) -> JsonResponse:
    return JsonResponse(content, status=status, headers={"Cache-Control": "no-store"})


def _works(part: str, attempt: Callable[[], object]) -> bool:
    """The cause goes to the log alone, since anyone may ask."""
    try:
        attempt()
    except Exception as error:  # Each client has errors of its own.
        logger.warning("The %s cannot be reached: %s", part, error)
        return False
    return True


def _ping_broker() -> None:
    if settings.REDIS_URL:
        from redis import Redis  # Slow to import, and one machine needs none.

        with Redis.from_url(settings.REDIS_URL, socket_timeout=_PING_SECONDS) as broker:
            broker.ping()
