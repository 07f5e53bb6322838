"""Rules for a requirement that has none, read from its own words.

A limit in the text is never ignored: where no range can be inferred from it, any other figure
goes to a person.
"""

import re

from checklists.spec import parts
from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ValidationType
from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.inference import limit_in
from checklists.spec.kinds import DocumentKind
from checklists.spec.rules import AgreementRule, DocumentRule, RangeRule, Rule, VersionRule
from reviews.pipeline.parsing.mentions import Conventions
from reviews.pipeline.parsing.quantities import find_mentions


class NamedFigure(RangeRule):
    """A figure that the text names without saying whether more, or less, would do."""


_MEASURES = (FieldType.NUMBER, FieldType.PERCENTAGE, FieldType.YEARS, FieldType.AREA)
_DOCUMENTS = (
    (r"\b(?:deeds?|land titles?)\b", DocumentKind.LAND_TITLE, "a land title, lease or attestation"),
    (r"\b(?:GIS|shapefiles?|KML)\b", DocumentKind.BOUNDARY, "a GIS file of the boundary"),
    (r"\b(?:farm|management)[- ]records\b", DocumentKind.RECORDS, "a set of farm records"),
    (r"\b(?:satellite|time-?stamped) imag", DocumentKind.MAP, "a dated map or satellite image"),
)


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
            rules += _limits(field, requirement.requirement_text)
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
    ruled = [name for rule in requirement.rules for name in parts.fields_of(rule)]
    return [checklist.field(name) for name in dict.fromkeys([*requirement.fields, *ruled])]


def _names_its_version(checklist: ChecklistSpec) -> bool:
    """Whether the checklist's version is the methodology's, and not merely its own."""
    return "." in checklist.version and checklist.version in checklist.methodology_id


def _limits(field: FieldSpec, text: str) -> list[Rule]:
    if limit := limit_in(text, field):
        return [limit]
    figures = [float(m.value) for m in find_mentions(field, text, Conventions()) if not m.refusal]
    if not figures:
        return []
    # "More than twenty" is not met by twenty, and a bare sign is often the wrong way round.
    compares = len(figures) > 1 or re.search(r"[<>]|\b(?:than|over|under|above|below|exceed)", text)
    figure = None if compares else figures[0]
    return [NamedFigure(field=field.name, minimum=figure, maximum=figure)]
