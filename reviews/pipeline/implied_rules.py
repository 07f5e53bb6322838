"""Rules for a requirement that has none, read from its own words.

A limit in the text is never ignored: where it is not plain which way a figure points, any other
figure goes to a person. The admin's pages show these rules on the draft.
"""

import re

from checklists.languages import fold, words_of
from checklists.spec import parts
from checklists.spec.checklist import ChecklistSpec, Pack, RequirementSpec, ValidationType
from checklists.spec.fields import FieldRole, FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind
from checklists.spec.requirement_parts import language_of_requirement
from checklists.spec.rules import (
    AgreementRule,
    DateRangeRule,
    DocumentRule,
    NamedFigure,
    RangeRule,
    Rule,
    VersionRule,
)
from reviews.pipeline.values.bounds import bound_at, is_demanded
from reviews.pipeline.values.date_limits import days_allowed, times_in
from reviews.pipeline.values.mentions import Mention
from reviews.pipeline.values.numbers import find_numbers
from reviews.pipeline.values.quantities import MEASURES, conventions_of, find_mentions
from reviews.pipeline.values.units import units_in

# The papers that carbon registries' checklists ask for by these names.
_DOCUMENTS = (
    (r"\b(?:deeds?|land titles?)\b", DocumentKind.LAND_TITLE, "a land title, lease or attestation"),
    (r"\b(?:GIS|shapefiles?|KML)\b", DocumentKind.BOUNDARY, "a GIS file of the boundary"),
    (r"\b(?:farm|management)[- ]records\b", DocumentKind.RECORDS, "a set of farm records"),
    (r"\b(?:satellite|time-?stamped) imag", DocumentKind.MAP, "a dated map or satellite image"),
)
_NO_FALL = ["de minimis", "negligible"]
# A tolerance that a requirement may name.
_SHARE = FieldSpec(name="share", type=FieldType.PERCENTAGE)
_DAYS = FieldSpec(name="days", type=FieldType.NUMBER, unit="days")
_ROUNDING = 0.5  # Per cent.


def rules_of(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[Rule]:
    """The requirement's rules, or else those that its text implies."""
    if requirement.rules:
        # Asking for a document, or for agreement, puts no limit in place of the text's.
        tests = [r for r in requirement.rules if not isinstance(r, AgreementRule | DocumentRule)]
        ruled = {name for rule in tests for name in parts.fields_of(rule)}
        guessed = requirement.fields if requirement.fields_inferred or not tests else []
        fields = [checklist.field(name) for name in guessed if name not in ruled]
        limits = (_limit_on(field, requirement, checklist) for field in fields)
        has_a_field = any(parts.fields_of(rule) for rule in requirement.rules)
        agreements = [] if has_a_field else _agreements(requirement, fields)
        return [*requirement.rules, *filter(None, limits), *agreements]
    rules: list[Rule] = [
        DocumentRule(any_of=[kind], description=description, severity="warning")
        for words, kind, description in _DOCUMENTS
        if Pack.CARBON in checklist.packs and re.search(words, requirement.accepted_evidence, re.I)
    ]
    fields = [checklist.field(name) for name in requirement.fields]
    for field in fields:
        if field.type in (*MEASURES, FieldType.DATE):
            rules += filter(None, [_limit_on(field, requirement, checklist)])
        elif field.role is FieldRole.STANDARD_VERSION and _names_its_version(checklist):
            rules.append(
                VersionRule(field=field.name, current=checklist.version, severity="warning")
            )
    rules += _agreements(requirement, fields)
    if len(fields) == 1 and not rules and _has_another_limit(requirement, fields[0]):
        rules.append(NamedFigure(field=fields[0].name, severity="warning"))
    return rules


def _agreements(requirement: RequirementSpec, fields: list[FieldSpec]) -> list[AgreementRule]:
    if requirement.validation_type is not ValidationType.CROSS_DOCUMENT:
        return []
    return [
        _agreement(requirement, field, is_first=field is fields[0])
        for field in fields
        if field.role is not FieldRole.TENURE
    ]


def _agreement(requirement: RequirementSpec, field: FieldSpec, *, is_first: bool) -> AgreementRule:
    """The usual tolerances suit land and a project's dates, and not a price or a day of signing."""
    rule = AgreementRule(field=field.name, required=is_first)
    if field.role is not FieldRole.NONE or field.type is FieldType.AREA:
        return rule
    text = requirement.requirement_text
    language = language_of_requirement(text)
    percent = max((float(m.value) for m in _figures(text, _SHARE, language)), default=_ROUNDING)
    days = max((int(float(m.value)) for m in _figures(text, _DAYS, language)), default=0)
    return AgreementRule(
        field=field.name,
        required=is_first,
        tolerance_percent=max(0, min(percent, rule.tolerance_percent)),
        tolerance_days=max(0, min(days, rule.tolerance_days)),
    )


def _has_another_limit(requirement: RequirementSpec, field: FieldSpec) -> bool:
    """One in another unit than the field's, such as "10% of the budget", that nothing reads."""
    by_value = requirement.validation_type is ValidationType.STRUCTURED_FIELD
    if not by_value or requirement.criteria.parts or field.type not in MEASURES:
        return False
    text = requirement.requirement_text
    language = language_of_requirement(text)
    return any(
        bound_at(text, m.start, m.end, language).side
        and is_demanded(text, m.start, m.end, language)
        for m in find_numbers(text, conventions_of(text, language))
    )


def implied_by_words(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[Rule]:
    """The rules that act on a requirement though no admin has stored them."""
    return rules_of(requirement, checklist)[len(requirement.rules) :]


def fields_of(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[FieldSpec]:
    """The requirement's fields, and any other that one of its rules needs."""
    ruled = [name for rule in requirement.rules for name in parts.fields_of(rule)]
    return [checklist.field(name) for name in dict.fromkeys([*requirement.fields, *ruled])]


def _limit_on(
    field: FieldSpec, requirement: RequirementSpec, checklist: ChecklistSpec
) -> Rule | None:
    """Of two date fields, it is not plain which one a deadline is for."""
    rule = limit_in(requirement.requirement_text, field)
    dates = sum(checklist.field(name).type is FieldType.DATE for name in requirement.fields)
    if isinstance(rule, DateRangeRule) and dates > 1:
        return NamedFigure(field=field.name, severity="warning")
    return rule


def limit_in(text: str, field: FieldSpec) -> RangeRule | DateRangeRule | None:
    """The limit that a requirement's own words set on a field.

    It is a guess, so it may send a value to a person but may not fail it.
    """
    language = language_of_requirement(text)
    if field.type is FieldType.DATE:
        return _date_limit(text, field, language)
    figures = _figures(text, field, language)
    if not figures:
        return None
    rule = RangeRule(field=field.name, severity="warning")
    if field.role is FieldRole.YIELD_FALL:  # Less is always better, however it is worded.
        return rule.model_copy(update={"maximum": figures[0].value, "unless_declared": _NO_FALL})
    is_plain = all(not m.doubt and is_demanded(text, m.start, m.end, language) for m in figures)
    if is_plain and (limits := _limits(text, figures, language)):
        return rule.model_copy(update=limits)
    first = figures[0]
    is_bound = first.other_end is not None or bound_at(text, first.start, first.end, language).side
    named = None if is_bound or first.doubt or len(figures) > 1 else float(first.value)
    return NamedFigure(field=field.name, minimum=named, maximum=named, severity="warning")


def _date_limit(text: str, field: FieldSpec, language: str) -> DateRangeRule | NamedFigure | None:
    times = times_in(text, conventions_of(text, language))
    if not times:
        return None
    # A length of time may move the limit, as in "30 working days before 1 May 2025".
    is_moved = any(not length.computed for length in _figures(text, _DAYS, language))
    if is_moved or not (days := days_allowed(text, times, language)):
        return NamedFigure(field=field.name, severity="warning")
    return DateRangeRule(
        field=field.name, earliest=days.earliest, latest=days.latest, severity="warning"
    )


def _figures(text: str, field: FieldSpec, language: str) -> list[Mention]:
    """Those that may be a limit on the field."""
    found = find_mentions(field, text, conventions_of(text, language))
    found = [m for m in found if not m.refusal and field.type in MEASURES]
    if field.type is not FieldType.PERCENTAGE:  # Two dates say when, and not for how long.
        found = [m for m in found if not m.computed] or found
    # "One" in "each one" sets no limit on a count.
    return [
        m for m in found if m.other_end is not None or bound_at(text, m.start, m.end, language).side
    ] or found


def _limits(text: str, figures: list[Mention], language: str) -> dict[str, object]:
    """Empty unless the figures make one range, of one thing."""
    first, last = figures[0], figures[-1]

    def follows(key: str) -> bool:
        return bool(re.search(rf"\b{words_of(language, key)} $", fold(text[: first.start])))

    bounds = [bound_at(text, m.start, m.end, language) for m in figures]
    if any(m.other_end is not None for m in figures):
        if len(figures) > 1:
            return {}
        side = bounds[0].side  # "At least 10-20%" sets no ceiling.
        return {
            "minimum": None if side == "at most" else first.other_end,
            "maximum": None if side == "at least" else first.value,
        }
    if len(figures) == 2 and follows("between"):
        return {"minimum": first.value, "maximum": last.value}
    if not bounds[0].side:
        return {"minimum": first.value, "maximum": first.value} if follows("exactly") else {}
    sides = {bound.side: float(m.value) for bound, m in zip(bounds, figures, strict=True)}
    # A field without a unit takes any figure, as both in "at least 5 samples within 30 days".
    have_units = {bool(units_in(text[m.start : m.end], language)) for m in figures}
    floor, ceiling = sides.get("at least"), sides.get("at most")
    is_empty = floor is not None and ceiling is not None and floor > ceiling
    if len(sides) < len(figures) or len(have_units) > 1 or is_empty:
        return {}
    return {"minimum": floor, "maximum": ceiling, "strict": any(each.strict for each in bounds)}


def _names_its_version(checklist: ChecklistSpec) -> bool:
    """Whether the checklist's version is the methodology's, and not merely its own."""
    return "." in checklist.version and checklist.version in checklist.methodology_id
