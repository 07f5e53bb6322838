"""Keeps a worker's hold on a row while it works. Once `due_at` passes, the sweeper frees it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import QuerySet

from reviews.runner.delivery import one_lease_on

_RENEWALS_A_LEASE = 4
_LONGEST_HOLD_SECONDS = 12 * 3600  # Longer than the OCR of the longest file that is allowed.


@contextmanager
def renewed(held: QuerySet) -> Iterator[None]:
    ended, deadline = threading.Event(), time.monotonic() + _LONGEST_HOLD_SECONDS

    def renew() -> None:
        pause = settings.ASSAY_LEASE_SECONDS / _RENEWALS_A_LEASE
        while not ended.wait(pause) and time.monotonic() < deadline:
            with suppress(DatabaseError):  # The next renewal connects anew.
                held.update(due_at=one_lease_on())
            connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
