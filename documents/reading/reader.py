"""A file in, a reading out. Files are parsed in child processes, never in the caller's."""

import logging
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path
from types import MappingProxyType

from documents.reading import attachments, codec, formats, limits, printed, raised
from documents.reading.detect import PRINTED, detect
from documents.reading.isolation import ReaderStopped, readers, renderers
from documents.reading.layout import lay_out
from documents.reading.model import (
    Box,
    Method,
    Page,
    Reading,
    ReadOptions,
    Table,
    UnreadableFile,
    Word,
)
from documents.reading.packed import Chunked
from documents.reading.pixels import Printed, read_print
from documents.reading.tables import find_tables

logger = logging.getLogger(__name__)

READER_VERSION = "4"  # Raise it when the same file would be read differently.

_DEFAULT_OPTIONS = ReadOptions()


def read_file(
    path: Path,
    *,
    options: ReadOptions = _DEFAULT_OPTIONS,
    companions: Mapping[str, Path] = MappingProxyType({}),
) -> Reading:
    """Read every page, or raise `UnreadableFile`. A page that cannot be read is marked failed.

    `companions` are the other parts of a loose shapefile, by suffix: {".prj": path}.
    """
    path = path.absolute()
    kind = detect(path)
    if kind in PRINTED:
        reading = Reading(kind.value, _read_pages(path, options))
        reading.tables = _tables(reading, path, options)
    else:
        others = {suffix: part.absolute() for suffix, part in companions.items()}
        source = formats.Source(path, kind, options, others)
        parts, pages = readers.run(formats.read_encoded, source, seconds=limits.FILE_SECONDS)
        reading = codec.load_reading(parts, map(codec.load_page, pages))
    reading.attachments += attachments.names_in(path, kind)
    for page in reading.pages:
        page.words = _with_marks_apart(page.words)
    lay_out(reading)
    return reading


def render_page(path: Path, number: int, *, width: int) -> bytes:
    """A page of a PDF or picture as it is shown, as a JPEG so many pixels wide."""
    return renderers.run(
        printed.render_page, path.absolute(), number, width, seconds=limits.RENDER_SECONDS
    )


def _with_marks_apart(words: Sequence[Word]) -> Sequence[Word]:
    if not isinstance(words, Chunked):
        settled = raised.with_marks_apart(words)
        return codec.pack_words(settled) if settled else words
    if not any(map(raised.with_marks_apart, words.chunks)):
        return words
    writer = codec.word_writer()
    for chunk in words.chunks:
        writer.extend(raised.with_marks_apart(chunk) or chunk)
    return writer.finish()


def _read_pages(path: Path, options: ReadOptions) -> list[Page]:
    count = readers.run(printed.count_pages, path, options, seconds=limits.FILE_SECONDS)
    if not count:
        raise UnreadableFile("The file has no pages.")
    limits.refuse_above(limits.MAX_PAGES, count, "pages")
    # Each thread takes the next page when it is free, so slow OCR pages hold up no others.
    threads = ThreadPoolExecutor(min(options.workers or readers.size, count))
    read = _PageReader(path, options).read
    try:
        # In the caller's context, so that a log line says which review it concerns.
        pages = [threads.submit(copy_context().run, read, n) for n in range(1, count + 1)]
        return [page.result() for page in pages]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


class _PageReader:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path = path
        self._options = options
        self._stopped_in_a_row = 0
        self._lock = threading.Lock()

    def read(self, number: int) -> Page:
        if self._stopped_in_a_row >= limits.MAX_STOPPED_PAGES:
            reason = f"Not tried, after {limits.MAX_STOPPED_PAGES} pages stopped their reader."
            return Page(number, method=Method.FAILED, reasons=[reason])
        stopped = False
        try:
            encoded = readers.run(
                printed.read_page, self._path, self._options, number, seconds=limits.PAGE_SECONDS
            )
            page = codec.load_page(encoded)
        except UnreadableFile as error:
            stopped = isinstance(error, ReaderStopped)
            page = Page(number, method=Method.FAILED, reasons=[str(error)])
        with self._lock:
            self._stopped_in_a_row = self._stopped_in_a_row + 1 if stopped else 0
        return page


def _tables(reading: Reading, path: Path, options: ReadOptions) -> list[Table]:
    """If the search for tables fails, their words are still on the pages, as plain text."""

    def second_look(places: Sequence[tuple[int, Box]]) -> list[Printed | None]:
        try:
            return read_print(path, places, options=options)
        except UnreadableFile:  # The first reading of these words stands.
            return [None] * len(places)

    try:
        return find_tables(reading.pages, read_print=second_look)
    except Exception as error:
        logger.exception("The search for tables failed.")
        reading.notes.append(f"Tables were read as plain text, because of a fault: {error}")
        return []
