"""Whether a number lies within its limits, or words are declared in its place."""

import math

from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.rules import DateRangeRule, NamedFigure, RangeRule
from reviews.pipeline.evidence import Stance
from reviews.pipeline.findings import Status
from reviews.pipeline.validation.case import Case, Stated
from reviews.pipeline.validation.date_ranges import allows
from reviews.pipeline.validation.outcome import CERTAIN, Outcome, broken
from reviews.pipeline.validation.verdicts import in_doubt, not_stated, verdict
from reviews.pipeline.validation.wording import listed, shown


def check_range(rule: RangeRule, case: Case) -> Outcome:
    field = case.checklist.field(rule.field)
    stated = [s for s in case.stated(rule.field) if not isinstance(s.value.value, str)]
    limits = _limits(rule, field)
    wanted = f"{limits} is required" if limits else "it should be stated"
    if isinstance(rule, NamedFigure) and not limits and (given := case.stated(rule.field)):
        named = "the requirement names a limit and has no rule, so a person must compare them"
        return in_doubt(f"The {field.title} is {given[0].shown(field)}; {named}.", given)
    if not stated:
        return _declaration(rule, case, field) or not_stated(field, broken(rule), case, wanted)
    wrong = [s for s in stated if not _inside(rule, float(s.value.value))]
    subject = f"The {field.title} is {(wrong or stated)[0].shown(field)}"
    if isinstance(rule, NamedFigure) and wrong:
        named = f"the requirement names {limits} and has no rule"
        return in_doubt(f"{subject}; {named}, so a person must compare them.", wrong or stated)
    unsettled = [s for s in stated if not _bound_settles(rule, field, s)]
    if unsettled and all(s in unsettled for s in wrong):
        bound = unsettled[0].shown(field)
        return in_doubt(f"The {field.title} is given only as {bound}; {wanted}.", unsettled)
    if wrong:
        others = listed(s.shown(field) for s in stated if s not in wrong)
        also = f", and is also given as {others}" if others else ""
        return verdict(rule, stated, wrong, f"{subject}{also}; {wanted}.")
    exact = limits == stated[0].shown(field) or not limits
    return verdict(
        rule, stated, wrong, f"{subject}{', as required' if exact else f', and {wanted}'}."
    )


def breaking_first(stated: list[Stated], case: Case) -> list[Stated]:
    """A value that is sure to break a limit decides the finding, and so is shown first."""

    def breaks(s: Stated) -> bool:
        field, value = s.value.field, s.value.value
        if isinstance(value, str):
            days = [r for r in case.rules if isinstance(r, DateRangeRule) and r.field == field]
            return not all(allows(rule, value) for rule in days)
        rules = [r for r in case.rules if isinstance(r, RangeRule) and r.field == field]
        return not all(_inside(rule, value) for rule in rules)

    return sorted(stated, key=lambda s: (not s.vouched, bool(s.doubt) or not breaks(s)))


def _inside(rule: RangeRule, value: float) -> bool:
    if rule.strict and value in (rule.minimum, rule.maximum):
        return False
    return (rule.minimum is None or value >= rule.minimum) and (
        rule.maximum is None or value <= rule.maximum
    )


def _ceiling(rule: RangeRule, field: FieldSpec) -> float | None:
    return None if field.type is FieldType.PERCENTAGE and rule.maximum == 100 else rule.maximum


def _bound_settles(rule: RangeRule, field: FieldSpec, stated: Stated) -> bool:
    """Whether every figure that 'at least 5%' allows falls on the same side of the rule."""
    (low, high), ceiling = stated.span, _ceiling(rule, field)
    if high == math.inf:
        return _inside(rule, low) if ceiling is None else low > ceiling
    if low == -math.inf:
        return _inside(rule, high) if not rule.minimum else high < rule.minimum
    spans_it = any(end is not None and low < end < high for end in (rule.minimum, ceiling))
    return _inside(rule, low) == _inside(rule, high) and not spans_it


def _limits(rule: RangeRule, field: FieldSpec) -> str:
    floor, ceiling = rule.minimum, _ceiling(rule, field)
    if floor is not None and ceiling is not None:
        low, high = shown(field, floor), shown(field, ceiling)
        return low if floor == ceiling else f"between {low} and {high}"
    if floor is not None:
        return f"{'more than' if rule.strict else 'at least'} {shown(field, floor)}"
    if rule.maximum is None:
        return ""
    return f"{'less than' if rule.strict else 'at most'} {shown(field, rule.maximum)}"


def _declaration(rule: RangeRule, case: Case, field: FieldSpec) -> Outcome | None:
    for found in sorted(case.evidence, key=lambda found: (not found.accepted, not found.primary)):
        cited = found.citation if found.stance is Stance.SUPPORTS else None
        if cited and (phrase := found.declares.get(rule.field)) in rule.unless_declared:
            message = (
                f"The {field.title} is declared as “{phrase}”, which is accepted in place of a "
                f"figure of {_limits(rule, field) or 'any size'}."
            )
            confidence = CERTAIN if found.accepted else found.confidence
            return Outcome(Status.PASS, message, confidence, [cited])
    return None
