"""Settings of the interpreter, each of which saves a review measurable time."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Every word of a document is an object. At Python's 700, a long one spends a quarter of its time
# looking for garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_SHORT_COLLECTIONS = (1_000, 10, 40)
# A thread that comes back from a model or a query waits this long for its turn. Python's is 0.005.
_TURN_SECONDS = 0.001
_REQUEST_SECONDS = 0.02  # Two clicks end sooner one after the other than by turns.


@contextmanager
def starting_up() -> Iterator[None]:
    """What is loaded meanwhile lives as long as the process, so it is never searched as garbage."""
    sys.setswitchinterval(_TURN_SECONDS)
    atexit.register(gc.freeze)
    gc.disable()
    yield
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()


def keep_pauses_short() -> None:
    """For a web server with its pages loaded: a rare, long search for garbage stalls a click."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_SHORT_COLLECTIONS)
    sys.setswitchinterval(_REQUEST_SECONDS)
