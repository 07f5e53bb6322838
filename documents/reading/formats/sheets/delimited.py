"""CSV, whatever its separator."""

import csv
import io
import re
from collections import Counter

from documents.reading import limits
from documents.reading.detect import Format
from documents.reading.formats.sheets.grid import Sheet, SheetCell, reading_of
from documents.reading.model import Reading

_SEPARATORS = "\t;|,"  # The comma comes last: it also stands in sentences and numbers.
_DECLARED = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)  # A first line for Excel.
_SAMPLE_CHARACTERS = 100_000
_MOST_PROSE = 1 / 3
_LEAST_FIT = 0.5  # Titles and notes may stand around a short table.

csv.field_size_limit(limits.MAX_TEXT_BYTES)  # A boundary pasted into a cell passes the default.


def read(text: str) -> Reading | None:
    """None if the text is not a table."""
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        fits = {mark: _fit(text[:_SAMPLE_CHARACTERS], mark) for mark in _SEPARATORS}
        separator = max(fits, key=fits.__getitem__)
        if fits[separator] < _LEAST_FIT:
            return None
    sheet = Sheet("")
    for number, row in enumerate(_rows(text, separator), 1):
        sheet.cells += [SheetCell(number, at, cell) for at, cell in enumerate(row, 1) if cell]
        limits.refuse_above(limits.MAX_CELLS, len(sheet.cells), "filled cells")
    return reading_of(Format.CSV, [sheet])


def _rows(text: str, separator: str) -> list[list[str]]:
    try:
        return list(
            csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error:
        # A quote that is never closed would swallow the rows after it.
        return [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            for line in text.split("\n")
        ]


def _fit(text: str, separator: str) -> float:
    """From 0 to 1: how well a separator cuts the lines into rows of one width."""
    rows = [row for row in _rows(text, separator) if any(map(str.strip, row))]
    cut = [row for row in rows if any(row[:-1]) or len(row) > 2]
    if len(cut) < 2:
        return 0
    if sum(len(row) == 1 and row[0].endswith(".") for row in rows) > _MOST_PROSE * len(rows):
        return 0  # Prose, with tabs after the numbers of its headings.
    width, alike = Counter(map(len, cut)).most_common(1)[0]
    if text.count(f"{separator} ") > text.count(separator) / 2 and separator in ",;":
        # Spaced like punctuation, so only a regular table that is not sentences will do.
        sentences = sum(row[-1].rstrip().endswith(".") or ": " in row[0] for row in rows)
        if sentences >= len(rows) / 2 or alike < len(cut) or (width < 3 and alike < len(rows)):
            return 0
    if separator == "," and not re.search(r"(?<!\d),(?! )|,(?![\d ])|\A[^\n]*,", text):
        return 0  # Its only commas are in numbers and sentences.
    return (len(cut) + alike) / 2 / len(rows)
