"""A whole Word file as one page: its headers and footers, then its text."""

import io
import zipfile
from collections.abc import Iterator
from itertools import chain
from xml.etree.ElementTree import Element

from documents.reading import limits
from documents.reading.detect import ZIP_MARKS
from documents.reading.formats import counting
from documents.reading.formats.flow import Paragraph, Part, typeset
from documents.reading.formats.package import Package
from documents.reading.formats.pictures import PictureReader, Pictures
from documents.reading.formats.source import Source
from documents.reading.formats.titles import with_plain_headings
from documents.reading.formats.word.body import Body, Place
from documents.reading.formats.word.inserted import inserted_parts
from documents.reading.model import Reading, Role, UnreadableFile
from documents.reading.zips import open_zip

_REVISIONS = {"ins", "del", "moveFrom", "moveTo"}


def read(source: Source) -> Reading:
    pictures = PictureReader(source.options)
    with open_zip(source.path) as archive:
        document = _Document(archive, pictures)
        parts = chain(_running(document.package, document.body), document.parts())
        reading = typeset(source.format.value, with_plain_headings(parts))
    page = reading.pages[0]
    page.annotations += document.body.comments_besides(page.annotations)
    if any(element.tag in _REVISIONS for element in document.root.iter()):
        reading.notes.append("The file has tracked changes. It is read as if all were accepted.")
    pictures.report(reading, document.body.unread)
    return reading


class _Document:
    def __init__(self, archive: zipfile.ZipFile, pictures: PictureReader, depth: int = 0) -> None:
        self._pictures, self._depth = pictures, depth
        self.package = Package(archive)
        counting.refuse_long_markup(self.package.chunks(self.package.main))
        self.body = Body(
            self.package, Pictures(self.package, pictures.options, pictures), self._inserted
        )
        self.root = self.package.xml(self.package.main)

    def parts(self) -> Iterator[Part]:
        place = Place(self.package.main, on_colour=_has_page_colour(self.root))
        return self.body.read(self.root, place)

    def _inserted(self, part: str) -> list[Part]:
        """Word shows an inserted document in its place, and so it is read there."""
        content = self.package.content(part)
        try:
            if not content.startswith(ZIP_MARKS):
                return inserted_parts(content, self._pictures)
            limits.refuse_above(limits.MAX_ZIP_DEPTH, self._depth + 1, "documents in each other")
            with open_zip(io.BytesIO(content)) as archive:
                inner = _Document(archive, self._pictures, self._depth + 1)
                parts = list(inner.parts())
            self.body.unread |= inner.body.unread
            return parts
        except UnreadableFile as error:
            raise UnreadableFile(
                f"A document inserted in its text cannot be read. {error}"
            ) from error


def _running(package: Package, body: Body) -> Iterator[Paragraph]:
    """Each section has its own headers and footers, which mostly say the same."""
    seen = set()
    for name in package.linked(package.main, "header") + package.linked(package.main, "footer"):
        for part in body.read(package.xml(name), Place(name, Role.RUNNING)):
            if isinstance(part, Paragraph) and part.text not in seen:
                seen.add(part.text)
                yield part


def _has_page_colour(root: Element) -> bool:
    colours = (background.get("color", "auto") for background in root.iterfind("background"))
    return any(colour.upper() not in ("AUTO", "FFFFFF") for colour in colours)
