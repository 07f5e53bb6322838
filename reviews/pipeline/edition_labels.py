"""What a document says of its own edition: a version and a date on its cover, and its history."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from documents.reading.model import Reading, Role, Table
from reviews.pipeline.findings import EditionLabel, Survey
from reviews.pipeline.text.citations import cite_reading
from reviews.pipeline.values.dates import find_dates
from reviews.pipeline.values.mentions import Conventions, Mention

COVER_LINES = 30  # Of the first page, which is the whole of a Word file.
LONGEST_LABEL = 5  # Words beside a version or a date. More make a sentence about something else.
TITLE_LINES = 5

# Version, revision and edition have the same stems in the languages that are read.
_WORD = r"(?:v(?:er(?:[sz]\w{0,3})?)?|r[eé]v(?:[ií][sz]\w{1,3})?|[eé]di[tcç]\w{2,3}|vyd[aá]n\w\w?)"
_OF_DOCUMENT = r"(?:\w{2,3} )?do[ck]ument\w*"
_NUMBER = r"(\d{1,3}(?:\.\d{1,3}){0,3}|(?<= )(?-i:[A-Z]))(?!\w|\.\d)"
_VERSION = re.compile(
    rf"\b{_WORD}\W{{0,3}}(?:(?:n[oº°r]|number|č|{_OF_DOCUMENT})\W{{0,3}})?{_NUMBER}", re.I
)
_VERSION_HEADING = re.compile(rf"(?:\w+ )?{_WORD}\W*(?: \S+)?", re.I)
_VERSION_CELL = re.compile(rf" (?:{_WORD}\W{{0,3}})?{_NUMBER}", re.I)
_REMARK = re.compile(r"[(,;|·–—-].*")
_LETTERS = re.compile(r"[^\W\d_]+")


class _Line(NamedTuple):
    page: int
    words: list[int]
    text: str  # Without its dates.
    dates: list[str]


def edition_label(
    document: str, reading: Reading, conventions: Conventions, survey: Survey
) -> EditionLabel:
    """`survey` has the project's own dates, which may stand on a cover too."""
    cover = list(islice(_first_lines(reading, conventions), COVER_LINES))
    title = set(_words(" ".join(line.text for line in cover[:1])))
    versions = [(number, line) for line in cover if (number := _own_version(line, title))]
    dated = [(line.dates[0], line) for line in cover if _dates_the_document(line, survey)]
    history = [entry for table in reading.tables for entry in _history(table, conventions)]
    dated += [(day, line) for _, line in history for day in line.dates]
    # A line that says nothing but the version goes before a title that mentions one.
    version = min(versions, key=lambda found: len(_words(found[1].text)), default=None)
    last_entry = max(history, key=lambda entry: version_order(entry[0]), default=None)
    latest = max(dated, key=lambda found: found[0], default=None)
    stating = [found[1] for found in (version, last_entry, latest) if found]
    others = [line for line in cover if line not in [each for _, each in versions + dated]]
    page = reading.pages[0]
    return EditionLabel(
        version=version[0] if version else "",
        last_in_history=last_entry[0] if last_entry else "",
        day=latest[0] if latest else "",
        title=" ".join(page.quote(line.words) for line in others[:TITLE_LINES]),
        citations=[
            cite_reading(document, reading, line.page, line.words)
            for number, line in enumerate(stating)
            if line not in stating[:number]
        ],
    )


def version_order(version: str) -> list[int]:
    """So that 1.10 follows 1.9, 2 is 2.0, and B follows A. Letters go before numbers."""
    if version.isalpha():
        return [-1, ord(version)]
    return [int(part) for part in re.sub(r"(\.0+)+$", "", version).split(".")]


def _first_lines(reading: Reading, conventions: Conventions) -> Iterator[_Line]:
    page = reading.pages[0]
    for block in page.blocks:
        if block.role is Role.TABLE_ROW:
            yield _line(1, block.words, page.quote(block.words), conventions)
        elif block.role in (Role.HEADING, Role.ANSWER, Role.INSTRUCTION):
            for _, alike in groupby(block.words, lambda word: page.words[word].line):
                words = list(alike)
                yield _line(1, words, page.quote(words), conventions)


def _line(page: int, words: list[int], text: str, conventions: Conventions) -> _Line:
    found = [mention for mention in find_dates(text, conventions) if not mention.refusal]
    dates = [_as_far_as_known(mention, text) for mention in found]
    for mention in reversed(found):
        text = f"{text[: mention.start]}|{text[mention.end :]}"
    return _Line(page, words, text, dates)


def _as_far_as_known(mention: Mention, text: str) -> str:
    """May 2025 is "2025-05", and 03/04/2025 is "2025" unless the order of its parts is known."""
    day = str(mention.value)
    if len(re.findall(r"\d+", text[mention.start : mention.end])) == 1:
        return day[:7]
    return day[:4] if mention.doubt else day


def _own_version(line: _Line, title: set[str]) -> str:
    """Not that of a methodology or a standard, whose name would stand beside it."""
    if not (found := _VERSION.search(line.text)):
        return ""
    beside = _words(f"{line.text[: found.start()]} {_REMARK.sub('', line.text[found.end() :])}")
    names_itself = beside[-1:] and beside[-1].startswith(("doc", "dok"))
    return found[1] if names_itself or set(beside) <= title else ""


def _dates_the_document(line: _Line, survey: Survey) -> bool:
    label = _words(_VERSION.sub("", line.text))
    if len(line.dates) != 1 or len(label) > LONGEST_LABEL:
        return False
    says_only_date = all(word.startswith(("dat", "fech")) for word in label)
    day = line.dates[0]
    of_project = day[:4] == str(survey.start_year) or day == str(survey.crediting_end)
    return says_only_date or not (line.text.endswith(".") or of_project)


def _history(table: Table, conventions: Conventions) -> list[tuple[str, _Line]]:
    """The rows of a table that lists versions in order, before anything but their dates."""
    header = [cell.text if cell else "" for cell in table.rows[0][:2]] if table.rows else []
    column = next((at for at, text in enumerate(header) if _VERSION_HEADING.fullmatch(text)), None)
    entries = []
    for row in table.rows[1:] if column is not None else ():
        first, cell = row[0], row[column or 0]
        if not (cell and (number := _VERSION_CELL.match(f" {cell.text}"))):
            continue
        if column and not (first and find_dates(first.text, conventions)):
            return []
        filled = [each for each in row if each and each.page == cell.page]
        # Only a cell that is a date: what was changed may mention others.
        cells = [_line(cell.page, each.words, each.text, conventions) for each in filled]
        dates = [day for each in cells if not _words(each.text) for day in each.dates]
        words = [word for each in filled for word in each.words]
        entries.append((number[1], _Line(cell.page, words, "", dates)))
    order = [version_order(number) for number, _ in entries]
    in_order = order in (sorted(order), sorted(order, reverse=True))
    return entries if in_order and any(line.dates for _, line in entries) else []


def _words(text: str) -> list[str]:
    return _LETTERS.findall(text.casefold())
