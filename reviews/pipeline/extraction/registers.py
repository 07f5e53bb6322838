"""The owners that a land title names, title by title.

A register also names sellers, trustees and lenders, and calls a lender the proprietor of its
charge. So it is read line by line, and only its proprietorship part gives owners.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from documents.reading.model import Page, Reading
from reviews.pipeline.extraction.owners import find_owners
from reviews.pipeline.extraction.passages import Passage
from reviews.pipeline.extraction.statements import Statement, Tie
from reviews.pipeline.parsing.titles import proprietors, title_number

_PART = re.compile(
    r"^(?:[A-D] ?[:.;] ?)?(?P<part>property|proprietorship|charges|securities|burdens)\s+"
    r"(?:register|section)\b(?: continued)?.{0,3}$",
    re.IGNORECASE | re.MULTILINE,
)
_ENTRY = re.compile(
    r"^.{0,22}?\b(?:(?:registered )?proprietor|registered owner)(?:s|\(s\))? ?[:;]\s*",
    re.IGNORECASE | re.MULTILINE,
)
_ENTRY_ENDS = re.compile(
    r"(?<!\bCo)(?<!Regn)(?<!\bNo)(?<!\bSt)(?<!\b[A-Z])\.$|(?<=\d[A-Z]{2})\.$|"
    r"\n(?=\d{1,2} \(\d|\d{1,2}$|\(\d\d\.|[A-D] ?: |End of|Page \d|[A-Z][\w() ]{2,25} ?: )|\Z",
    re.MULTILINE,
)
LONGEST_ENTRY = 1500  # Characters: four proprietors, each with three addresses.


def find_title_owners(reading: Reading, passages: Sequence[Passage]) -> list[Statement]:
    numbers = _numbers_by_page(reading)
    if is_register(reading):
        found = list(_registered(reading))
    else:
        found = list(_registered(reading)) or find_owners(passages)
    return [replace(owner, title=numbers[owner.passage.page], primary=False) for owner in found]


def is_register(reading: Reading) -> bool:
    return any(_PART.search(page.text) for page in reading.pages)


def _numbers_by_page(reading: Reading) -> dict[int, str]:
    """One file can hold several titles. A page with no number goes on with the one before."""
    numbers, current = {}, ""
    for page in reading.pages:
        numbers[page.number] = current = title_number(page.text) or current
    return numbers


def _registered(reading: Reading) -> Iterator[Statement]:
    part = "proprietorship"  # A summary of a title has no parts.
    for page in reading.pages:
        text = page.text
        marks = sorted([*_PART.finditer(text), *_ENTRY.finditer(text)], key=lambda m: m.start())
        for mark in marks:
            if mark.re is _PART:
                part = mark["part"].lower()
            elif part in ("proprietorship", "property") and not _follows_charge(text, mark.start()):
                yield from _entry(page, text, mark)


def _follows_charge(text: str, position: int) -> bool:
    """In case the heading of the charges was misread."""
    return re.search(r"charge dated[^\n]*\n(?:.*\n)?$", text[:position], re.IGNORECASE) is not None


def _entry(page: Page, text: str, label: re.Match[str]) -> Iterator[Statement]:
    ending = _ENTRY_ENDS.search(text, label.end(), label.end() + LONGEST_ENTRY)
    whole = Passage.of(page, range(len(page.words)))
    words = whole.words_in(label.start(), ending.start() + 1 if ending else len(text))
    passage = Passage.of(page, words)
    for name in proprietors(passage.text, label.end() - whole.starts[words[0]]):
        yield Statement(passage, name, Tie.LABEL)
