"""A report as sections of lines and tables, which Word, PDF and Markdown each draw."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from reviews.reports.content import Entry, Report
from reviews.snapshot import Said

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")  # XML refuses them.
_LETTERS_ACROSS = 150  # A page holds somewhat more, so a row's height is never underrated.
_MOST_UNBROKEN_LINES = 20  # Half a page. Moving a taller row would leave too much of one blank.


class Style(StrEnum):
    PLAIN = "plain"
    STRONG = "strong"
    BULLET = "bullet"
    NOTE = "note"
    MACHINE = "machine"  # Assay's own words, which must not look like a person's.
    QUOTE = "quote"
    HASH = "hash"


@dataclass
class Line:
    text: str
    style: Style = Style.PLAIN

    def __post_init__(self) -> None:
        self.text = _UNPRINTABLE.sub(" ", self.text)


Cell = list[Line]


@dataclass
class Table:
    widths: list[int]  # In hundredths of the page's width.
    header: list[str]  # Empty for a table of labels and values.
    rows: list[list[Cell]]
    unbroken: list[bool] = field(init=False)  # Whether each row is short enough to keep on a page.

    def __post_init__(self) -> None:
        self.unbroken = [
            max(map(_height, row, self.widths)) <= _MOST_UNBROKEN_LINES for row in self.rows
        ]


@dataclass
class Section:
    heading: str
    lines: list[Line] = field(default_factory=list)
    table: Table | None = None
    new_page: bool = False


@dataclass
class Layout:
    title: str
    sections: list[Section]


def layout_of(report: Report) -> Layout:
    outcome = _cell((report.outcome, Style.STRONG), (report.outcome_note, Style.PLAIN))
    tally = ", ".join(f"{count} {what.lower()}" for what, count in report.decisions.items())
    outcome.append(Line(f"Requirements: {tally}."))
    actions = [Line(action, Style.BULLET) for action in report.required_actions]
    no_actions = Line("None, other than any conditions above." if report.outcome_note else "None.")
    key = Line("Text in italics is Assay's own. Decisions and comments are people's.", Style.NOTE)
    provenance = {"As of": f"{report.as_of:%d %B %Y, %H:%M} UTC", **report.provenance}
    return Layout(
        Line(report.title).text,
        [
            Section("Project details", table=_facts(report.details)),
            Section("Documents submitted", table=_documents(report)),
            Section("Outcome", outcome + _comments(report.comments)),
            Section("Required actions", actions or [no_actions]),
            Section("Checklist", [key], checklist_table(report), new_page=True),
            Section("Checks of the whole submission", table=_checks(report)),
            Section("Provenance", table=_facts(provenance)),
        ],
    )


def checklist_table(report: Report) -> Table:
    header = ["Category", "Requirement", "Accepted evidence", "Submitted material", "Decision"]
    rows = [_row(entry) for entry in report.requirements]
    return Table([10, 18, 14, 16, 9, 33], [*header, "Comments"], rows)


def _row(entry: Entry) -> list[Cell]:
    code = entry.requirement_id + ("" if entry.mandatory else " (optional)")
    source = entry.source and f"Source: {entry.source}"
    material = [Line("Primary", Style.NOTE), Line(entry.primary)] if entry.primary else []
    if entry.supplementary:
        material += [Line("Supplementary", Style.NOTE), *map(Line, entry.supplementary)]
    comments = _comments(entry.comments)
    comments.append(Line(f"Assay ({entry.finding_status.lower()}): {entry.finding}", Style.MACHINE))
    for quote in entry.quotes:
        place = quote.place + (", read by OCR" if quote.ocr else "")
        comments += [Line(f"“{quote.text}”", Style.QUOTE), Line(place, Style.NOTE)]
    return [
        _cell((entry.category, Style.PLAIN)),
        _cell((code, Style.STRONG), (entry.requirement, Style.PLAIN), (source, Style.NOTE)),
        _cell((entry.accepted_evidence, Style.PLAIN)),
        material,
        _cell((entry.decision, Style.STRONG)),
        comments,
    ]


def _height(cell: Cell, width: int) -> int:
    """In lines, roughly."""
    paragraphs = (text for line in cell for text in line.text.splitlines())
    return sum(1 + 100 * len(text) // (width * _LETTERS_ACROSS) for text in paragraphs)


def _documents(report: Report) -> Table:
    rows = [
        [
            *([Line(text)] for text in (each.name, each.kind, each.status, str(each.round))),
            _cell((each.sha256, Style.HASH)),
        ]
        for each in report.documents
    ]
    return Table([24, 10, 23, 6, 37], ["File", "Kind", "Status", "Round", "SHA-256"], rows)


def _checks(report: Report) -> Table:
    rows = [
        [[Line(check.name)], [Line(check.status)], [Line(check.message, Style.MACHINE)]]
        for check in report.submission_checks
    ]
    return Table([20, 12, 68], ["Check", "Result", "Finding"], rows)


def _facts(facts: dict[str, str]) -> Table:
    rows = [[[Line(label, Style.STRONG)], [Line(value)]] for label, value in facts.items()]
    return Table([20, 80], [], rows)


def _comments(comments: list[Said]) -> Cell:
    return [Line(f"{said.by}, {said.at:%d %B %Y}: {said.text}") for said in comments]


def _cell(*lines: tuple[str, Style]) -> Cell:
    return [Line(text, style) for text, style in lines if text]
