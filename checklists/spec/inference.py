"""Guesses at the fields of a requirement that names none, for an admin to confirm.

No rule is stored for them: the draft shows their limits and agreements as implied rules.
"""

import re
from collections.abc import Sequence

from checklists.spec.checklist import ChecklistSpec, RequirementSpec, ValidationType
from checklists.spec.fields import FieldSpec
from checklists.spec.parts import fields_of

TYPES_WITH_FIELDS = {ValidationType.STRUCTURED_FIELD, ValidationType.CROSS_DOCUMENT}

# How requirements speak of the built-in fields.
CUES = {
    r"tenure|land ?owner(ship)?|land titles?|title deeds?": [
        "owner_name",
        "area_hectares",
        "tenure_type",
    ],
    r"owners?|proprietors?": ["owner_name"],
    r"start(ing)? date|commencement|project (start|beg[ai]n)\w*": ["project_start_date"],
    r"crediting (period|term)": ["crediting_period_years"],
    r"(?<!non-)permanence": ["permanence_period_years"],
    r"leakage": ["leakage_percentage"],
    r"buffer(?! (zone|strip))|non-permanence": ["buffer_pool_percentage"],
    r"hectares|acreage|(project|total) (area|size)|area": ["area_hectares"],
    r"project (id|identifier|number)": ["project_id"],
    r"methodology version|version of the (\w+ ){0,5}methodology": ["methodology_version"],
}
# "For the crediting period" says when something holds; it does not ask for the period.
ASIDE = re.compile(
    r"\b(for|over|during|throughout|before|after|prior to|within|inside|across|until)"
    r" (the |its |each )?(whole |entire |project )?$",
    re.I,
)


def with_inferred_fields(checklist: ChecklistSpec) -> ChecklistSpec:
    requirements = [
        _infer(requirement, checklist) if not requirement.fields else requirement
        for requirement in checklist.requirements
    ]
    return checklist.model_copy(update={"requirements": requirements})


def _infer(requirement: RequirementSpec, checklist: ChecklistSpec) -> RequirementSpec:
    if checked := [name for rule in requirement.rules for name in fields_of(rule)]:
        return requirement.model_copy(update={"fields": list(dict.fromkeys(checked))})
    if requirement.validation_type not in TYPES_WITH_FIELDS:
        return requirement
    own = checklist.field_definitions
    by_category = _fields_in(requirement.category, own)
    by_text = _fields_in(requirement.requirement_text, own)
    names = by_text or by_category or _fields_in(requirement.accepted_evidence, own)
    if set(by_category) & set(by_text):
        names = by_category
    return requirement.model_copy(update={"fields": names, "fields_inferred": True})


def _fields_in(text: str, own: Sequence[FieldSpec]) -> list[str]:
    """The checklist's own fields that the text asks for or, failing those, the built-in ones."""
    own_cues = {
        "|".join(map(re.escape, [field.name.replace("_", " "), *field.labels])): [field.name]
        for field in own
    }
    for cues in (own_cues, CUES):
        found = [name for cue, names in cues.items() if _asks_for(text, cue) for name in names]
        if found:
            return list(dict.fromkeys(found))
    return []


def _asks_for(text: str, cue: str) -> bool:
    mentions = re.finditer(rf"\b({cue})\b", text, re.I)
    return any(not ASIDE.search(text[: mention.start()]) for mention in mentions)
