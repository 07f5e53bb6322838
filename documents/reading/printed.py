"""What a child process does with a file that has printed pages: a PDF, a photo or a scan."""

import contextlib
import io
import math
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from documents.reading import codec, limits
from documents.reading.detect import PRINTED, Format, detect
from documents.reading.model import Box, Page, ReadOptions, UnreadableFile

if TYPE_CHECKING:
    from numpy import ndarray
    from PIL.Image import Image

# PDFium keeps every object that it has parsed until the file is closed.
USES_BEFORE_REOPENING = 100
FILES_KEPT_OPEN = 3
_ROUNDING = 0.01  # Pixels. PDFium rounds a width up.


class PrintedFile(Protocol):
    @property
    def page_count(self) -> int: ...

    def read_page(self, number: int, /) -> Page: ...

    def size(self, number: int, /) -> tuple[float, float]:
        """Width and height in points, as shown."""

    def render(self, number: int, scale: float, /) -> "Image": ...

    def spots(self, number: int, boxes: list[Box], /) -> list["ndarray"]: ...


@dataclass
class _Open:
    file: PrintedFile
    closing: contextlib.ExitStack
    uses: int = 0


_recent: dict[object, _Open] = {}


def opened(path: Path, options: ReadOptions) -> PrintedFile:
    """Pages are asked for one at a time, of a few files by turns, so the last few stay open."""
    status = path.stat()
    identity = (path, status.st_ino, status.st_size, status.st_mtime_ns, options)
    kept = _recent.pop(identity, None)
    if kept is None or kept.uses >= USES_BEFORE_REOPENING:
        if kept:
            kept.closing.close()
        elif len(_recent) >= FILES_KEPT_OPEN:
            _recent.pop(next(iter(_recent))).closing.close()
        closing = contextlib.ExitStack()
        kept = _Open(closing.enter_context(_open(path, options)), closing)
    kept.uses += 1
    _recent[identity] = kept
    return kept.file


def load_libraries() -> None:
    import_module("documents.reading.pdf")


def count_pages(path: Path, options: ReadOptions) -> int:
    return opened(path, options).page_count


def read_page(path: Path, options: ReadOptions, number: int) -> codec.Json:
    return codec.dump_page(opened(path, options).read_page(number))


def render_page(path: Path, number: int, width: int) -> bytes:
    file = opened(path, ReadOptions())
    if not 1 <= number <= file.page_count:
        raise UnreadableFile(f"The file has no page {number}.")
    across, down = file.size(number)
    width = max(1, min(width, int(math.sqrt(limits.MAX_RENDER_PIXELS * across / down))))
    image = file.render(number, (width - _ROUNDING) / across).convert("RGB")
    encoded = io.BytesIO()
    # As a PNG it would take four times as long, and a scan would be several times as large.
    image.save(encoded, "JPEG", quality=90, subsampling="4:4:4")
    return encoded.getvalue()


def _open(path: Path, options: ReadOptions) -> contextlib.AbstractContextManager[PrintedFile]:
    kind = detect(path)
    if kind not in PRINTED:
        raise UnreadableFile("This file has no printed pages.")
    # Imported here so that only child processes load PDFium and the image decoders.
    if kind is Format.PDF:
        from documents.reading.pdf import PdfFile

        return PdfFile(path, options)
    from documents.reading.images import ImageFile

    return ImageFile(path, options)
