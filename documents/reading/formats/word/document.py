"""A whole Word file as one page: its headers and footers, then its text."""

from collections.abc import Iterator
from itertools import chain
from xml.etree.ElementTree import Element

from documents.reading.formats.flow import Paragraph, typeset
from documents.reading.formats.source import Source
from documents.reading.formats.titles import with_plain_headings
from documents.reading.formats.word.body import Body, Place
from documents.reading.formats.word.package import Package
from documents.reading.formats.word.pictures import Pictures
from documents.reading.model import HiddenText, Method, Reading, Role
from documents.reading.zips import open_zip

_REVISIONS = {"ins", "del", "moveFrom", "moveTo"}


def read(source: Source) -> Reading:
    with open_zip(source.path) as archive:
        package = Package(archive)
        pictures = Pictures(package, source.options)
        body = Body(package, pictures)
        root = package.xml(package.main)
        place = Place(package.main, on_colour=_has_page_colour(root))
        parts = chain(_running(package, body), body.read(root, place))
        reading = typeset(source.format.value, with_plain_headings(parts))
        comments = list(_comments(package))
    if any(element.tag in _REVISIONS for element in root.iter()):
        reading.notes.append("The file has tracked changes. It is read as if all were accepted.")
    unread = list(pictures.notes)
    if body.unread:
        unread.append(f"The file's {' and '.join(sorted(body.unread))} were not read.")
    reading.notes += unread
    page = reading.pages[0]
    page.hidden = body.hidden + comments
    if unread and all(block.role is Role.RUNNING for block in page.blocks):
        page.method, page.reasons = Method.FAILED, unread
    return reading


def _running(package: Package, body: Body) -> Iterator[Paragraph]:
    """Each section has its own headers and footers, which mostly say the same."""
    seen = set()
    for name in package.linked(package.main, "header") + package.linked(package.main, "footer"):
        for part in body.read(package.xml(name), Place(name, Role.RUNNING)):
            if isinstance(part, Paragraph) and part.text not in seen:
                seen.add(part.text)
                yield part


def _comments(package: Package) -> Iterator[HiddenText]:
    for comment in package.beside_main("comments"):
        lines = ("".join(t.text or "" for t in line.iter("t")) for line in comment.iter("p"))
        if text := " ".join(lines).strip():
            yield HiddenText(text, "a comment")


def _has_page_colour(root: Element) -> bool:
    colours = (background.get("color", "auto") for background in root.iterfind("background"))
    return any(colour.upper() not in ("AUTO", "FFFFFF") for colour in colours)
