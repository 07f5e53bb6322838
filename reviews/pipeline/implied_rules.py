"""Rules for a requirement that has none, read from its own words.

A limit in the text is never ignored: where it is not plain which way a figure points, any other
figure goes to a person. The admin's pages show these rules on the draft.
"""

import re

from checklists.languages import fold, words_of
from checklists.spec import parts
from checklists.spec.checklist import ChecklistSpec, Pack, RequirementSpec, ValidationType
from checklists.spec.fields import FieldRole, FieldSpec
from checklists.spec.kinds import DocumentKind
from checklists.spec.requirement_parts import language_of_requirement
from checklists.spec.rules import (
    AgreementRule,
    DocumentRule,
    NamedFigure,
    RangeRule,
    Rule,
    VersionRule,
)
from reviews.pipeline.values.bounds import bound_at
from reviews.pipeline.values.quantities import MEASURES, conventions_of, find_mentions

# The papers that carbon registries' checklists ask for by these names.
_DOCUMENTS = (
    (r"\b(?:deeds?|land titles?)\b", DocumentKind.LAND_TITLE, "a land title, lease or attestation"),
    (r"\b(?:GIS|shapefiles?|KML)\b", DocumentKind.BOUNDARY, "a GIS file of the boundary"),
    (r"\b(?:farm|management)[- ]records\b", DocumentKind.RECORDS, "a set of farm records"),
    (r"\b(?:satellite|time-?stamped) imag", DocumentKind.MAP, "a dated map or satellite image"),
)
_NO_FALL = ["de minimis", "negligible"]


def rules_of(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[Rule]:
    """The requirement's rules, or else those that its text implies."""
    if requirement.rules:
        # Asking for a document, or for agreement, puts no limit in place of the text's.
        tests = [r for r in requirement.rules if not isinstance(r, AgreementRule | DocumentRule)]
        ruled = {name for rule in tests for name in parts.fields_of(rule)}
        guessed = requirement.fields if requirement.fields_inferred or not tests else []
        fields = [checklist.field(name) for name in guessed if name not in ruled]
        limits = (limit_in(requirement.requirement_text, field) for field in fields)
        return [*requirement.rules, *filter(None, limits)]
    rules: list[Rule] = [
        DocumentRule(any_of=[kind], description=description, severity="warning")
        for words, kind, description in _DOCUMENTS
        if Pack.CARBON in checklist.packs and re.search(words, requirement.accepted_evidence, re.I)
    ]
    fields = [checklist.field(name) for name in requirement.fields]
    for field in fields:
        if field.type in MEASURES:
            rules += filter(None, [limit_in(requirement.requirement_text, field)])
        elif field.role is FieldRole.STANDARD_VERSION and _names_its_version(checklist):
            rules.append(
                VersionRule(field=field.name, current=checklist.version, severity="warning")
            )
    if requirement.validation_type is ValidationType.CROSS_DOCUMENT:
        rules += [
            AgreementRule(field=field.name, required=field is fields[0])
            for field in fields
            if field.role is not FieldRole.TENURE
        ]
    return rules


def implied_by_words(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[Rule]:
    """The rules that act on a requirement though no admin has stored them."""
    return rules_of(requirement, checklist)[len(requirement.rules) :]


def fields_of(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[FieldSpec]:
    """The requirement's fields, and any other that one of its rules needs."""
    ruled = [name for rule in requirement.rules for name in parts.fields_of(rule)]
    return [checklist.field(name) for name in dict.fromkeys([*requirement.fields, *ruled])]


def limit_in(text: str, field: FieldSpec) -> RangeRule | None:
    """The limit that a requirement's own words set on a field.

    It is a guess, so it may send a value to a person but may not fail it.
    """
    language = language_of_requirement(text)
    mentions = find_mentions(field, text, conventions_of(text, language))
    bounded = [
        (float(m.value), m.other_end, bound_at(text, m.start, m.end, language), text[: m.start])
        for m in mentions
        if not m.refusal and field.type in MEASURES
    ]
    # "One" in "each one" sets no limit on a count.
    bounded = [each for each in bounded if each[2].side or each[1] is not None] or bounded
    if not bounded:
        return None
    figure, lower_end, bound, before = bounded[0]
    rule = RangeRule(field=field.name, severity="warning")
    floors = [each[0] for each in bounded if each[2].side == "at least"]
    ceilings = [each[0] for each in bounded if each[2].side == "at most"]
    limits: dict[str, object]
    if field.role is FieldRole.YIELD_FALL:  # Less is always better, however it is worded.
        limits = {"maximum": figure, "unless_declared": _NO_FALL}
    elif lower_end is not None:
        limits = {"minimum": lower_end, "maximum": figure}
    elif len(bounded) == 2 and re.search(rf"\b{words_of(language, 'between')} $", fold(before)):
        limits = {"minimum": figure, "maximum": bounded[1][0]}
    elif bound.side and len(floors) <= 1 and len(ceilings) <= 1:
        limits = {"minimum": min(floors, default=None), "maximum": max(ceilings, default=None)}
        limits["strict"] = any(each[2].strict for each in bounded)
    elif re.search(rf"\b{words_of(language, 'exactly')} $", fold(before)):
        limits = {"minimum": figure, "maximum": figure}
    else:
        named = figure if len(bounded) == 1 else None
        return NamedFigure(field=field.name, minimum=named, maximum=named, severity="warning")
    return rule.model_copy(update=limits)


def _names_its_version(checklist: ChecklistSpec) -> bool:
    """Whether the checklist's version is the methodology's, and not merely its own."""
    return "." in checklist.version and checklist.version in checklist.methodology_id
