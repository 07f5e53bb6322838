"""Lists that stay compressed until they are used, so that a long reading takes little memory."""

import marshal
import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, overload

T = TypeVar("T")

# In the whole process. A page has up to four lists in use, so this is a report of usual length.
MOST_UNPACKED = 160
# Before compression: about 4,000 words. A whole sheet is too slow to unpack more than once.
MOST_BYTES = 128 * 1024

_unpacked: deque["Packed[Any]"] = deque()
_lock = threading.Lock()


def pack(plain: Any, load: Callable[[Any], list[T]], length: int) -> Sequence[T]:
    """The `length` items that `load` makes of some JSON values, put off until they are used."""
    if not length:
        return []
    data = marshal.dumps(plain)  # Several times as quick as JSON, and it is never stored.
    return load(plain) if len(data) > MOST_BYTES else Packed(zlib.compress(data, 1), load, length)


class Packed(Sequence[T]):
    """Reads like a list. Its items are made anew now and then, so a change to one is lost."""

    __slots__ = ("_data", "_items", "_length", "_load")

    def __init__(self, data: bytes, load: Callable[[Any], list[T]], length: int) -> None:
        self._data, self._load, self._length = data, load, length
        self._items: list[T] | None = None

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        return (self._items or self._unpack())[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items or self._unpack())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | Packed) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def plain(self) -> Any:
        """The values that were packed."""
        return marshal.loads(zlib.decompress(self._data))

    def _unpack(self) -> list[T]:
        items = self._load(self.plain())
        with _lock:
            self._items = items
            _unpacked.append(self)
            if len(_unpacked) > MOST_UNPACKED:
                _unpacked.popleft()._items = None
        return items
