"""Follows a document's numbering, and nests its headings into sections."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from documents.reading.layout.lines import Line, Style
from documents.reading.model import Section

ANNEX = re.compile(r"(?:appendix|appendices|annex(?:ure)?)\b", re.I)
LARGER = 0.9  # Points by which type must exceed the body's to look larger.
LONGEST_SKIP = 3  # Numbers that a sequence may jump, where headings were lost or deleted.
FEWEST_SECTIONS = 3  # Fewer do not show what this document's sections look like.
MOST_CANDIDATES_BETWEEN = 60  # Keeps the search for a sequence linear.


@dataclass(slots=True, eq=False)
class Heading:
    lines: list[Line]
    number: str
    title: str
    styled: bool
    in_sequence: bool = False  # Its number is part of the document's own numbering.

    @property
    def path(self) -> tuple[int, ...]:
        """(4, 5) for "4.5", (1, 2) for "A.2", and (5,) for "5.0"."""
        parts = re.findall(r"\d+|[A-Z]", self.number)
        path = [int(part) if part.isdigit() else ord(part) - ord("A") + 1 for part in parts]
        return tuple(path[:-1] if len(path) > 1 and not path[-1] else path)

    @property
    def style(self) -> Style:
        return self.lines[0].style

    @property
    def is_annex(self) -> bool:
        return bool(ANNEX.match(self.title))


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


def number_in_sequence(numbered: Sequence[Heading]) -> None:
    _find_sequence(_without_list_items(numbered))
    last = None
    for index, heading in enumerate(numbered):
        if last and not heading.in_sequence and heading.styled and heading.lines[0].ocr:
            following = next((later for later in numbered[index:] if later.in_sequence), None)
            _mend_number(heading, last, following)
        last = heading if heading.in_sequence else last


def _mend_number(heading: Heading, last: Heading, following: Heading | None) -> None:
    """OCR reads "2.1" as "21" or "24". The numbers on either side show what was printed."""
    digits = re.sub(r"\D", "", heading.number)
    for path in ((*last.path, 1), (*last.path[:-1], last.path[-1] + 1)):
        guess = "".join(map(str, path))
        alike = len(guess) == len(digits) > 1 and sum(map(str.__ne__, guess, digits)) <= 1
        if alike and (following is None or _follows(path, following.path)):
            heading.number, heading.in_sequence = ".".join(map(str, path)), True
            return


def _without_list_items(numbered: Sequence[Heading]) -> list[Heading]:
    """A chapter is never printed smaller than its sections, so such a "3." is an item in a list."""
    sections = [heading for heading in numbered if heading.styled and len(heading.path) == 2]
    if len(sections) < FEWEST_SECTIONS:
        return list(numbered)
    size = median(heading.style.size for heading in sections)
    return [
        heading
        for heading in numbered
        if len(heading.path) > 1
        or heading.lines[0].ocr
        or (heading.styled and heading.style.size >= size)
    ]


def _find_sequence(headings: Sequence[Heading]) -> None:
    """Mark the best run of numbers that follow each other. Lists and footnotes fall outside it."""
    paths = [heading.path for heading in headings]
    best: list[tuple[float, int | None]] = []
    for index, heading in enumerate(headings):
        weight = 0.3 + heading.styled + (len(paths[index]) > 1) + heading.style.size / 100
        options: list[tuple[float, int | None]] = [(weight, None)]
        for before in range(max(0, index - MOST_CANDIDATES_BETWEEN), index):
            same_alphabet = headings[before].number[0].isdigit() == heading.number[0].isdigit()
            if same_alphabet and _follows(paths[before], paths[index]):
                options.append((best[before][0] + weight, before))
        best.append(max(options, key=lambda option: option[0]))
    at = max(range(len(best)), key=lambda index: best[index][0], default=None)
    while at is not None:
        headings[at].in_sequence = True
        at = best[at][1]


def _follows(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    for depth, part in enumerate(after):
        earlier = before[depth] if depth < len(before) else 0
        if part != earlier:
            rest_starts_over = all(later <= LONGEST_SKIP for later in after[depth + 1 :])
            return 0 < part - earlier <= LONGEST_SKIP * 3 and rest_starts_over
    return False
