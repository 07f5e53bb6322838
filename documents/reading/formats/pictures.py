"""Reads the pictures of a document by OCR: maps with an area on them, pasted scans."""

import hashlib
import io
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from PIL import Image

from documents.reading import limits
from documents.reading.formats.flow import Paragraph
from documents.reading.formats.package import Package
from documents.reading.formats.runs import Run, Style
from documents.reading.formats.source import damage_refused
from documents.reading.model import Method, Reading, ReadOptions, Role, UnreadableFile

_LEAST_PIXELS = 300 * 200  # A smaller picture is a logo, an icon or a signature.
_SHARE_OF_TIME = 0.6  # Of the file's time limit, so that its text is never lost to its pictures.


class PictureReader:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self._seen: set[bytes] = set()
        self._unread: Counter[str] = Counter()
        self._deadline = time.monotonic() + _SHARE_OF_TIME * limits.FILE_SECONDS

    @property
    def notes(self) -> list[str]:
        return [f"Pictures not read ({count}): {why}" for why, count in self._unread.items()]

    def report(self, reading: Reading, unread: Iterable[str] = ()) -> None:
        """Note the pictures and the `unread` kinds of thing. A page of nothing else has failed."""
        notes = self.notes
        if kinds := " and ".join(sorted(unread)):
            notes.append(f"The file's {kinds} were not read.")
        reading.notes += notes
        if notes and all(b.role is Role.RUNNING for page in reading.pages for b in page.blocks):
            for page in reading.pages:
                page.method, page.reasons = Method.FAILED, notes

    def read(self, content: bytes) -> list[Paragraph]:
        """Nothing for a picture that has been read before."""
        digest = hashlib.sha256(content).digest()
        if digest in self._seen:
            return []
        self._seen.add(digest)
        try:
            return self._words(content) if is_large(content) else []
        except UnreadableFile as error:
            self._unread[str(error)] += 1
            return []

    def _words(self, content: bytes) -> list[Paragraph]:
        if time.monotonic() > self._deadline:
            raise UnreadableFile("The time limit was reached. Send the file as a PDF.")
        from documents.reading.images import ImageFile  # Loads OCR, which most files never need.

        with tempfile.TemporaryDirectory(prefix="assay-") as folder:
            path = Path(folder, "picture")
            path.write_bytes(content)
            with damage_refused("picture"), ImageFile(path, self.options) as picture:
                page = picture.read_page(1)
        if page.method is Method.FAILED:
            raise UnreadableFile(" ".join(page.reasons))
        runs = []
        for _, line in groupby(page.words, lambda word: word.line):
            runs += [Run(f"{word.text} ", Style(confidence=word.confidence)) for word in line]
            runs.append(Run("\n"))
        return [Paragraph(runs, Role.PICTURE)]


class Pictures:
    """Those of one Office file, by the names of its parts. Several files may share a `reader`."""

    def __init__(
        self, package: Package, options: ReadOptions, reader: PictureReader | None = None
    ) -> None:
        self._package = package
        self._reader = reader or PictureReader(options)

    @property
    def notes(self) -> list[str]:
        return self._reader.notes

    def read(self, part: str) -> list[Paragraph]:
        return self._reader.read(self._package.content(part))


def is_large(content: bytes) -> bool:
    try:
        with Image.open(
            io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "TIFF", "BMP"]
        ) as image:
            return image.width * image.height >= _LEAST_PIXELS
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise UnreadableFile("They are vector drawings, links, damaged or too large.") from error
