"""Drafts what to ask the proponent about a row."""

from reviews.models import Row
from reviews.pipeline.findings import PartFinding, PartVerdict, Status
from reviews.pipeline.implied_rules import rules_of

_QUOTED = {
    PartVerdict.CONTRADICTED: "These words go against it",
    PartVerdict.PUT_OFF: "These words leave it open",
}


def question_on(row: Row) -> str:
    said = row.decision.comment if row.decision and not row.stale else ""
    finding, accepted = row.finding.record, row.requirement.accepted_evidence
    lacking = [part for part in finding.parts if part.verdict is not PartVerdict.SHOWN]
    if lacking and finding.status is not Status.NOT_CHECKED:
        opening = said or (finding.message if _has_other_checks(row) else "")
        fault = "\n".join([opening, "Please show the following:", *map(_asked, lacking)]).lstrip()
        if len(lacking) < len(finding.parts):
            return fault  # What can be accepted speaks of the whole, and would ask for it again.
    else:
        fault = said or finding.message
    return fault if accepted in fault else f"{fault}\nWhat we can accept: {accepted}"


def _has_other_checks(row: Row) -> bool:
    """Their faults stand only in the finding's message."""
    requirement = row.requirement.spec()
    return bool(requirement.fields or rules_of(requirement, row.finding.run.checklist))


def _asked(part: PartFinding) -> str:
    if part.verdict not in _QUOTED or not part.citations:
        return f"- {part.text}"
    return f"- {part.text} ({_QUOTED[part.verdict]}: “{part.citations[0].quote}”)"
