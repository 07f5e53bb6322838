"""Every check of one requirement: its rules, its fields and its answer."""

from collections.abc import Iterator, Sequence

from checklists.spec import parts
from checklists.spec.checklist import ValidationType
from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from checklists.spec.rules import (
    AfterCreditingRule,
    AgreementRule,
    ColumnRule,
    DocumentRule,
    FormulaRule,
    Rule,
)
from reviews.pipeline.findings import Status
from reviews.pipeline.validation import answers
from reviews.pipeline.validation.agreement import check_agreement
from reviews.pipeline.validation.case import Case, Stated
from reviews.pipeline.validation.formulas import check_baselines
from reviews.pipeline.validation.outcome import IN_DOUBT, Outcome
from reviews.pipeline.validation.rules import apply_rule
from reviews.pipeline.validation.verdicts import not_stated

_ANSWERED_BY_VALUES = (ValidationType.STRUCTURED_FIELD, ValidationType.CROSS_DOCUMENT)


def check_words(case: Case) -> list[Outcome]:
    """What the evidence shows. Never empty: no checks run is never a pass."""
    rules = [rule for rule in case.rules if not isinstance(rule, DocumentRule)]
    checked = [outcome for rule in rules for outcome in apply_rule(rule, case)]
    checked += [outcome for field in case.fields for outcome in _check_field(field, rules, case)]
    checked += check_baselines(case)
    if case.requirement.validation_type not in _ANSWERED_BY_VALUES:
        objections = list(answers.objections(case, values_read=False))
        # That nothing answers the requirement goes without saying beside the reason why.
        return objections + checked if objections else [*checked, answers.presence(case)]
    cited = [citation for outcome in checked for citation in outcome.citations]
    values_read = any(found.primary and found.citation in cited for found in case.evidence)
    if not checked:
        message = "No value was read that a rule could check, so a person must look."
        checked = [Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT)]
    objections = list(answers.objections(case, values_read=values_read))
    if case.requirement.criteria.parts and not objections:
        checked.append(answers.presence(case))
    return objections + checked


def check_files(case: Case) -> list[Outcome]:
    """Whether the submission holds the kinds of document that the rules ask for."""
    rules = [rule for rule in case.rules if isinstance(rule, DocumentRule)]
    return [outcome for rule in rules for outcome in apply_rule(rule, case)]


def _check_field(field: FieldSpec, rules: Sequence[Rule], case: Case) -> Iterator[Outcome]:
    """What holds for any field, with or without a rule: it is stated, once, and beyond doubt."""
    stated = case.stated(field.name)
    own_rules = [
        rule
        for rule in rules
        if field.name in parts.fields_of(rule)
        and not isinstance(rule, AfterCreditingRule | ColumnRule)
    ]
    # An agreement only compares values. Any other rule reports a missing one itself.
    compares = [isinstance(rule, AgreementRule) for rule in own_rules]
    if case.requirement.validation_type is ValidationType.STRUCTURED_FIELD and all(compares):
        if stated:
            message = (
                f"The {field.title} is stated as {stated[0].shown(field)} ({stated[0].place})."
            )
            yield Outcome(Status.PASS, message, stated[0].confidence, [stated[0].citation])
        elif case.approved_value(field) is None:
            yield not_stated(field, Status.FAIL, case)
    elif not stated and _is_asked_for(field, own_rules, case):
        yield not_stated(field, Status.NEEDS_REVIEW, case)
    if stated and (doubt := _doubt(stated[0])):
        message = f"The {field.title} seems to be {stated[0].shown(field)}, but {doubt}."
        yield Outcome(Status.NEEDS_REVIEW, message, IN_DOUBT, [stated[0].citation])
    # A project can have several owners, and hold its fields on different terms.
    is_worded = field.type in (FieldType.NAME, FieldType.TEXT) and not field.options
    if not any(compares) and not is_worded and field.role is not FieldRole.TENURE:
        one_value = AgreementRule(field=field.name, required=False, severity="warning")
        in_formula = any(isinstance(rule, FormulaRule) for rule in own_rules)
        if in_formula:
            # A formula takes the first figure, so it vouches for no other.
            one_value = one_value.model_copy(update={"tolerance_percent": 0})
        agreement = check_agreement(one_value, case, loosely=not in_formula)
        if agreement and agreement.status is not Status.PASS:
            yield agreement


def _is_asked_for(field: FieldSpec, own_rules: Sequence[Rule], case: Case) -> bool:
    """An admin named it for comparison, and the rules that this implies would not miss it."""
    requirement = case.requirement
    if requirement.rules or requirement.fields_inferred or field.role is not FieldRole.NONE:
        return False
    misses = [not isinstance(rule, AgreementRule) or rule.required for rule in own_rules]
    return bool(misses) and not any(misses)


def _doubt(stated: Stated) -> str:
    """A reservation keeps a figure from passing, and does not excuse one that breaks a rule."""
    return stated.doubt or ("" if stated.vouched else stated.value.reservation)
