"""Nests headings into sections."""

from collections.abc import Sequence

from documents.reading.layout.headings import LARGER, Heading
from documents.reading.model import Section


def outline(headings: Sequence[Heading]) -> list[Section]:
    sections: list[Section] = []
    open_: list[int] = []
    for index, heading in enumerate(headings):
        while open_ and not _holds(headings[open_[-1]], heading):
            open_.pop()
        sections.append(
            Section(
                number=heading.number,
                title=heading.title,
                page=heading.lines[0].page.number,
                level=len(open_) + 1,
                parent=open_[-1] if open_ else None,
            )
        )
        open_.append(index)
    return sections


def _holds(outer: Heading, inner: Heading) -> bool:
    if inner.is_annex:
        return False
    if inner.in_sequence:
        return outer.in_sequence and inner.path[: len(outer.path)] == outer.path
    both_sized = outer.style.size and inner.style.size
    difference = outer.style.size - inner.style.size if both_sized else 0
    if abs(difference) >= LARGER:
        return difference > 0
    if outer.in_sequence or outer.is_annex:
        # A chapter whose number was lost still looks like the other chapters.
        return not (inner.styled and inner.style == outer.style and len(outer.path) == 1)
    return outer.styled and not inner.styled
