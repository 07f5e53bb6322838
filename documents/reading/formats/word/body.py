"""Walks a Word file's text in reading order, into paragraphs and tables."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from xml.etree.ElementTree import Element

from documents.reading.formats.flow import Paragraph, Part, table_parts
from documents.reading.formats.package import Package
from documents.reading.formats.pictures import Pictures
from documents.reading.formats.runs import DELETED, HIDDEN, Run
from documents.reading.formats.word import equations, runs
from documents.reading.formats.word.numbering import Numbering
from documents.reading.formats.word.styles import Styles, integer, is_on, is_shaded, value
from documents.reading.model import Annotation, AnnotationKind, Role

_REMOVALS = ("del", "moveFrom")
_CONTENTS_STYLE = re.compile(r"toc ?(\d|heading)|table of figures")
_LONGEST_HEADING = 160  # Characters. People give whole paragraphs a heading's style by mistake.
_TYPED_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? [^\W\d][^.:]*:?")
_MOST_COLUMNS = 63  # As in Word.
_COVER_PARAGRAPHS = 40  # How far a picture behind the text is taken to reach: about a page.
_UNREAD = {
    "chart": "charts",
    "relIds": "diagrams",
}


@dataclass(frozen=True, slots=True)
class Place:
    """What the elements around some text say about it."""

    part: str
    role: Role = Role.ANSWER
    on_colour: bool = False
    deleted: bool = False
    prompt: bool = False
    style: str = ""  # The paragraph's.


@dataclass(slots=True)
class _Line:
    """What a paragraph holds: its own text, and the text boxes and pictures that it anchors."""

    runs: list[Run] = field(default_factory=list)
    anchored: list[Part] = field(default_factory=list)


class Body:
    def __init__(
        self,
        package: Package,
        pictures: Pictures,
        inserted: Callable[[str], list[Part]] = lambda part: [],
    ) -> None:
        """`inserted` reads a part that holds a document in some other format."""
        self._inserted = inserted
        self._comments = {
            each.get("id"): _comment(each) for each in package.beside_main("comments")
        }
        self._open_comments: dict[str | None, Annotation] = {}
        self.unread: set[str] = set()
        self._package = package
        self._pictures = pictures
        self._styles = Styles(package.beside_main("styles"))
        self._numbering = Numbering(package.beside_main("numbering"), self._styles)
        self._footnotes = {
            (f"{kind}Reference", note.get("id")): (part, note)
            for kind in ("footnote", "endnote")
            for part in package.linked(package.main, f"{kind}s")
            for note in package.xml(part)
        }
        self._due: list[tuple[str, Element]] = []  # Footnotes, until their paragraph or table ends.
        self._backdrop = 0  # Paragraphs that may still lie on a picture or shape.

    def read(self, root: Element, place: Place) -> Iterator[Part]:
        for part in self._parts(root, place):
            yield part
            while self._due:
                name, note = self._due.pop(0)
                yield from self._parts(note, replace(place, part=name))

    def _parts(self, parent: Element, place: Place) -> Iterator[Part]:
        for element, inside in _within(parent, ("p", "tbl", "altChunk"), place):
            if element.tag == "p":
                yield from self._paragraph(element, inside)
            elif element.tag == "tbl":
                yield from self._table(element, inside)
            else:
                yield from self._inserted(self._package.target(place.part, element.get("id", "")))

    def _paragraph(self, paragraph: Element, place: Place) -> Iterator[Part]:
        properties = self._styles.paragraph(paragraph)
        if any(anchor.get("behindDoc") == "1" for anchor in paragraph.iter("anchor")):
            self._backdrop = _COVER_PARAGRAPHS
        on_colour = place.on_colour or self._backdrop > 0 or is_shaded(properties.get("shd"))
        self._backdrop -= 1
        place = replace(place, on_colour=on_colour, style=self._styles.of(paragraph))
        line = _Line()
        for element, inside in _within(paragraph, ("r", "oMath"), place):
            if element.tag == "r":
                self._add_run(element, inside, line)
            else:
                line.runs += equations.runs_of(element, partial(self._run, inside))

        made = Paragraph(line.runs, place.role, self._comments_on(paragraph))
        mark = paragraph.find("pPr/rPr")
        gone = place.deleted or (mark is not None and any(m.tag in _REMOVALS for m in mark))
        label = "" if gone and not made.text else self._numbering.next_label(paragraph)
        if made.text:
            if label:
                first = next(style for _, style in made.runs if not style.unseen)
                made.runs.insert(0, Run(f"{label} ", first._replace(shift=0)))
            yield self._with_role(made, paragraph)
        elif made.comments or any(run.text.strip() for run in made.runs):
            yield made
        yield from line.anchored

    def _comments_on(self, paragraph: Element) -> list[Annotation]:
        touching = dict(self._open_comments)
        for mark in paragraph.iter() if self._comments else ():
            key = mark.get("id")
            if mark.tag.startswith("comment") and key in self._comments:
                touching[key] = self._comments[key]
                if mark.tag == "commentRangeStart":
                    self._open_comments[key] = self._comments[key]
                else:
                    self._open_comments.pop(key, None)
        return list(touching.values())

    def comments_besides(self, placed: list[Annotation]) -> list[Annotation]:
        return [comment for comment in self._comments.values() if comment not in placed]

    def _with_role(self, made: Paragraph, paragraph: Element) -> Paragraph:
        if made.role is not Role.ANSWER:
            return made
        if _CONTENTS_STYLE.match(self._styles.name(self._styles.of(paragraph))):
            return replace(made, role=Role.CONTENTS)
        level = self._styles.heading_level(paragraph)
        if not level and made.bold and (typed := _TYPED_NUMBER.fullmatch(made.text)):
            level = typed[1].count(".") + 1 if "." in made.text.split()[0] else 0
        if level and len(made.text) <= _LONGEST_HEADING:
            return made.as_heading(level)
        return made

    def _run(self, place: Place, run: Element, deleted: bool = False) -> Run:
        properties = self._styles.run(run, place.style)
        style = runs.style_of(properties, prompt=place.prompt)
        why = runs.why_unseen(properties, style, on_colour=place.on_colour)
        why = DELETED if place.deleted or deleted else why
        return Run(runs.text_of(run, properties), style._replace(unseen=why) if why else style)

    def _add_run(self, element: Element, place: Place, line: _Line) -> None:
        run = self._run(place, element)
        if run.text:
            line.runs.append(run)
        if run.style.unseen not in (DELETED, HIDDEN):
            line.anchored += self._anchored(element, place)

    def _anchored(self, run: Element, place: Place) -> Iterator[Part]:
        wanted = ("txbxContent", "blip", "imagedata", "footnoteReference", "endnoteReference")
        for element, _ in _within(run, (*wanted, "OLEObject", *_UNREAD), place):
            if element.tag == "txbxContent":
                yield from self._parts(element, replace(place, on_colour=True))
            elif element.tag == "OLEObject" and "equation" in element.get("ProgID", "").lower():
                self.unread.add("equations of the older kind")
            elif element.tag in _UNREAD:
                self.unread.add(_UNREAD[element.tag])
            elif note := self._footnotes.pop((element.tag, element.get("id")), None):
                self._due.append(note)
            elif element.tag in ("blip", "imagedata") and place.role is not Role.RUNNING:
                link = element.get("embed") or element.get("id", "")
                yield from self._pictures.read(self._package.target(place.part, link))

    def _table(self, table: Element, place: Place) -> Iterator[Part]:
        place = replace(place, on_colour=place.on_colour or self._styles.shades_cells(table))
        rows: list[list[tuple[list[Part], int]]] = []
        header_rows = 0
        for row, inside in _within(table, ("tr",), place):
            deleted = inside.deleted or row.find("trPr/del") is not None
            cells = self._cells(row, replace(inside, deleted=deleted))
            if any(parts for parts, _ in cells):
                header_rows += header_rows == len(rows) and is_on(row.find("trPr/tblHeader"))
                rows.append(cells)
        if place.role is Role.ANSWER:
            yield from table_parts(rows, header_rows)
        else:
            yield from (part for cells in rows for parts, _ in cells for part in parts)

    def _cells(self, row: Element, place: Place) -> list[tuple[list[Part], int]]:
        """What each cell holds, and the columns that it spans."""
        skipped = min(integer(row, "trPr/gridBefore"), _MOST_COLUMNS)
        cells: list[tuple[list[Part], int]] = [([], skipped)] if skipped else []
        for cell, inside in _within(row, ("tc",), place):
            on_colour = inside.on_colour or is_shaded(cell.find("tcPr/shd"))
            parts = self._parts(cell, replace(inside, on_colour=on_colour))
            span = min(integer(cell, "tcPr/gridSpan") or 1, _MOST_COLUMNS)
            cells.append((list(parts), span))
        return cells


def _within(
    parent: Element, tags: tuple[str, ...], place: Place
) -> Iterator[tuple[Element, Place]]:
    """The nearest elements with these tags, through content controls, links and revisions."""
    # A drawing is stored twice, for new and for old versions of Word.
    for child in parent[:1] if parent.tag == "AlternateContent" else parent:
        if child.tag in tags:
            yield child, place
        elif child.tag in _REMOVALS:
            yield from _within(child, tags, replace(place, deleted=True))
        elif child.tag == "sdt":
            yield from _within(child, tags, _in_control(child, place))
        elif not child.tag.endswith("Pr"):
            yield from _within(child, tags, place)


def _in_control(control: Element, place: Place) -> Place:
    if value(control, "sdtPr/docPartObj/docPartGallery") == "Table of Contents":
        return replace(place, role=Role.CONTENTS)
    return replace(place, prompt=is_on(control.find("sdtPr/showingPlcHdr")))


def _comment(comment: Element) -> Annotation:
    lines = ("".join(t.text or "" for t in line.iter("t")) for line in comment.iter("p"))
    return Annotation(
        AnnotationKind.NOTE, " ".join(lines).strip(), author=comment.get("author", "")
    )
