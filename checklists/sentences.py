"""Rules and fields as people say them, for admins and reviewers alike."""

from django.utils.text import get_text_list

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.formulas import in_words, terms_of
from checklists.spec.rules import (
    AfterCreditingRule,
    AgreementRule,
    ColumnRule,
    DateDistanceRule,
    DateRangeRule,
    DocumentRule,
    FormulaRule,
    JoinRule,
    NamedFigure,
    PatternRule,
    PeriodRule,
    RangeRule,
    Rule,
    VersionRule,
)


def rule_sentence(rule: Rule, checklist: ChecklistSpec | None = None) -> str:
    """Worded as a demand, so that beside a finding it is not taken for a fact.

    The checklist gives the units of its own fields.
    """
    unit = _unit(rule.field, checklist) if isinstance(rule, RangeRule) else ""
    if isinstance(rule, NamedFigure):
        return _named_figure(rule, unit)
    return _demand(rule, unit) + (", or there is a warning." if rule.severity == "warning" else ".")


def field_title(name: str) -> str:
    return BUILT_IN_FIELDS[name].title if name in BUILT_IN_FIELDS else name.replace("_", " ")


def amount(value: float, unit: str) -> str:
    digits = f"{value:,.4f}".rstrip("0").rstrip(".")
    return f"{digits}{unit}" if unit in ("", "%") else f"{digits} {unit}"


def _unit(name: str, checklist: ChecklistSpec | None) -> str:
    own = {field.name: field for field in checklist.field_definitions} if checklist else {}
    field = (BUILT_IN_FIELDS | own).get(name)
    return field.unit if field else ""


def _named_figure(rule: NamedFigure, unit: str) -> str:
    name = field_title(rule.field)
    if rule.minimum is None:
        return f"The requirement's limit is not plain, so a person compares the {name} with it."
    return (
        f"The requirement names {amount(rule.minimum, unit)} without saying whether more or less "
        f"would do, so a person compares any other {name}."
    )


def _demand(rule: Rule, unit: str) -> str:
    if isinstance(rule, DocumentRule):
        return _document(rule)
    if isinstance(rule, FormulaRule | ColumnRule):
        return _formula(rule)
    if isinstance(rule, JoinRule):
        return _join(rule)
    if isinstance(rule, PeriodRule):
        return "The period must have its own report, and follow the last with no gap or overlap"
    name = field_title(rule.field)
    match rule:
        case RangeRule():
            return f"The {name} must be {_limits(rule, unit)}"
        case PatternRule():
            return f"The {name} must have the form {rule.example or rule.pattern}"
        case VersionRule():
            return f"The {name} must be {rule.current}"
        case AgreementRule():
            who = "Documents" if rule.required else "Any documents that give it"
            return f"{who} must agree on the {name}"
        case DateRangeRule():
            return f"The {name} must be {rule.limits}"
        case DateDistanceRule():
            other = field_title(rule.other_field)
            return f"The {name} must be within {rule.maximum_days} days of the {other}"
        case AfterCreditingRule():
            return f"The {name} must follow the crediting period"


def _limits(rule: RangeRule, unit: str) -> str:
    limits = {"at least": rule.minimum, "at most": rule.maximum}
    if rule.strict:
        limits = {"more than": rule.minimum, "less than": rule.maximum}
    elif rule.minimum == rule.maximum:
        limits = {"exactly": rule.minimum}
    said = [f"{how} {amount(limit, unit)}" for how, limit in limits.items() if limit is not None]
    declared = get_text_list([f"“{words}”" for words in rule.unless_declared])
    return " and ".join(said) + (declared and f", unless declared {declared}")


def _document(rule: DocumentRule) -> str:
    wanted = rule.description or f"a {' or '.join(kind.label for kind in rule.any_of)} document"
    terms = (
        rule.dated and "names a year",
        rule.years_covered and f"covers {rule.years_covered} years",
        rule.years_before_start and f"goes back {rule.years_before_start} years before the start",
    )
    said = " and ".join(term for term in terms if term)
    return f"The submission must hold {wanted}" + (said and f", which {said}")


def _formula(rule: FormulaRule | ColumnRule) -> str:
    said = in_words(rule.formula, field_title) + _margin(rule)
    if isinstance(rule, ColumnRule):
        every_row = any(term.is_cell for term in terms_of(rule.formula))
        where = "every row of a table" if every_row else "every table that has these columns"
        said = f"in {where}{_in_periods(rule)}, {said}"
    if rule.meaning:
        said = f"{rule.meaning.rstrip('.')}: {said}"
    return said[:1].upper() + said[1:]


def _join(rule: JoinRule) -> str:
    compared = get_text_list([field_title(name) for name in rule.compare], "and")
    return (
        f"Tables must list the same rows, by {field_title(rule.key)}, each once"
        + (compared and f", and agree on the {compared}{_margin(rule)}")
        + _in_periods(rule)
    )


def _in_periods(rule: ColumnRule | JoinRule) -> str:
    return ", in this period and the one before" if rule.periods == "both_periods" else ""


def _margin(rule: FormulaRule | ColumnRule | JoinRule) -> str:
    margins = {"": rule.tolerance, "%": rule.tolerance_percent}
    said = " or ".join(amount(size, unit) for unit, size in margins.items() if size)
    return said and f", to within {said}"
