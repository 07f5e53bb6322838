"""Faults that the format's types cannot see: parts that do not fit one another."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec, FieldType
from checklists.spec.formulas import FormulaError, Term, column_name, parse_formula
from checklists.spec.kinds import RULEBOOK
from checklists.spec.parts import fields_of
from checklists.spec.rules import (
    AfterCreditingRule,
    ColumnRule,
    DateDistanceRule,
    DateRangeRule,
    DocumentRule,
    FormulaRule,
    JoinRule,
    PatternRule,
    RangeRule,
    Rule,
)

NUMERIC_TYPES = {FieldType.NUMBER, FieldType.PERCENTAGE, FieldType.YEARS, FieldType.AREA}


@dataclass(frozen=True)
class Problem:
    path: tuple[str | int, ...]  # As pydantic gives it: ("requirements", 3, "fields").
    message: str

    def within(self, *path: str | int) -> "Problem":
        return Problem((*path, *self.path), self.message)

    def sentence(self, checklist: ChecklistSpec) -> str:
        match self.path:
            case ("requirements", int(index), *_):
                return f"{checklist.requirements[index].requirement_id}: {self.message}"
        return self.message


def checklist_problems(checklist: ChecklistSpec) -> Iterator[Problem]:
    if not checklist.requirements:
        yield Problem(("requirements",), "A checklist needs at least one requirement.")
    own: dict[str, FieldSpec] = {}
    for index, field in enumerate(checklist.field_definitions):
        if field.name in own:
            yield Problem(("field_definitions", index), f"“{field.name}” is defined twice.")
        own[field.name] = field
    for index, field in enumerate(checklist.field_definitions):
        for problem in field_problems(field, BUILT_IN_FIELDS | own):
            yield problem.within("field_definitions", index)
    codes: set[str] = set()
    for index, requirement in enumerate(checklist.requirements):
        code = requirement.requirement_id
        if code.casefold() in codes:
            yield Problem(("requirements", index, "requirement_id"), f"“{code}” is used twice.")
        codes.add(code.casefold())
        for problem in requirement_problems(requirement, BUILT_IN_FIELDS | own):
            yield problem.within("requirements", index)
    yield from _kind_problems(checklist)


def _kind_problems(checklist: ChecklistSpec) -> Iterator[Problem]:
    names = [kind.name for kind in checklist.document_kinds]
    for index, name in enumerate(names):
        if name in names[:index]:
            yield Problem(("document_kinds", index), f"“{name}” is defined twice.")
        elif name == RULEBOOK:
            message = f"Nothing is ever taken from a “{RULEBOOK}”. Give this kind another name."
            yield Problem(("document_kinds", index), message)
    known = checklist.kinds
    for index, requirement in enumerate(checklist.requirements):
        for place, rule in enumerate(requirement.rules):
            for kind in rule.any_of if isinstance(rule, DocumentRule) else ():
                if kind not in known:
                    yield Problem(
                        ("requirements", index, "rules", place, "any_of"),
                        f"No kind of document is named “{kind}”. Define it, or use one of: "
                        f"{', '.join(known)}.",
                    )


def field_problems(field: FieldSpec, known: Mapping[str, FieldSpec]) -> Iterator[Problem]:
    other = known.get(field.previous_of)
    if field.previous_of and (other is None or other.previous_of or other.name == field.name):
        message = f"“{field.name}” must be the previous value of a field of this period"
        yield Problem(("previous_of",), f"{message}, and “{field.previous_of}” is not one.")
    elif other and (other.type, other.unit) != (field.type, field.unit):
        message = f"“{field.name}” must have the type and unit of “{other.name}”."
        yield Problem(("previous_of",), message)


def requirement_problems(
    requirement: RequirementSpec, known: Mapping[str, FieldSpec]
) -> Iterator[Problem]:
    for name in requirement.fields:
        if name not in known:
            yield Problem(
                ("fields",),
                f"No field is named “{name}”. Define it, or use one of: {', '.join(known)}.",
            )
        elif (current := known[name].previous_of) and current not in requirement.fields:
            message = f"“{name}” is read as “{current}”, so that must be one of the fields."
            yield Problem(("fields",), message)
    for index, rule in enumerate(requirement.rules):
        for name in fields_of(rule):
            if name not in requirement.fields:
                yield Problem(
                    ("fields",), f"A rule checks “{name}”, so it must be one of the fields."
                )
        for problem in rule_problems(rule, known):
            yield problem.within("rules", index)


def rule_problems(rule: Rule, known: Mapping[str, FieldSpec]) -> Iterator[Problem]:
    types = {known[name].type for name in fields_of(rule) if name in known}
    if isinstance(rule, RangeRule):
        if types - NUMERIC_TYPES:
            yield Problem(("field",), f"A range needs a number, and “{rule.field}” is not one.")
        yield from _limit_problems(rule)
    elif isinstance(rule, PatternRule):
        yield from _pattern_problems(rule)
    elif isinstance(rule, DateRangeRule):
        yield from _day_problems(rule, types)
    elif isinstance(rule, DateDistanceRule):
        if types - {FieldType.DATE}:
            yield Problem(("field",), "Both fields must be dates.")
        if rule.field == rule.other_field:
            yield Problem(("other_field",), "A date is always close to itself. Choose another.")
    elif isinstance(rule, AfterCreditingRule) and types - {FieldType.YEARS}:
        yield Problem(("field",), "The field must be a number of years.")
    elif isinstance(rule, FormulaRule | ColumnRule):
        try:
            _check_formula(rule, known)
        except FormulaError as error:
            yield Problem(("formula",), str(error))
    elif isinstance(rule, JoinRule) and not column_name(rule.key):
        yield Problem(("key",), "Name the column on which the tables are joined.")


def _check_formula(rule: FormulaRule | ColumnRule, known: Mapping[str, FieldSpec]) -> None:
    comparisons = parse_formula(rule.formula)
    terms = [term for comparison in comparisons for term in comparison.terms]
    for term in terms:
        if problem := _term_problem(term, rule, known):
            raise FormulaError(problem, rule.formula, term.at)
    if isinstance(rule, ColumnRule):
        for comparison in comparisons:
            if not any(term.columns and not term.previous for term in comparison.terms):
                problem = "a column rule needs a column of this period, in square brackets"
                raise FormulaError(problem, rule.formula, comparison.terms[0].at)


def _term_problem(
    term: Term, rule: FormulaRule | ColumnRule, known: Mapping[str, FieldSpec]
) -> str:
    if term.columns:
        return "columns belong in a column rule" if isinstance(rule, FormulaRule) else ""
    if term.field not in known:
        near = get_close_matches(term.field, known, n=1)
        return f"no field is named “{term.field}”" + (f"; the nearest is {near[0]}" if near else "")
    if known[term.field].type not in {*NUMERIC_TYPES, FieldType.DATE}:
        return f"“{term.field}” is neither a number nor a date"
    return ""


def _limit_problems(rule: RangeRule) -> Iterator[Problem]:
    if rule.minimum is None and rule.maximum is None:
        yield Problem(("minimum",), "Give a minimum, a maximum or both.")
    elif rule.minimum is not None and rule.maximum is not None and rule.minimum > rule.maximum:
        yield Problem(("minimum",), "The minimum is above the maximum, so nothing could pass.")
    elif rule.strict and rule.minimum == rule.maximum:
        yield Problem(("strict",), "No value lies strictly between equal limits.")


def _day_problems(rule: DateRangeRule, types: set[FieldType]) -> Iterator[Problem]:
    if types - {FieldType.DATE}:
        yield Problem(("field",), "The field must be a date.")
    if not rule.earliest and not rule.latest:
        yield Problem(("earliest",), "Give an earliest day, a latest or both.")
    elif rule.earliest and rule.latest and rule.earliest > rule.latest:
        yield Problem(("earliest",), "It is after the latest day, so nothing could pass.")


def _pattern_problems(rule: PatternRule) -> Iterator[Problem]:
    try:
        pattern = re.compile(rule.pattern)
    except (re.error, OverflowError, RecursionError) as error:
        yield Problem(("pattern",), f"This is not a regular expression: {error}.")
        return
    if rule.example and not pattern.fullmatch(rule.example):
        yield Problem(("example",), "The example does not match the pattern.")
