"""Presentations (.pptx): a page for each slide that is shown."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from documents.reading.formats import counting
from documents.reading.formats.flow import Paragraph, Part, table_parts, typeset_pages
from documents.reading.formats.package import Package
from documents.reading.formats.pictures import PictureReader
from documents.reading.formats.runs import HIDDEN, Run, Style
from documents.reading.formats.source import Source, damage_refused
from documents.reading.model import STRUCK, Annotation, AnnotationKind, Reading, Role
from documents.reading.zips import open_zip

HIDDEN_SLIDE, SPEAKERS_NOTES = "a hidden slide", "the speaker's notes"

_TITLES = ("title", "ctrTitle")
_RUNNING = ("dt", "ftr", "hdr", "sldNum")
_UNREAD = {"chart": "charts", "relIds": "diagrams", "oMath": "equations"}


def read(source: Source) -> Reading:
    pictures = PictureReader(source.options)
    with open_zip(source.path) as archive, damage_refused("presentation"):
        package = Package(archive, "presentation")
        entries = package.xml(package.main).iterfind("sldIdLst/sldId")
        names = [package.target(package.main, entry.get("id", "")) for entry in entries]
        counting.refuse_long_markup(chunk for name in names for chunk in package.chunks(name))
        slides = [_Slide(package, name, pictures) for name in names]
        reading = typeset_pages(source.format.value, [slide.parts() for slide in slides] or [[]])
    for slide, page in zip(slides, reading.pages, strict=False):
        page.annotations += slide.comments
    pictures.report(reading, {kind for slide in slides for kind in slide.unread})
    return reading


class _Slide:
    def __init__(self, package: Package, name: str, pictures: PictureReader) -> None:
        self._package, self._name, self._pictures = package, name, pictures
        self._root = package.xml(name)
        self.unread = {_UNREAD[each.tag] for each in self._root.iter() if each.tag in _UNREAD}
        self.comments = [
            Annotation(AnnotationKind.NOTE, " ".join(" ".join(comment.itertext()).split()))
            for part in package.linked(name, "comments")
            for comment in package.xml(part).iter("cm")
        ]

    def parts(self) -> Iterator[Part]:
        unseen = HIDDEN_SLIDE if self._root.get("show") in ("0", "false") else ""
        for tree in self._root.iterfind("cSld/spTree"):
            yield from self._shapes(tree, unseen)
        for part in self._package.linked(self._name, "notesSlide"):
            for shape in self._package.xml(part).iter("sp"):
                if _placeholder(shape) == "body":
                    yield from _paragraphs(shape, SPEAKERS_NOTES)

    def _shapes(self, group: Element, unseen: str) -> Iterator[Part]:
        for shape in sorted(group, key=lambda shape: _placeholder(shape) not in _TITLES):
            why = unseen or (HIDDEN if shape.find("*/cNvPr[@hidden='1']") is not None else "")
            if shape.tag == "sp":
                yield from _paragraphs(shape, why)
            elif shape.tag == "grpSp":
                yield from self._shapes(shape, why)
            elif shape.tag == "AlternateContent" and len(shape):
                yield from self._shapes(shape[0], why)
            elif (table := shape.find(".//tbl")) is not None:
                yield from table_parts([list(_cells(row, why)) for row in table.iterfind("tr")])
            elif shape.tag == "pic" and not why:
                for picture in shape.iter("blip"):
                    part = self._package.target(self._name, picture.get("embed", ""))
                    yield from self._pictures.read(self._package.content(part))


def _placeholder(shape: Element) -> str:
    found = shape.find("nvSpPr/nvPr/ph")
    return "" if found is None else found.get("type", "")


def _cells(row: Element, unseen: str) -> Iterator[tuple[list[Part], int]]:
    for cell in row.iterfind("tc"):
        if cell.get("hMerge") not in ("1", "true"):
            yield list(_paragraphs(cell, unseen)), max(1, int(cell.get("gridSpan", 1)))


def _paragraphs(shape: Element, unseen: str) -> Iterator[Part]:
    kind = _placeholder(shape)
    for line in shape.iterfind("txBody/p"):
        runs = [_run(each, unseen) for each in line if each.tag in ("r", "fld", "br")]
        if kind in _TITLES:
            yield Paragraph.heading(runs, 1)
        elif runs:
            yield Paragraph(runs, Role.RUNNING if kind in _RUNNING else Role.ANSWER)


def _run(element: Element, unseen: str) -> Run:
    look = next((each.attrib for each in element.iterfind("rPr")), {})
    lift = float(look.get("baseline", "0").rstrip("%"))
    style = Style(
        bold=look.get("b") in ("1", "true"),
        italic=look.get("i") in ("1", "true"),
        shift=(lift > 0) - (lift < 0),
        unseen=unseen or ("" if look.get("strike", "noStrike") == "noStrike" else STRUCK),
    )
    return Run("\n" if element.tag == "br" else element.findtext("t", ""), style)
