"""Applying a rule of any kind."""

import re
from collections.abc import Iterator

from checklists.spec.fields import FieldRole
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import (
    AfterCreditingRule,
    AgreementRule,
    ColumnRule,
    DateDistanceRule,
    DateRangeRule,
    DocumentRule,
    FormulaRule,
    JoinRule,
    PatternRule,
    PeriodRule,
    RangeRule,
    Rule,
    VersionRule,
)
from reviews.pipeline.findings import Status
from reviews.pipeline.validation import tenure
from reviews.pipeline.validation.agreement import check_agreement, days_apart, version_parts
from reviews.pipeline.validation.case import Case
from reviews.pipeline.validation.columns import check_columns
from reviews.pipeline.validation.date_ranges import check_date_range
from reviews.pipeline.validation.documents import check_document
from reviews.pipeline.validation.formulas import check_formula
from reviews.pipeline.validation.joins import check_join
from reviews.pipeline.validation.monitoring_periods import check_period
from reviews.pipeline.validation.outcome import IN_DOUBT, Lack, Outcome, broken
from reviews.pipeline.validation.periods import check_after_crediting
from reviews.pipeline.validation.ranges import check_range
from reviews.pipeline.validation.verdicts import not_stated, verdict


def apply_rule(rule: Rule, case: Case) -> Iterator[Outcome]:  # noqa: C901 (a case for each kind)
    """Yields nothing where a rule only compares values, and has none to compare."""
    match rule:
        case RangeRule():
            yield check_range(rule, case)
        case PatternRule():
            yield _pattern(rule, case)
        case VersionRule():
            yield _version(rule, case)
        case DateRangeRule():
            yield check_date_range(rule, case)
        case DateDistanceRule():
            yield _date_distance(rule, case)
        case AfterCreditingRule():
            yield from check_after_crediting(rule, case)
        case DocumentRule():
            yield check_document(rule, case)
        case FormulaRule():
            yield check_formula(rule, case)
        case ColumnRule():
            yield from check_columns(rule, case)
        case JoinRule():
            yield from check_join(rule, case)
        case PeriodRule():
            yield from check_period(rule, case)
        case AgreementRule():
            yield from filter(None, _agreement(rule, case))


def _pattern(rule: PatternRule, case: Case) -> Outcome:
    field, stated = case.checklist.field(rule.field), case.stated(rule.field)
    form = f"the form of {rule.example}" if rule.example else f"the form {rule.pattern}"
    if not stated:
        return not_stated(field, broken(rule), case, f"one in {form} is wanted")
    wrong = [s for s in stated if not re.fullmatch(rule.pattern, _plain(s.value.value))]
    has = "does not have" if wrong else "has"
    message = f"The {field.title}, {(wrong or stated)[0].shown(field)}, {has} {form}."
    return verdict(rule, stated, wrong, message)


def _plain(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def _version(rule: VersionRule, case: Case) -> Outcome:
    field, stated = case.checklist.field(rule.field), case.stated(rule.field)
    if not stated:
        return not_stated(field, broken(rule), case, f"the current one, {rule.current}, is wanted")
    wrong = [
        s for s in stated if version_parts(_plain(s.value.value)) != version_parts(rule.current)
    ]
    ending = f"; the current one is {rule.current}" if wrong else ", which is the current one"
    return verdict(
        rule, stated, wrong, f"The {field.title} is {(wrong or stated)[0].shown(field)}{ending}."
    )


def _date_distance(rule: DateDistanceRule, case: Case) -> Outcome:
    field, other_field = case.checklist.field(rule.field), case.checklist.field(rule.other_field)
    stated, others = case.stated(rule.field), case.stated(rule.other_field)
    wanted = f"within {rule.maximum_days} days of the {other_field.title}"
    if not stated:
        return not_stated(field, broken(rule), case, f"one {wanted} is wanted")
    best = stated[0]
    subject = f"The {field.title} is {best.shown(field)}"
    if not others:
        message = f"{subject}; it should be {wanted}, which was not found."
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [best.citation], lacks=Lack.WORDS)
    days, other = days_apart(best, others[0]), others[0]
    cited, confidence = [best.citation, other.citation], min(best.confidence, other.confidence)
    message = (
        f"{subject}, {days} day{'s' if days > 1 else ''} from the {other_field.title} "
        f"({other.shown(other_field)}); at most {rule.maximum_days} days between them are allowed."
        if days
        else f"{subject}, which is also the {other_field.title}."
    )
    if days <= rule.maximum_days:
        return Outcome(Status.PASS, message, confidence, cited)
    if best.doubt or other.doubt:
        return Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, cited)
    return Outcome(broken(rule), message, confidence, cited)


def _agreement(rule: AgreementRule, case: Case) -> Iterator[Outcome | None]:
    is_holder = case.checklist.field(rule.field).role is FieldRole.LAND_HOLDER
    if is_holder and case.of_kind(DocumentKind.LAND_TITLE):
        yield from tenure.check_tenure(rule, case)
    elif rule.required and not case.stated(rule.field):
        yield not_stated(
            case.checklist.field(rule.field), broken(rule), case, "two documents should give it"
        )
    else:
        yield check_agreement(rule, case)
