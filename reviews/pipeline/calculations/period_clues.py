"""Reads what in a file tells which monitoring period it is of."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

from documents.reading.model import Form, Reading, Table
from reviews.pipeline.calculations.headings import Closeness, likeness
from reviews.pipeline.calculations.records import PeriodClues, YearSpan
from reviews.pipeline.calculations.table_rows import ROWS_SAMPLED
from reviews.pipeline.values.dates import date_conventions, find_dates, spell
from reviews.pipeline.values.mentions import Conventions

# A label is compared with these by meaning, in any language.
THE_PERIOD = ("monitoring period", "monitoring year", "reporting period", "vintage")
OTHER_PERIODS = ("crediting period", "project period", "previous period", "date of the report")
LONGEST_LABEL = 5  # Words.
LONGEST_TITLE = 8
MOST_WORDS = 20_000  # The beginning of a long file tells its period as well as the whole does.
FEWEST_DIGITS = 4  # Shorter numbers meet by chance.

_YEAR = re.compile(r"(?<![\w/.,-])(?:19|20)\d\d(?![\w/-]|[.,]\d)")
_DECIMAL = re.compile(r"\d+(?:,\d{3})*\.\d+|\d+,\d{1,2}")
_ID = re.compile(r"(?=(?:\D*\d){3})[^\W_]{5,}|\w*[^\W\d]\w*[-_]\d[\w-]+")


def read_clues(reading: Reading, closeness: Closeness) -> PeriodClues:
    lines = list(_lines(reading))
    text = "\n".join(line for _, line in lines)
    conventions = date_conventions(text)
    printed = [(n, line) for n, line in lines if reading.pages[n - 1].form is not Form.SHEET]
    ends, stated_as = _labelled_period(lines, conventions, closeness) or _cover_year(printed)
    return PeriodClues(
        stated_end=max(ends, default=None),
        stated_as=stated_as,
        dates=sorted(set(_dates(text, conventions)) - set(ends)),
        figures=sorted({figure for word in text.split() if (figure := _figure(word))}),
        year_spans=[span for table in reading.tables for span in _year_spans(table)],
    )


def _lines(reading: Reading) -> Iterator[tuple[int, str]]:
    left = MOST_WORDS
    for page in reading.pages:
        lines: dict[int, list[str]] = {}
        for word in islice(page.words, max(left, 0)):
            lines.setdefault(word.line, []).append(word.text)
        left -= len(page.words)
        yield from ((page.number, " ".join(words)) for words in lines.values())


def _dates(text: str, conventions: Conventions) -> list[date]:
    found = find_dates(text, conventions)
    return [date.fromisoformat(str(mention.value)) for mention in found if not mention.refusal]


def _labelled_period(
    lines: list[tuple[int, str]], conventions: Conventions, closeness: Closeness
) -> tuple[list[date], str] | None:
    """From a line such as "Monitoring year: 2024", or one that gives two dates."""
    best, found = 0.0, None
    for _, line in lines:
        entry = re.fullmatch(r"(\D{4,60}?)(?: ?#?\d)?[ :]+(\d.{3,50})", line)
        if not entry or len(entry[1].split()) > LONGEST_LABEL or not re.search(r"\d{4}", entry[2]):
            continue
        score = likeness(entry[1], THE_PERIOD, closeness)
        if score <= best or score <= likeness(entry[1], OTHER_PERIODS, closeness):
            continue
        days = _dates(line, conventions)
        if len(days) == 2:
            best, found = score, (days, f"{spell(min(days))} to {spell(max(days))}")
        elif years := re.findall(r"\b(?:19|20)\d\d\b", entry[2]):
            best, found = score, _whole_year(years[-1])
    return found


def _cover_year(lines: list[tuple[int, str]]) -> tuple[list[date], str]:
    titles = [line for page, line in lines if page == 1 and len(line.split()) <= LONGEST_TITLE]
    # A year in a line with no other figure is not part of a date or an address.
    years = [
        found[0]
        for line in sorted(titles, key=len)
        if (found := _YEAR.search(line)) and len(re.findall(r"\d+", line)) == 1
    ]
    return _whole_year(years[0]) if years else ([], "")


def _whole_year(year: str) -> tuple[list[date], str]:
    return [date(int(year), 12, 31)], year


def _figure(word: str) -> str:
    """As a report would print it, to two decimals."""
    word = word.strip("()[],.;:%-")
    if _DECIMAL.fullmatch(word):
        number = float(word.replace(",", "" if "." in word else "."))
        digits = f"{number:.2f}".rstrip("0").replace(".", "").lstrip("0")
        return f"{number:.2f}" if len(digits) >= FEWEST_DIGITS else ""
    return (
        word.casefold() if _ID.fullmatch(word) and not _YEAR.search(word.replace("-", " ")) else ""
    )


def _year_spans(table: Table) -> Iterator[YearSpan]:
    """Years run down one of the first two columns, or along the headings."""
    if len(table.rows) > ROWS_SAMPLED:
        return
    rows = list(table.rows)

    def year_in(text: str) -> int | None:
        years = _YEAR.findall(text)
        is_label = len(text.split()) <= LONGEST_LABEL and len(re.findall(r"\d+", text)) == 1
        return int(years[0]) if years and is_label else None

    across = {at: year for at, cell in enumerate(rows[0]) if cell and (year := year_in(cell.text))}
    if len(across) > 1:
        for row in rows[1:]:
            yield from (YearSpan(c.page, c.words, y) for at, y in across.items() if (c := row[at]))
        return
    for at in range(min(2, len(rows[0]) - 1)):
        labels = [(row, cell) for row in rows[table.header_rows :] if (cell := row[at])]
        dated = [(row, cell, year) for row, cell in labels if (year := year_in(cell.text))]
        if 2 * len(dated) > len(labels):
            for row, cell, year in dated:
                yield YearSpan(cell.page, [w for each in row if each for w in each.words], year)
            return
