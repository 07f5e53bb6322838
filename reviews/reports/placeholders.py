"""What a registry's Word template can ask for. It is given plain text and lists, nothing else."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, Field

from reviews.reports.annex import place_of
from reviews.reports.blocks import Cell, printable, said_line
from reviews.reports.file_names import FileNames
from reviews.reports.layout import comments_on, thread_of
from reviews.reports.records import Entry, LoggedIssue, Quote, Report
from reviews.reports.wording import spelled


def _text(meaning: str) -> Any:
    return Field("", description=meaning)


def _list(meaning: str) -> Any:
    return Field([], description=meaning)


class QuoteFields(BaseModel):
    text: str = _text("The words, uncut")
    place: str = _text("File, section and page, and whether it was read by OCR")


class PartFields(BaseModel):
    text: str = _text("What is to be shown")
    verdict: str = _text("Shown, Contradicted, Put off or Absent")


class RequirementFields(BaseModel):
    id: str = _text("Its id in the checklist")
    category: str = _text("Its category")
    text: str = _text("Its wording")
    source: str = _text("Where the rule comes from")
    accepted_evidence: str = _text("What the checklist accepts")
    primary: str = _text("The file, section and page that answer it")
    supplementary: str = _text("Other files that it rests on")
    decision: str = _text("Approved, Not approved, Not applicable or Not decided")
    decided_by: str = _text("Who decided")
    decided_on: str = _text("The day of the decision")
    reason: str = _text("The reviewer's reason")
    finding: str = _text("Assay's finding")
    comments: str = _text("The reason, comments, Assay's finding and its parts, together")
    issues: str = _text("The numbers of its issues")
    parts: list[PartFields] = _list("What it asks to be shown")
    quotes: list[QuoteFields] = _list("Its evidence; empty without the annex")


class DocumentFields(BaseModel):
    name: str = _text("The file's name")
    kind: str = _text("Such as Land title")
    status: str = _text("Such as Read, Replaced or Unreadable")
    sha256: str = _text("Its hash; empty without the annex")


class IssueFields(BaseModel):
    number: str = _text("Such as CAR-2")
    kind: str = _text("Clarification, Corrective action or Forward action")
    state: str = _text("Such as Open or Closed")
    requirements: str = _text("The ids of its requirements")
    text: str = _text("What was raised")
    thread: str = _text("All that was said, with names and dates")
    quotes: list[QuoteFields] = _list("Its quotes; empty without the annex")


class FactFields(BaseModel):
    label: str = _text("What it is")
    value: str = _text("Its value")


class ReportFields(BaseModel):
    title: str = _text("Starts with Draft until the review is sealed")
    kind: str = _text("The kind of review")
    team: str = _text("The team's name")
    project: str = _text("The project's name, with its farm")
    registry_id: str = _text("The project's id")
    proponent: str = _text("The proponent")
    location: str = _text("The project's location; empty in a public report")
    crediting_period: str = _text("The crediting period")
    period_claimed: str = _text("For an issuance: its monitoring period")
    credits_claimed: str = _text("For an issuance: the credits claimed")
    credits_approved: str = _text("For an issuance: the credits approved")
    submitted_on: str = _text("The date of submission")
    protocol: str = _text("The checklist's protocol")
    methodology: str = _text("The checklist's name and version")
    program_guide_version: str = _text("The version of the program guide")
    reviewer: str = _text("Who made the decisions")
    approver: str = _text("The approver")
    date: str = _text("The day of the seal, or of the draft")
    status: str = _text("Draft, Approved, Approved with conditions, Rejected or Superseded")
    outcome: str = _text("The status, with who gave it and when")
    conditions: str = _text("The approver's conditions, reason or note")
    summary: str = _text("The summary")
    annex: bool = Field(False, description="Whether the annex is wanted")
    public: bool = Field(False, description="Whether this is the public report")
    required_actions: list[str] = _list("One sentence for each")
    comments: list[str] = _list("People's comments on the review as a whole")
    replies: list[str] = _list("What the proponent wrote that belongs to no issue")
    details: list[FactFields] = _list("All the facts of Assay's own cover")
    documents: list[DocumentFields] = _list("Every file, whatever became of it")
    requirements: list[RequirementFields] = _list("The checklist")
    issues: list[IssueFields] = _list("The issue log")
    flags: list[FactFields] = _list("Checks of the whole submission that did not pass")
    provenance: list[FactFields] = _list("Ids and hashes; empty without the annex")


def fields_of(report: Report) -> dict[str, Any]:
    names, detail = FileNames(report), report.details.get
    fields = ReportFields(
        title=report.title,
        kind=report.kind,
        team=report.team,
        project=report.subject,
        registry_id=detail("Registry id", ""),
        proponent=detail("Proponent", ""),
        location=detail("Location", ""),
        crediting_period=detail("Crediting period", ""),
        period_claimed=detail("Period claimed", ""),
        credits_claimed=detail("Credits claimed", ""),
        credits_approved=detail("Credits approved", ""),
        submitted_on=detail("Date of submission", ""),
        protocol=detail("Protocol", ""),
        methodology=detail("Methodology", ""),
        program_guide_version=detail("Program guide version", ""),
        reviewer=detail("Reviewer", ""),
        approver=detail("Approver", ""),
        date=spelled(report.as_of),
        status="Superseded" if report.superseded else report.status,
        outcome=report.outcome,
        conditions=report.outcome_note,
        summary=report.summary,
        annex=report.annex,
        public=report.public,
        required_actions=report.required_actions,
        comments=[str(said_line(each)) for each in report.comments],
        replies=[str(said_line(r.reply)) for r in report.requests if r.reply and r.reply.text],
        details=_facts(report.details),
        documents=[
            DocumentFields(name=names.short(d.name), kind=d.kind, status=d.status, sha256=d.sha256)
            for d in report.documents
        ],
        requirements=[_requirement(entry, names) for entry in report.requirements],
        issues=[_issue(issue) for issue in report.issues],
        flags=[
            FactFields(label=check.name, value=check.message)
            for check in report.submission_checks
            if check.status != "Pass"
        ],
        provenance=_facts(report.provenance),
    )
    return _printable(fields.model_dump())


def example_fields(model: type[BaseModel] = ReportFields) -> dict[str, Any]:
    """With every text filled and one item in every list, so that each loop of a template runs."""
    example: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        if item := next(iter(get_args(field.annotation)), None):
            example[name] = [name if item is str else example_fields(item)]
        else:
            example[name] = name if field.annotation is str else True
    return example


def described_fields(
    model: type[BaseModel] = ReportFields, depth: int = 0
) -> Iterator[tuple[int, str, str, bool]]:
    """For each placeholder: how deep in lists it lies, its name, its meaning, whether a list."""
    for name, field in model.model_fields.items():
        item = next(iter(get_args(field.annotation)), None)
        yield depth, name, field.description or "", item is not None
        if item not in (None, str):
            yield from described_fields(item, depth + 1)


def _requirement(entry: Entry, names: FileNames) -> RequirementFields:
    return RequirementFields(
        id=entry.requirement_id,
        category=entry.category,
        text=entry.requirement,
        source=entry.source,
        accepted_evidence=entry.accepted_evidence,
        primary=names.within(entry.primary),
        supplementary=names.together(entry.supplementary),
        decision=entry.decision,
        decided_by=entry.decided_by,
        decided_on=spelled(entry.decided_at) if entry.decided_at else "",
        reason=entry.reason,
        finding=names.within(entry.finding),
        comments=_joined(comments_on(entry, names)),
        issues=", ".join(entry.issues),
        parts=[PartFields(text=part.text, verdict=part.verdict) for part in entry.parts],
        quotes=_quotes([*entry.quotes, *(quote for part in entry.parts for quote in part.quotes)]),
    )


def _issue(issue: LoggedIssue) -> IssueFields:
    return IssueFields(
        number=issue.label,
        kind=issue.kind,
        state=issue.state,
        requirements=", ".join(issue.requirement_ids),
        text=issue.text,
        thread=_joined(thread_of(issue)),
        quotes=_quotes(issue.quotes),
    )


def _quotes(quotes: list[Quote]) -> list[QuoteFields]:
    return [QuoteFields(text=quote.text, place=place_of(quote)) for quote in dict.fromkeys(quotes)]


def _facts(facts: dict[str, str]) -> list[FactFields]:
    return [FactFields(label=label, value=value) for label, value in facts.items()]


def _joined(cell: Cell) -> str:
    return "\n".join(map(str, cell))


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_printable(each) for each in value]
    return printable(value) if isinstance(value, str) else value
