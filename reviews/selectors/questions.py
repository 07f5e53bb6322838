"""Drafts what to ask the proponent about a row."""

from reviews.models import Row


def question_on(row: Row) -> str:
    said = row.decision.comment if row.decision and not row.stale else ""
    fault, accepted = said or row.finding.message, row.requirement.accepted_evidence
    wanted = "" if accepted in fault else f"\nWhat we can accept: {accepted}"
    return fault + wanted
