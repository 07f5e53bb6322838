"""A report in the order in which it is read: cover, outcome, actions, checklist, issues, annex."""

from collections import defaultdict

from reviews.reports.annex import annex_sections, part_line
from reviews.reports.blocks import (
    Cell,
    Cover,
    Layout,
    Line,
    Section,
    Style,
    Table,
    facts_table,
    lines,
    printable,
    said_line,
)
from reviews.reports.file_names import FileNames
from reviews.reports.records import Entry, LoggedIssue, Report
from reviews.reports.wording import counted, spelled
from reviews.reports.working import claim_section
from reviews.snapshot import RequestDetails

_TONES = {
    "Approved": Style.GOOD,
    "Approved with conditions": Style.GOOD,
    "Closed": Style.GOOD,
    "Not approved": Style.BAD,
    "Rejected": Style.BAD,
}
_MOST_FILE_LINES = 15  # More files of one kind run on in a paragraph.
_KEY = "Text in italics is Assay's own. Decisions and comments are people's."


def layout_of(report: Report) -> Layout:
    body = [
        outcome_section(report),
        claim_section(report),
        actions_section(report),
        _documents(report),
        _flagged_checks(report),
        Section(
            "Checklist",
            lines(Line("" if report.public else _KEY, Style.NOTE)),
            checklist_table(report),
        ),
        Section("Issue log", table=issue_table(report)),
        Section("Requests to the proponent", table=request_table(report)),
    ]
    shown = [each for each in body if each.table is None or each.table.rows]
    annex = annex_sections(report) if report.annex else []
    return Layout(printable(report.title), shown + annex, _cover(report))


def _cover(report: Report) -> Cover:
    return Cover(
        team=printable(report.team),
        kind=report.kind + (", public report" if report.public else ""),
        subject=printable(report.subject),
        status=_outcome(report),
        facts=facts_table(report.details),
    )


def _outcome(report: Report) -> Line:
    tone = Style.BAD if report.superseded else _TONES.get(report.status, Style.STRONG)
    return Line(report.outcome, tone)


def outcome_section(report: Report) -> Section:
    tally = ", ".join(f"{count} {what.lower()}" for what, count in report.decisions.items())
    note = {"Approved with conditions": "Conditions:", "Rejected": "Reason:"}.get(report.status)
    by_assay = not report.summary_by
    body = lines(
        _outcome(report),
        Line(report.outcome_note, lead=note or "Note:"),
        Line(report.summary, Style.MACHINE if by_assay else Style.PLAIN),
        Line("" if by_assay else f"Summary by {report.summary_by}.", Style.NOTE),
        Line("" if by_assay and report.summary else f"{tally}.", lead="Requirements:"),
    )
    return Section("Outcome", body + [said_line(each) for each in report.comments], new_page=True)


def actions_section(report: Report) -> Section:
    actions = [Line(action, Style.BULLET) for action in report.required_actions]
    conditional = report.status == "Approved with conditions"
    none = "None, other than the conditions above." if conditional else "None."
    if report.draft and report.decisions.get("Not decided"):
        none = "None so far. Some requirements are not decided."
    return Section("Required actions", actions or [Line(none)])


def _documents(report: Report) -> Section:
    """By kind. One that was not read whole, or was left out, has a line that says so."""
    names, kinds, remarks = FileNames(report), defaultdict(list), defaultdict(list)
    for each in report.documents:
        name = names.short(each.name)
        if each.in_use and each.read_whole:
            kinds[each.kind].append(name)
        else:
            which = name if each.in_use else f"{name} (round {each.round})"
            remarks[each.kind].append(Line(f"{which}. {each.status}", Style.NOTE))
    rows = [
        [[Line(kind, Style.STRONG)], _file_list(kinds[kind]) + remarks[kind]]
        for kind in dict.fromkeys([*kinds, *remarks])
    ]
    return Section("Documents submitted", table=Table([20, 80], [], rows))


def _file_list(names: list[str]) -> Cell:
    return [Line("; ".join(names))] if len(names) > _MOST_FILE_LINES else [*map(Line, names)]


def _flagged_checks(report: Report) -> Section:
    rows = [
        [
            [Line(check.name, Style.STRONG)],
            [Line(FileNames(report).within(check.message), Style.MACHINE, f"{check.status}:")],
        ]
        for check in report.submission_checks
        if check.status != "Pass"
    ]
    return Section("Flags on the whole submission", table=Table([20, 80], [], rows))


def checklist_table(report: Report) -> Table:
    names, entries = FileNames(report), report.requirements
    return Table(
        [53, 29, 18],
        ["Requirement", "Submitted material", "Decision"],
        [
            [_requirement(each), lines(Line(names.within(each.primary))), _decision(each)]
            for each in entries
        ],
        [_supplementary(each, names) + comments_on(each, names) for each in entries],
    )


def _requirement(entry: Entry) -> Cell:
    optional = "" if entry.mandatory else " (optional)"
    accepted = entry.accepted_evidence and f"Accepted evidence: {entry.accepted_evidence}"
    source = entry.source and f"Source: {entry.source}"
    return lines(
        Line(f"{entry.requirement_id} {entry.category}".strip() + optional, Style.STRONG),
        Line(entry.requirement),
        Line(accepted, Style.NOTE),
        Line(source, Style.NOTE),
    )


def _supplementary(entry: Entry, names: FileNames) -> Cell:
    """Across the page, since a few long names would make a narrow column very tall."""
    return lines(Line(names.together(entry.supplementary), Style.NOTE, "Supplementary:"))


def _decision(entry: Entry) -> Cell:
    return lines(
        Line(entry.decision, _TONES.get(entry.decision, Style.STRONG)),
        Line(entry.decided_by, Style.NOTE),
        Line(spelled(entry.decided_at) if entry.decided_at else "", Style.NOTE),
        Line(", ".join(entry.issues), Style.NOTE, "See"),
    )


def comments_on(entry: Entry, names: FileNames) -> Cell:
    amended = ", on evidence that a reviewer changed" if entry.amended else ""
    found = f"Assay ({entry.finding_status.lower()}{amended}):"
    comments = lines(Line(entry.reason, lead="Reason:"))
    comments += [said_line(each) for each in entry.remarks]
    comments += lines(Line(names.within(entry.finding), Style.MACHINE, found))
    comments += [part_line(part) for part in entry.parts]
    return comments


def issue_table(report: Report) -> Table:
    rows = [
        [
            lines(
                Line(f"{issue.label} {issue.kind}", Style.STRONG),
                Line(issue.carried_from, Style.NOTE, "From the previous review:"),
            ),
            [Line(", ".join(issue.requirement_ids) or "The whole submission")],
            [Line(issue.state, _TONES.get(issue.state, Style.STRONG))],
        ]
        for issue in report.issues
    ]
    threads = [thread_of(issue) for issue in report.issues]
    return Table([40, 32, 28], ["Issue", "About", "State"], rows, threads)


def thread_of(issue: LoggedIssue) -> Cell:
    thread = [said_line(issue, "raised")]
    for message in issue.thread:
        thread.append(said_line(message, message.action))
        thread += lines(Line("; ".join(file.name for file in message.files), Style.NOTE, "Files:"))
    if issue.resolution and not issue.thread:
        thread.append(
            said_line(issue.resolution, "closed" if issue.state == "Closed" else "withdrew")
        )
    return thread


def request_table(report: Report) -> Table:
    rows = [
        [
            [Line(f"{spelled(each.at)}, by {each.by}")],
            [Line(", ".join(each.issues))],
            [_state(each)],
        ]
        for each in report.requests
    ]
    notes = [
        lines(
            said_line(each),
            *([said_line(each.reply)] if each.reply else []),
            Line("; ".join(each.files), Style.NOTE, f"{counted(len(each.files), 'file')} sent:"),
        )
        for each in report.requests
    ]
    return Table([40, 32, 28], ["Request", "Issues", "State"], rows, notes)


def _state(request: RequestDetails) -> Line:
    return Line(f"Answered {spelled(request.reply.at)}" if request.reply else request.status)
