"""The lines, tables and sections of which a report is laid out, and which each format draws."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from reviews.reports.wording import spelled
from reviews.snapshot import Said

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")  # XML refuses them.
_LETTERS_ACROSS = 110  # A page holds somewhat more, so a row's height is never underrated.
_MOST_UNBROKEN_LINES = 24  # A third of a page. Moving a taller row would leave too much blank.


class Style(StrEnum):
    PLAIN = "plain"
    STRONG = "strong"
    GOOD = "good"
    BAD = "bad"
    BULLET = "bullet"
    NOTE = "note"
    MACHINE = "machine"  # Assay's own words, which must not look like a person's.
    QUOTE = "quote"
    PLACE = "place"  # Where the quote above it stands.
    HASH = "hash"
    BAR = "bar"  # Of a chart that is drawn in letters.


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


@dataclass
class Line:
    text: str
    style: Style = Style.PLAIN
    lead: str = ""  # Words in bold before the text, such as who said it.

    def __post_init__(self) -> None:
        self.text, self.lead = printable(self.text), printable(self.lead)

    def __str__(self) -> str:
        return f"{self.lead} {self.text}".strip()


Cell = list[Line]


@dataclass
class Table:
    widths: list[int]  # In hundredths of the page's width.
    header: list[str]  # Empty for a table of labels and values.
    rows: list[list[Cell]]
    # Under each row, lines that take the table's whole width. Long text belongs here.
    notes: list[Cell] = field(default_factory=list)
    unbroken: list[bool] = field(init=False)  # Whether each row is short enough to keep on a page.

    def __post_init__(self) -> None:
        self.notes = self.notes or [[] for _ in self.rows]
        self.unbroken = [
            max(map(_height, row, self.widths)) + _height(notes, 100) <= _MOST_UNBROKEN_LINES
            for row, notes in zip(self.rows, self.notes, strict=True)
        ]


@dataclass
class Section:
    heading: str
    lines: list[Line] = field(default_factory=list)
    table: Table | None = None
    new_page: bool = False
    level: int = 1

    def __post_init__(self) -> None:
        self.heading = printable(self.heading)


@dataclass
class Cover:
    team: str = ""
    kind: str = ""
    subject: str = ""
    status: Line = field(default_factory=lambda: Line(""))
    facts: Table = field(default_factory=lambda: facts_table({}))


@dataclass
class Layout:
    title: str
    sections: list[Section]
    cover: Cover = field(default_factory=Cover)


def lines(*candidates: Line) -> Cell:
    """Those that have something to say."""
    return [line for line in candidates if line.text]


def facts_table(facts: dict[str, str]) -> Table:
    rows = [[[Line(label, Style.STRONG)], [Line(value)]] for label, value in facts.items()]
    return Table([26, 74], [], rows)


def said_line(said: Said, did: str = "") -> Line:
    who = f"{said.by} {did}".strip()
    return Line(said.text, lead=f"{who}, {spelled(said.at)}:")


def _height(cell: Cell, width: int) -> int:
    """In lines, roughly."""
    paragraphs = (text for line in cell for text in str(line).splitlines())
    return sum(1 + 100 * len(text) // (width * _LETTERS_ACROSS) for text in paragraphs)
