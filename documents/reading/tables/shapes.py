"""What the stages hand to each other. Lengths are in points, on the page turned upright."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from documents.reading.tables.ruling import Ruling
from documents.reading.tables.wording import FIGURE, YEAR


class Token(NamedTuple):
    """A word as the stages see it, whether it came from the text layer or from OCR."""

    word: int  # Index in `Page.words`.
    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    em: float  # The size of its type.
    bold: bool
    line: int
    doubtful: bool  # Read from a picture on a page of text, or read unsurely.
    scanned: bool = False


class Phrase:
    """Words of one row with no more than a space between them."""

    __slots__ = ("is_figure", "middle", "text", "tokens", "x0", "x1")

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.x0 = tokens[0].x0
        self.x1 = max([token.x1 for token in tokens])
        self.middle = (self.x0 + self.x1) / 2
        self.text = " ".join([token.text for token in tokens])
        self.is_figure = len(tokens) <= 4 and bool(FIGURE.fullmatch(self.text))

    @property
    def bold(self) -> bool:
        return self.tokens[0].bold

    @property
    def is_amount(self) -> bool:
        """A figure that is not a year, since years head columns as often as they fill them."""
        return self.is_figure and not YEAR.fullmatch(self.text)

    def overlap(self, x0: float, x1: float) -> float:
        """The width shared with a stretch; negative, the distance from it."""
        return min(self.x1, x1) - max(self.x0, x0)


class Kind(StrEnum):
    HEADER = "header"
    SUBHEADER = "subheader"
    DATA = "data"
    CONTINUATION = "continuation"
    TOTAL = "total"
    SECTION_HEADER = "section header"
    BOILERPLATE = "boilerplate"
    UNKNOWN = "unknown"


HEADER_KINDS = frozenset({Kind.HEADER, Kind.SUBHEADER})
DATA_KINDS = frozenset({Kind.DATA, Kind.TOTAL})


@dataclass(slots=True, eq=False)
class Row:
    """One printed line, across all columns."""

    phrases: list[Phrase]
    y0: float
    y1: float
    em: float
    leaders: list[Token] = field(default_factory=list)
    kind: Kind = Kind.UNKNOWN
    likelihood: float = 0.0  # That it is a row of data, from 0 to 1.

    @property
    def x0(self) -> float:
        return self.phrases[0].x0

    @property
    def x1(self) -> float:
        return self.phrases[-1].x1

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def bold(self) -> bool:
        return all(phrase.bold for phrase in self.phrases)

    @property
    def has_amounts(self) -> bool:
        """Whether an amount follows its label."""
        return any(phrase.is_amount for phrase in self.phrases[1:])


def words_of(rows: Iterable[Row]) -> list[int]:
    words = []
    for row in rows:
        words += [token.word for phrase in row.phrases for token in phrase.tokens]
        words += [token.word for token in row.leaders]
    return words


@dataclass(slots=True)
class Panel:
    """A part of a page whose rows are read apart from what stands beside it."""

    rows: list[Row]
    ruling: Ruling
    framed: bool = False  # Its rules make a grid.


@dataclass(slots=True)
class Region:
    """The rows of one table on one page."""

    rows: list[Row]
    ruling: Ruling
    framed: bool
    header: int = 0  # How many of the rows stand above the body.

    @property
    def head(self) -> list[Row]:
        return self.rows[: self.header]

    @property
    def body(self) -> list[Row]:
        return self.rows[self.header :]

    @property
    def x0(self) -> float:
        return min(row.x0 for row in self.rows)

    @property
    def x1(self) -> float:
        return max(row.x1 for row in self.rows)


class Column(NamedTuple):
    """The stretch that a column's text may fill."""

    x0: float
    x1: float

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2


@dataclass(slots=True)
class Grid:
    """A region with its columns."""

    region: Region
    columns: list[Column]
