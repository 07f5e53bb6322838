"""Trying a draft checklist on a submission. The review itself is left as it is."""

from dataclasses import dataclass
from typing import Literal

from django.db import transaction

from accounts.models import User
from checklists.models import ChecklistVersion
from checklists.services.versions import snapshot_for_trial
from reviews.models import Finding, Review, Run
from reviews.services.runs import start_trial


@dataclass(frozen=True)
class Outcome:
    """One requirement, as the review has it and as the draft would have it."""

    code: str
    text: str
    before: Finding | None
    after: Finding | None

    @property
    def change(self) -> Literal["new", "removed", "changed", ""]:
        if self.before is None or self.after is None:
            return "new" if self.after else "removed"
        same = (self.before.status, self.before.message) == (self.after.status, self.after.message)
        return "" if same else "changed"


@transaction.atomic
def try_draft(*, draft: ChecklistVersion, review: Review, actor: User) -> Run:
    return start_trial(review=review, version=snapshot_for_trial(draft=draft), actor=actor)


def outcomes(trial: Run) -> list[Outcome]:
    """In the draft's order, then the requirements that it lacks."""
    rows = {row.code: row for row in trial.review.rows.select_related("finding", "requirement")}
    found = {finding.code: finding for finding in trial.findings.all()}
    tried = []
    for requirement in trial.checklist.requirements:
        code = requirement.requirement_id
        row = rows.pop(code, None)
        before = row.finding if row else None
        tried.append(Outcome(code, requirement.requirement_text, before, found.get(code)))
    return tried + [
        Outcome(row.code, row.requirement.text, row.finding, None) for row in rows.values()
    ]
