"""How the pipeline understands a checklist, for the pages on which admins write one."""

from django import template

from checklists.spec.checklist import ChecklistSpec, RequirementSpec
from checklists.spec.fields import FieldSpec, FieldType
from checklists.spec.rules import NamedFigure, Rule
from reviews.pipeline.implied_rules import implied_by_words
from reviews.pipeline.values.quantities import MEASURES, unit_of
from reviews.pipeline.values.units import unit_in_words, unit_named

register = template.Library()


@register.filter
def implied_rules(requirement: RequirementSpec, checklist: ChecklistSpec) -> list[Rule]:
    return implied_by_words(requirement, checklist)


@register.filter
def open_limit(rules: list[Rule], checklist: ChecklistSpec) -> str:
    """The kind of rule to add, if only an admin can say which way one of the limits points."""
    for rule in rules:
        if isinstance(rule, NamedFigure):
            return "date_range" if checklist.field(rule.field).type is FieldType.DATE else "range"
    return ""


@register.filter
def unit_understood(field: FieldSpec) -> str:
    if not field.unit:
        return ""
    if field.type not in MEASURES:
        return "A field of this type has no unit, so it is ignored."
    unit = unit_of(field)
    if unit_named(field.unit).is_known:
        converts = " Other units of the same measure are converted." * bool(
            unit.measure or any(unit.per)
        )
        return f"Understood as {unit_in_words(unit)}.{converts}"
    if unit.is_known:
        return f"Not a unit that Assay knows, so values are read in {unit_in_words(unit)}."
    return "Understood as a count of things. Nothing is converted."
