"""Whether a date lies within its limits."""

from datetime import date

from checklists.spec.rules import DateRangeRule
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.outcome import Outcome, broken
from reviews.pipeline.validation.verdicts import not_stated, verdict


def check_date_range(rule: DateRangeRule, case: Case) -> Outcome:
    field, stated = case.checklist.field(rule.field), case.stated(rule.field)
    wanted = f"a day {rule.limits} is required"
    if not stated:
        return not_stated(field, broken(rule), case, wanted)
    wrong = [s for s in stated if not allows(rule, str(s.value.value))]
    subject = f"The {field.title} is {(wrong or stated)[0].shown(field)}"
    return verdict(rule, stated, wrong, f"{subject}{';' if wrong else ', and'} {wanted}.")


def allows(rule: DateRangeRule, day: str) -> bool:
    return (rule.earliest or date.min) <= date.fromisoformat(day) <= (rule.latest or date.max)
