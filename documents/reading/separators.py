"""Tells which character separates the cells of a CSV file, be it a document or a checklist."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from documents.reading import limits

_SEPARATORS = "\t;|,"  # The comma comes last: it also stands in sentences and numbers.
_DECLARED = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)  # A first line for Excel.
_SAMPLE_CHARACTERS = 100_000
_MOST_PROSE = 1 / 3
_LEAST_FIT = 0.5  # Titles and notes may stand around a short table.

csv.field_size_limit(limits.MAX_TEXT_BYTES)  # A boundary pasted into a cell passes the default.


class Delimited(NamedTuple):
    text: str  # Without a line that declares the separator.
    separator: str
    is_table: bool  # False for prose, which has commas too.


def sniff(text: str) -> Delimited:
    if declared := _DECLARED.match(text):
        return Delimited(text[declared.end() :], declared[1], is_table=True)
    sample = text[:_SAMPLE_CHARACTERS]
    scores = {}
    for separator in _SEPARATORS:
        rows = [row for row in rows_of(sample, separator) if any(map(str.strip, row))]
        fit = _fit(rows)
        scores[separator] = (fit >= _LEAST_FIT and not _is_prose(sample, rows, separator), fit)
    best = max(scores, key=scores.__getitem__)
    return Delimited(text, best, is_table=scores[best][0])


def rows_of(text: str, separator: str) -> Iterator[list[str]]:
    """A quotation mark that is never closed ends with its line, and swallows no rows."""
    lines = io.StringIO(text)
    while True:
        start = lines.tell()
        try:
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
                yield row
                start = lines.tell()
        except csv.Error:
            lines.seek(start)
            line = lines.readline().rstrip("\n")
            yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        else:
            return


def _widths(rows: list[list[str]]) -> Counter[int]:
    """Of the rows that the separator cuts."""
    return Counter(len(row) for row in rows if any(row[:-1]) or len(row) > 2)


def _fit(rows: list[list[str]]) -> float:
    """From 0 to 1: how well the lines were cut into rows of one width."""
    widths = _widths(rows)
    return (widths.total() + max(widths.values())) / 2 / len(rows) if widths else 0


def _is_prose(text: str, rows: list[list[str]], separator: str) -> bool:
    widths = _widths(rows)
    if widths.total() < 2:
        return True
    if sum(len(row) == 1 and row[0].endswith(".") for row in rows) > _MOST_PROSE * len(rows):
        return True  # With tabs after the numbers of its headings.
    width, alike = widths.most_common(1)[0]
    if text.count(f"{separator} ") > text.count(separator) / 2 and separator in ",;":
        # Spaced like punctuation, so only a regular table that is not sentences will do.
        sentences = sum(row[-1].rstrip().endswith(".") or ": " in row[0] for row in rows)
        if sentences >= len(rows) / 2 or len(widths) > 1 or (width < 3 and alike < len(rows)):
            return True
    # Its only commas may be in numbers and sentences.
    return separator == "," and not re.search(r"(?<!\d),(?! )|,(?![\d ])|\A[^\n]*,", text)
