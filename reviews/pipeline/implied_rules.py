"""Rules for a requirement that has none, read from its own words.

A limit in the text is never ignored. Where the text does not say which side of the limit is
right, any other figure goes to a person.
"""

import re

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ValidationType
from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import AgreementRule, DocumentRule, RangeRule, Rule, VersionRule
from reviews.pipeline.parsing.mentions import Conventions
from reviews.pipeline.parsing.numbers import find_numbers
from reviews.pipeline.parsing.quantities import find_mentions


class NamedFigure(RangeRule):
    """A figure that the text names without saying whether more, or less, would do."""


_MEASURES = (FieldType.NUMBER, FieldType.PERCENTAGE, FieldType.YEARS, FieldType.AREA)
_AT_LEAST = re.compile(
    r"(?:at least|minimum(?: of)?|not? (?:be )?(?:less|fewer) than|≥|>=) ?$", re.I
)
_AT_MOST = re.compile(
    r"(?:at most|maximum(?: of)?|not? (?:be )?(?:more|greater) than|not exceed(?:ing)?|up to|≤|<=) ?$",
    re.IGNORECASE,
)
# Less leakage and a larger buffer are always the safe side, whichever way a text's sign points.
_CEILINGS = {"leakage_percentage": ["de minimis", "negligible", "insignificant", "no leakage"]}
_FLOORS = {"buffer_pool_percentage"}
_DOCUMENTS = (
    (r"\b(?:deeds?|land titles?|lease agreements?)\b", DocumentKind.LAND_TITLE, "a land title, lease or attestation"),
    (r"\b(?:GIS|shapefiles?|KML)\b", DocumentKind.BOUNDARY, "a GIS file of the boundary"),
    (r"\b(?:farm|management)[- ]records\b", DocumentKind.RECORDS, "a set of farm records"),
    (r"\b(?:satellite|time-?stamped) imag", DocumentKind.MAP, "a dated map or satellite image"),
)  # fmt: skip


def rules_of(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[Rule]:
    """The requirement's rules, or else those that its text implies."""
    if requirement.rules:
        return requirement.rules
    rules: list[Rule] = [
        DocumentRule(any_of=[kind], description=description, severity="warning")
        for words, kind, description in _DOCUMENTS
        if re.search(words, requirement.accepted_evidence, re.IGNORECASE)
    ]
    fields = [checklist.field(name) for name in requirement.fields]
    for field in fields:
        if field.type in _MEASURES:
            rules += _limits(field, requirement.requirement_text, alone=len(fields) == 1)
        elif field.name == "methodology_version" and _names_its_version(checklist):
            rules.append(
                VersionRule(field=field.name, current=checklist.version, severity="warning")
            )
    if requirement.validation_type is ValidationType.CROSS_DOCUMENT:
        rules += [
            AgreementRule(field=field.name, required=field is fields[0])
            for field in fields
            if field.name != "tenure_type"
        ]
    return rules


def fields_of(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[FieldSpec]:
    """The requirement's fields, and any other that one of its rules needs."""
    ruled = (
        getattr(rule, key, "") for rule in requirement.rules for key in ("field", "other_field")
    )
    return [checklist.field(name) for name in dict.fromkeys([*requirement.fields, *ruled]) if name]


def _names_its_version(checklist: ChecklistSpec) -> bool:
    """Whether the checklist's version is the methodology's, and not merely its own."""
    return "." in checklist.version and checklist.version in checklist.methodology_id


def _limits(field: FieldSpec, text: str, *, alone: bool) -> list[Rule]:
    figures = [m for m in find_mentions(field, text, Conventions()) if not m.refusal]
    if not figures and alone and field.type is FieldType.NUMBER:
        figures = find_numbers(text, Conventions())
    if len(figures) == 1:
        between = re.search(r"(\d+(?:\.\d+)?) ?%? ?(?:and|to|-|–) ?$", text[: figures[0].start])
        if between:
            return [
                RangeRule(
                    field=field.name, minimum=float(between[1]), maximum=float(figures[0].value)
                )
            ]
    rules: list[Rule] = []
    for figure in figures:
        limit, before = float(figure.value), text[: figure.start]
        if field.name in _CEILINGS:
            words = _CEILINGS[field.name]
            rules.append(RangeRule(field=field.name, maximum=limit, unless_declared=words))
        elif _AT_MOST.search(before):
            rules.append(RangeRule(field=field.name, maximum=limit))
        elif _AT_LEAST.search(before) or (field.name in _FLOORS and len(figures) == 1):
            rules.append(RangeRule(field=field.name, minimum=limit))
        elif re.search(r"(?:[<>]|than|over|under|above|below|exceeds?) ?$", before, re.IGNORECASE):
            rules.append(NamedFigure(field=field.name))  # A bare sign is often the wrong way round.
        else:
            rules.append(NamedFigure(field=field.name, minimum=limit, maximum=limit))
    return rules
