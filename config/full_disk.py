"""A request that fails because the disk is full says so, wherever it fails."""

import errno
import logging
import sqlite3
import sys
from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

logger = logging.getLogger(__name__)

MESSAGE = "The server's disk is full, so nothing was saved. Tell an admin, then try again."
_POSTGRESQL_DISK_FULL = "53100"


def is_the_cause(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        or is_the_cause(error.__cause__)
    )


def server_error(request: HttpRequest) -> HttpResponse:
    """Without the request, since what failed may be the database that knows who is signed in."""
    cause = MESSAGE if is_the_cause(sys.exception()) else ""
    return HttpResponse(render_to_string("500.html", {"cause": cause}), status=500)


class RequestParser(HTTPRequestParser):
    """Waitress keeps a large upload on disk until it is whole, and would hang up if it cannot."""

    def received(self, data: bytes) -> int:
        try:
            consumed = super().received(data)
        except OSError as error:
            if not is_the_cause(error):
                raise
            logger.error("An upload was refused: %s", error)
            with suppress(OSError):
                self.close()
            # The rest is read all the same, since a browser hears no answer before it has sent it.
            self.body_rcv.buf = _Nowhere()
            consumed = super().received(data)
        if self.completed and isinstance(getattr(self.body_rcv, "buf", None), _Nowhere):
            self.error = _InsufficientStorage(MESSAGE)
        return consumed


class _InsufficientStorage(Error):
    code = 507
    reason = "Insufficient Storage"


class _Nowhere:
    def __len__(self) -> int:
        return 0

    def append(self, data: bytes) -> None:
        pass

    def close(self) -> None:
        pass
