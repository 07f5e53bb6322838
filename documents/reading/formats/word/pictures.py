"""Reads the pictures of a Word file by OCR: maps with an area on them, pasted scans."""

import io
import tempfile
import time
from collections import Counter
from itertools import groupby
from pathlib import Path

from PIL import Image

from documents.reading import limits
from documents.reading.formats.flow import Paragraph, Run, Style
from documents.reading.formats.source import damage_refused
from documents.reading.formats.word.package import Package
from documents.reading.model import Method, ReadOptions, Role, UnreadableFile

_LEAST_PIXELS = 300 * 200  # A smaller picture is a logo, an icon or a signature.
_SHARE_OF_TIME = 0.6  # Of the file's time limit, so that its text is never lost to its pictures.


class Pictures:
    def __init__(self, package: Package, options: ReadOptions) -> None:
        self._package = package
        self._options = options
        self._seen: set[str] = set()
        self._unread: Counter[str] = Counter()
        self._deadline = time.monotonic() + _SHARE_OF_TIME * limits.FILE_SECONDS

    @property
    def notes(self) -> list[str]:
        return [f"Pictures not read ({count}): {why}" for why, count in self._unread.items()]

    def read(self, part: str) -> list[Paragraph]:
        """Nothing for a picture that has been read before."""
        if part in self._seen:
            return []
        self._seen.add(part)
        try:
            content = self._package.content(part)
            return self._words(content) if _is_large(content) else []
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
            with damage_refused("picture"), ImageFile(path, self._options) as picture:
                page = picture.read_page(1)
        if page.method is Method.FAILED:
            raise UnreadableFile(" ".join(page.reasons))
        runs = []
        for _, line in groupby(page.words, lambda word: word.line):
            runs += [Run(f"{word.text} ", Style(confidence=word.confidence)) for word in line]
            runs.append(Run("\n"))
        return [Paragraph(runs, Role.PICTURE)]


def _is_large(content: bytes) -> bool:
    try:
        with Image.open(
            io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "TIFF", "BMP"]
        ) as image:
            return image.width * image.height >= _LEAST_PIXELS
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise UnreadableFile("They are vector drawings, links, damaged or too large.") from error
