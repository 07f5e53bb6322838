"""Lists that stay compressed until they are used, so that a long reading takes little memory."""

import base64
import json
import marshal
import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")

# In the whole process. A page has up to four lists in use, so this is a report of usual length.
MOST_UNPACKED = 160
# Before compression: about 4,000 words. A whole sheet is too slow to unpack more than once.
MOST_BYTES = 128 * 1024
# From here, holding it whole costs more than unpacking its chunks again and again.
LONG_LIST_WORDS = 40_000
CHUNK_WORDS = 256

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


class _Chunk(Packed[T]):
    """Its values are packed as JSON, and so can be stored as they are."""

    __slots__ = ()

    def plain(self) -> Any:
        return json.loads(zlib.decompress(self._data))


class Chunked(Sequence[T]):
    """A very long list, such as the words of a large sheet, of which little is unpacked at once."""

    def __init__(self, chunks: list[_Chunk[T]], size: int) -> None:
        self.chunks, self._size = chunks, size
        self._length = sum(map(len, chunks))

    @classmethod
    def from_stored(cls, stored: dict[str, Any], load: Callable[[Any], list[T]]) -> "Chunked[T]":
        chunks = [_Chunk(base64.b64decode(data), load, length) for length, data in stored["chunks"]]
        return cls(chunks, stored["size"])

    def stored(self) -> dict[str, Any]:
        chunks = [[len(chunk), base64.b64encode(chunk._data).decode()] for chunk in self.chunks]
        return {"size": self._size, "chunks": chunks}

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self[each] for each in range(self._length)[index]]
        chunk, place = divmod(index if index >= 0 else range(self._length)[index], self._size)
        return self.chunks[chunk][place]

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(self.chunks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)


class ChunkWriter(Generic[T]):
    """Builds a list, and packs it as it grows once it is very long."""

    def __init__(
        self, dump: Callable[[list[T]], Any], load: Callable[[Any], list[T]], weight: int = 1
    ) -> None:
        """`weight` says how many words an item is like."""
        self._dump, self._load = dump, load
        self._size = max(1, CHUNK_WORDS // weight)
        self._most_waiting = LONG_LIST_WORDS // weight
        self._chunks: list[_Chunk[T]] = []
        self._waiting: list[T] = []

    def __len__(self) -> int:
        return len(self._chunks) * self._size + len(self._waiting)

    def extend(self, items: Iterable[T]) -> Self:
        for item in items:
            self._waiting.append(item)
            if len(self._waiting) > self._most_waiting:
                self._pack(len(self._waiting) // self._size * self._size)
                self._most_waiting = self._size
        return self

    def finish(self) -> Sequence[T]:
        if not self._chunks:
            return self._waiting
        self._pack(len(self._waiting))
        return Chunked(self._chunks, self._size)

    def _pack(self, count: int) -> None:
        for start in range(0, count, self._size):
            items = self._waiting[start : start + self._size]
            data = json.dumps(self._dump(items), separators=(",", ":")).encode()
            self._chunks.append(_Chunk(zlib.compress(data, 1), self._load, len(items)))
        del self._waiting[:count]
