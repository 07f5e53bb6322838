"""Turns the rules that a requirement's words imply into rules of its draft."""

from django.db import transaction

from accounts.models import User
from checklists.errors import ChecklistError
from checklists.models import Requirement, hold_draft
from checklists.services import editing
from checklists.spec.rules import DateRangeRule, NamedFigure, RangeRule
from reviews.pipeline.implied_rules import implied_by_words


@transaction.atomic
def adopt_implied_rules(*, requirement: Requirement, actor: User) -> None:
    """All of them, as a stored rule puts an end to the others. A limit can then fail a row."""
    hold_draft(requirement.version_id)
    requirement.refresh_from_db()
    implied = implied_by_words(requirement.spec(), requirement.version.spec())
    if not implied:
        raise ChecklistError(f"The words of {requirement} imply no further rule.")
    if any(isinstance(rule, NamedFigure) for rule in implied):
        raise ChecklistError("Its words do not say which way a figure points. Add a range rule.")
    rules = [
        rule.model_copy(update={"severity": "fail"})
        if isinstance(rule, RangeRule | DateRangeRule)
        else rule
        for rule in implied
    ]
    editing.add_rules(requirement=requirement, rules=rules, actor=actor)
