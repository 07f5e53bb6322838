"""Walks OpenDocument text in reading order, into paragraphs and tables."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from documents.reading import limits
from documents.reading.formats.flow import Paragraph, Part, table_parts
from documents.reading.formats.opendocument.styles import Styles
from documents.reading.formats.runs import DELETED, HIDDEN, Run, Style, why_illegible
from documents.reading.formats.slides import SPEAKERS_NOTES
from documents.reading.model import Annotation, AnnotationKind, Role

_SIGNS = {"s": " ", "tab": " ", "line-break": "\n"}
_NOT_TEXT = {"title", "desc", "binary-data", "table-of-content-source", "change-info"}
_UNSEEN = {"deletion": DELETED, "notes": SPEAKERS_NOTES, "hidden-text": HIDDEN}
_ANCHORED = {"frame", "custom-shape", "rect", "g", "note-body"}
_DEEPEST_HEADING = 10
_CONTENTS = {"table-of-content", "illustration-index", "table-index"}


class Place(NamedTuple):
    style: Style = Style()
    role: Role = Role.ANSWER
    on_colour: bool = False

    def run(self, text: str | None) -> Run:
        why = self.style.unseen or why_illegible(self.style, on_colour=self.on_colour)
        return Run((text or "").replace("\n", " "), self.style._replace(unseen=why))


class Text:
    def __init__(self, styles: Styles, picture: Callable[[str], list[Paragraph]]) -> None:
        self.unread: set[str] = set()
        self._styles = styles
        self._picture = picture
        self._boxes: dict[str | None, str] = {}  # The form's check boxes, by id.
        self._counts: list[int] = []  # Of the headings that are open, by level.

    def parts(self, parent: Element, outer: Place) -> Iterator[Part]:
        for element in parent:
            place = self.inside(element, outer)
            if element.tag in ("p", "h"):
                yield from self._paragraph(element, place)
            elif element.tag == "table":
                yield from self._table(element, place)
            elif element.tag == "annotation":
                yield Paragraph([], comments=[comment_of(element)])
            elif element.tag in ("object", "object-ole"):
                self.unread.add("charts, equations and inserted objects")
            elif element.tag == "image" and not place.style.unseen and not _shows_object(parent):
                yield from self._picture(element.get("href", ""))
            elif element.tag == "forms":
                self._boxes |= {
                    each.get("id"): _ticked(each)
                    for each in element.iter()
                    if each.tag in ("checkbox", "radio")
                }
            elif element.tag not in _NOT_TEXT:
                yield from self.parts(element, place)

    def inside(self, element: Element, outer: Place) -> Place:
        name = element.get("style-name")
        style = self._styles.applied(name, outer.style)
        if why := _UNSEEN.get(element.tag) or (element.get("display") == "none" and HIDDEN):
            style = style._replace(unseen=why)
        if element.tag == "note-citation":
            style = style._replace(shift=1)
        return Place(
            style._replace(prompt=True) if element.tag == "placeholder" else style,
            Role.CONTENTS if element.tag in _CONTENTS else outer.role,
            outer.on_colour or self._styles.is_shaded(name) or element.tag in _ANCHORED,
        )

    def _paragraph(self, element: Element, place: Place) -> Iterator[Part]:
        line = Paragraph([], place.role)
        anchored = list(self._fill(line, element, place))
        if element.tag == "h" and line.text and place.role is Role.ANSWER:
            level = min(count(element, "outline-level"), _DEEPEST_HEADING)
            if level in self._styles.numbered_levels and element.find("number") is None:
                counts = [*self._counts, *[0] * level][:level]
                self._counts = [*(each or 1 for each in counts[:-1]), counts[-1] + 1]
                shown = self._counts[-self._styles.numbered_levels[level] :]
                line.runs.insert(0, Run(f"{'.'.join(map(str, shown))} "))
            line = line.as_heading(level)
        yield line
        yield from anchored

    def _fill(self, line: Paragraph, element: Element, place: Place) -> Iterator[Part]:
        """Add an element's text to `line`, and yield the notes and frames that it anchors."""
        line.runs.append(place.run(element.text))
        for child in element:
            if child.tag in _SIGNS:
                line.runs.append(place.run("")._replace(text=_SIGNS[child.tag]))
            elif box := self._check_box(child):
                line.runs.append(place.run(box))
            elif child.tag == "annotation":
                line.comments.append(comment_of(child))
            elif child.tag in _ANCHORED:
                yield from self.parts(child, self.inside(child, place))
            else:
                yield from self._fill(line, child, self.inside(child, place))
            line.runs.append(place.run(child.tail))

    def _check_box(self, element: Element) -> str:
        if element.tag == "fieldmark" and element.get("type", "").endswith("FORMCHECKBOX"):
            state = element.find("param[@name='Checkbox_Checked'][@value='true']")
            return "☐" if state is None else "☒"
        return self._boxes.get(element.get("control"), "") if element.tag == "control" else ""

    def _table(self, table: Element, place: Place) -> Iterator[Part]:
        rows = []
        for row in within(table, "table-row"):
            cells: list[tuple[list[Part], int]] = []
            spanned = 0
            for cell in row:
                spanned -= 1
                if spanned < 0:
                    span = count(cell, "number-columns-spanned")
                    spanned = span - 1
                    parts = list(self.parts(cell, self.inside(cell, place)))
                    cells += [(parts, span)] * count(cell, "number-columns-repeated")
                    limits.refuse_above(limits.MAX_TABLE_SLOTS, len(cells), "table cells")
            rows.append(cells)
        yield from table_parts(rows, len(table.findall("table-header-rows/table-row")))


def _shows_object(frame: Element) -> bool:
    """Then its picture only stands in for that object."""
    return any(child.tag in ("object", "object-ole", "table") for child in frame)


def _ticked(control: Element) -> str:
    ticked = control.get("current-state") == "checked" or control.get("current-selected") == "true"
    return f"{'☒' if ticked else '☐'} {control.get('label', '')} "


def within(table: Element, tag: str) -> Iterator[Element]:
    """A table's own rows or columns, through the groups that they may stand in."""
    for child in table:
        if child.tag == tag:
            yield child
        elif child.tag not in ("table-row", "table-column", "shapes"):
            yield from within(child, tag)


def count(element: Element, attribute: str) -> int:
    return min(max(1, int(element.get(attribute, 1))), limits.MAX_TABLE_SLOTS)


def comment_of(annotation: Element) -> Annotation:
    text = " ".join("".join(line.itertext()) for line in annotation.iter("p"))
    return Annotation(AnnotationKind.NOTE, text, author=annotation.findtext("creator", ""))
