"""Says how many rows of a table are its header, where the file does not."""

import re
from collections.abc import Sequence
from typing import NamedTuple

MAX_HEADER_ROWS = 3
_LONGEST_LABEL = 120  # Characters. A longer cell is an answer.
_FIGURE = re.compile(r"[^\w]*\d[\d\s.,/:%()-]*")
_YEAR = re.compile(r"(19|20)\d\d([/-]\d\d(\d\d)?)?")


class Label(NamedTuple):
    """A filled cell."""

    text: str
    bold: bool = False


Row = Sequence[Label]


def count_header_rows(rows: Sequence[Row], *, expected: bool = False) -> int:
    """`expected` is for formats in which a header is the custom, and bold cannot mark one."""
    if len(rows) < 2 or not is_labels(rows[0]):
        return 0
    width = max(map(len, rows))
    if width <= 2:
        return int(_heads_two_columns(rows, expected))
    if _bold(rows[0][:1]) and not _bold(rows[0]) and _bold(rows[1][:1]) and not _bold(rows[1]):
        return 0  # Bold labels down the side, with their answers beside them.
    # A row of group titles has fewer cells than the row of labels under it.
    count = 1
    while count < min(MAX_HEADER_ROWS, len(rows) - 1):
        above, row = rows[count - 1], rows[count]
        grouped = len(above) < width - 1 or (_bold(above) and _bold(row) and len(above) < width)
        if not (grouped and is_labels(row)):
            break
        count += 1
    return count


def is_labels(row: Row) -> bool:
    return bool(row) and all(
        len(label.text) <= _LONGEST_LABEL
        and (not _FIGURE.fullmatch(label.text) or _YEAR.fullmatch(label.text))
        for label in row
    )


def _heads_two_columns(rows: Sequence[Row], expected: bool) -> bool:
    """Two columns are more often a label and its answer, row by row."""
    first, rest = rows[0], rows[1:]
    if len(first) < 2 or first[0].text.endswith(":"):
        return False
    if _bold(first) and not _bold(rest[0]):
        return True
    if _YEAR.search(first[1].text):
        return False
    figures = all(row and _FIGURE.fullmatch(row[-1].text) for row in rest)
    return expected or (figures and len(rest) > 1)


def _bold(row: Row) -> bool:
    return bool(row) and all(label.bold for label in row)
