"""The annex: every quote uncut, every file with its hash, and where the report came from."""

from reviews.reports.blocks import Cell, Line, Section, Style, Table, facts_table, said_line
from reviews.reports.records import Entry, Quote, Report, RequirementPart
from reviews.reports.wording import spelled
from reviews.reports.working import working_lines

_INTRODUCTION = "The words behind each finding, uncut, then the files and the provenance."


def annex_sections(report: Report) -> list[Section]:
    evidence = [
        *(
            (f"{each.requirement_id} {each.category}", _evidence(each))
            for each in report.requirements
        ),
        *((f"{each.label} {each.kind}", _quoted(each.quotes)) for each in report.issues),
    ]
    return [
        Section("Annex", [Line(_INTRODUCTION, Style.NOTE)], new_page=True),
        *(Section(heading.strip(), found, level=2) for heading, found in evidence if found),
        Section("Checks of the whole submission", table=check_table(report)),
        Section("Files", table=file_table(report)),
        Section("Provenance", table=provenance_table(report)),
    ]


def _evidence(entry: Entry) -> Cell:
    """Under each part of the requirement its own quotes, and then the rest."""
    found = []
    for part in entry.parts:
        found += [part_line(part), *_quoted(part.quotes)]
    shown = {quote for part in entry.parts for quote in part.quotes}
    others = _quoted([quote for quote in entry.quotes if quote not in shown])
    if found and others:
        found.append(Line("Other evidence", Style.STRONG))
    found[:0] = [line for each in entry.working for line in working_lines(each)]
    return found + others + [said_line(each) for each in entry.evidence_changes]


def part_line(part: RequirementPart) -> Line:
    if part.by_reviewer:
        return Line(part.text, lead=f"{part.verdict}, says a reviewer:")
    return Line(part.text, Style.MACHINE, f"{part.verdict}:")


def place_of(quote: Quote) -> str:
    return quote.place + (", read by OCR" if quote.ocr else "")


def _quoted(quotes: list[Quote]) -> Cell:
    return [
        line
        for quote in quotes
        for line in (
            Line(f"“{quote.text}”", Style.QUOTE),
            Line(place_of(quote), Style.PLACE),
        )
    ]


def check_table(report: Report) -> Table:
    checks = report.submission_checks
    rows = [
        [[Line(check.name)], [Line(check.status)], [Line(check.message, Style.MACHINE)]]
        for check in checks
    ]
    quotes = [_quoted(check.quotes) for check in checks]
    return Table([18, 13, 69], ["Check", "Result", "Finding"], rows, quotes)


def file_table(report: Report) -> Table:
    files = [
        (each.name, each.sha256, each.kind, each.status, str(each.round))
        for each in report.documents
    ]
    files += [
        (file.name, file.sha256, "Attachment", f"In the thread of {issue.label}", "")
        for issue in report.issues
        for message in issue.thread
        for file in message.files
    ]
    rows = [
        [[Line(name), Line(sha256, Style.HASH)], *([Line(text)] for text in facts)]
        for name, sha256, *facts in files
    ]
    return Table([59, 14, 19, 8], ["File and SHA-256", "Kind", "Status", "Round"], rows)


def provenance_table(report: Report) -> Table:
    as_of = f"{spelled(report.as_of)}, {report.as_of:%H:%M} ({report.time_zone})"
    return facts_table({"As of": as_of, **report.provenance})
