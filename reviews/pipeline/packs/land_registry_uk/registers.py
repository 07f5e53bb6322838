"""The owners that a land title names, title by title.

A register also names sellers, trustees and lenders, and calls a lender the proprietor of its
charge. So it is read line by line, and only its proprietorship part gives owners. Blocks are no
guide here: a register's columns are often taken for a table.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from documents.reading.model import Box, Form, Page, Reading, Role
from reviews.pipeline.packs.land_registry_uk.titles import proprietors, title_number
from reviews.pipeline.text.passages import Passage
from reviews.pipeline.text.patterns import any_case
from reviews.pipeline.values.parties import company_number
from reviews.pipeline.values.statements import Statement

# A Welsh register gives each heading in two languages.
_PART = any_case(
    r"(?:[A-D] ?[:.;] ?)?(?:[^/\n]{1,40}/ ?)?"
    r"(?P<part>property|proprietorship|charges|securities|burdens)\s+"
    r"(?:register|section)\b(?: continued)?.{0,3}$"
)
_PAGE_FURNITURE = any_case(
    r"(?:page )?\d+ of \d+$|(?:[^/]{1,20}/ ?)?title number:? \S+(?: edition date.*)?$|"
    r"entry number entry date$"
)
# An entry's number and date stand in columns of their own, so they can land on any of its lines.
_MARGIN = re.compile(r"(?:\d{1,2}\.? )?(?:\(\d\d\.\d\d\.\d{4}\)|\d{4}-\d\d-\d\d)(?: |$)|\d{1,2}$")
_OWNERS_LABEL = any_case(
    r".{0,26}?\b(?:(?:registered )?proprietor|registered owner)(?:s|\(s\))? ?[:;]\s*"
)
_OTHER_LABEL = re.compile(r"(?:\d{1,2} )?[A-Z][\w() ]{2,25} ?: |End of")
_FULL_STOP = any_case(r"(?<!\bco)(?<!regn)(?<!\bno)(?<!\bst)(?<!\bhon)(?<!bros)(?<!\b[a-z])\.$")
_TRANSFEREE_LABEL = any_case(r"transferee for entry in the register ?:?\s*")
_AFTER_TRANSFEREES = any_case(r"for (?:UK|overseas)|(?:\d{1,2} )?transferee")
_TITLE_PLAN = any_case(r"\b(?:title|transfer)\splan\b")
_NAMES_A_HOLDER = any_case(r"proprietor|\b(?:land)?owner|tenant|transferee")
LONGEST_ENTRY = 25  # Lines: four proprietors, each with three addresses.
COLUMN_SLACK = 0.02  # Of a page's width: how far left of its label a panel's text can begin.


@dataclass(frozen=True, slots=True)
class _Line:
    page: Page
    words: list[int]  # Without the entry's number and date.
    numbered: bool = False  # It had them.

    @property
    def text(self) -> str:
        return self.page.quote(self.words)


def find_title_owners(reading: Reading) -> list[Statement]:
    """A register's proprietors, or a transfer's buyers."""
    lines = list(_lines(reading))
    found = list(_proprietors(lines))
    return found if found or is_register(reading) else list(_transferees(lines))


def is_title_plan(reading: Reading) -> bool:
    """It shows where a title's land lies, and names no owner."""
    text = " ".join(page.text for page in reading.pages[:3])
    return _TITLE_PLAN.search(text) is not None and not _NAMES_A_HOLDER.search(text)


def is_register(reading: Reading) -> bool:
    return any(_PART.match(line) for page in reading.pages for line in page.text.splitlines())


def opens_as_a_register(reading: Reading) -> bool:
    """A plan can have a register bound in at its end."""
    return is_register(replace(reading, pages=reading.pages[:2]))


def numbers_by_page(reading: Reading) -> dict[int, str]:
    """One file can hold several titles. A page with no number goes on with the one before."""
    numbers, current = {}, ""
    for page in reading.pages:
        numbers[page.number] = current = title_number(page.text) or current
    return numbers


def _lines(reading: Reading) -> Iterator[_Line]:
    """The lines of all pages as one run, without what stands around the entries."""
    for page in reading.pages:
        for words in _across_columns(page):
            text = page.quote(words)
            margin = _MARGIN.match(text)
            words = words[len(margin[0].split()) :] if margin else words
            if words and not _PAGE_FURNITURE.match(text):
                yield _Line(page, words, numbered=margin is not None)


def _across_columns(page: Page) -> list[list[int]]:
    """The page's lines as the eye sees them. A text layer can give one column after another."""
    by_line = groupby(range(len(page.words)), key=lambda word: page.words[word].line)
    pieces = [list(words) for _, words in by_line]
    if page.form is not Form.PRINT:
        return pieces
    placed = [(page.upright(page.words[piece[0]].box), piece) for piece in pieces]
    rows: list[list[tuple[Box, list[int]]]] = []
    for box, piece in sorted(placed, key=lambda each: each[0].y0 + each[0].y1):
        if not rows or (box.y0 + box.y1) / 2 > rows[-1][0][0].y1:
            rows.append([])
        rows[-1].append((box, piece))
    return [[word for _, piece in sorted(row) for word in piece] for row in rows]


def _proprietors(lines: list[_Line]) -> Iterator[Statement]:
    part = "proprietorship"  # A summary of a title has no parts.
    for index, line in enumerate(lines):
        if heading := _PART.match(line.text):
            part = heading["part"].lower()
        elif part in ("proprietorship", "property") and (label := _OWNERS_LABEL.match(line.text)):
            # In case the heading of the charges was misread.
            above = " ".join(each.text for each in lines[max(index - 2, 0) : index])
            if "charge dated" not in above.lower():
                yield from _named_in(_entry(lines[index : index + LONGEST_ENTRY]), label.end())


def _entry(lines: list[_Line]) -> list[_Line]:
    """The first line, and those that go on with it, even over the page."""
    entry = lines[:1]
    for line in lines[1:]:
        heading = _PART.match(line.text)
        if (heading and "continued" in heading[0].lower()) or _runs_across_pages(line):
            continue
        next_entry = line.numbered and any(each.numbered for each in entry)
        if heading or next_entry or _OTHER_LABEL.match(line.text):
            break
        if _FULL_STOP.search(entry[-1].text):
            break
        entry.append(line)
    return entry


def _runs_across_pages(line: _Line) -> bool:
    return any(b.role is Role.RUNNING and line.words[0] in b.words for b in line.page.blocks)


def _transferees(lines: list[_Line]) -> Iterator[Statement]:
    """Forms TR1 and TP1 name the new owner in a panel, with guidance printed to its left."""
    for index, line in enumerate(lines):
        if label := _TRANSFEREE_LABEL.search(line.text):
            first = line.words[line.text.count(" ", 0, label.start())]
            edge = line.page.words[first].box.x0 - COLUMN_SLACK
            panel = [_Line(line.page, line.words[line.words.index(first) :])]
            for below in lines[index + 1 : index + LONGEST_ENTRY]:
                inside = _right_of(edge, below)
                if _AFTER_TRANSFEREES.match(inside.text):
                    break
                panel += [inside] if inside.words else []
            yield from _named_in(panel, len(label[0]))


def _right_of(edge: float, line: _Line) -> _Line:
    if line.page.form is not Form.PRINT:
        return line
    return replace(line, words=[w for w in line.words if line.page.words[w].box.x0 >= edge])


def _named_in(entry: list[_Line], label_length: int) -> Iterator[Statement]:
    """The names after the entry's label, each cited on the page where it begins."""
    text = " ".join(line.text for line in entry)
    names = proprietors(text, len(text) - len(text[label_length:].lstrip()))
    start = 0
    for _, group in groupby(entry, key=lambda line: line.page.number):
        on_page = list(group)
        passage = Passage.of(on_page[0].page, [word for line in on_page for word in line.words])
        end = start + len(passage.text)
        for name, following in zip(names, [*names[1:], None], strict=False):
            after = text[name.end : following.start if following else None]
            if start <= name.start < end:
                here = replace(name, start=name.start - start, end=min(name.end, end) - start)
                number = company_number(after, "en")
                yield Statement(passage, here, company_number=number, address=after.strip(" ,."))
        start = end + 1
