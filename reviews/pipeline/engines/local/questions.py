"""What is searched for, and what the judge is asked, for one requirement."""

from dataclasses import dataclass

from checklists.spec.checklist import ChecklistSpec, Pack, RequirementSpec, ValidationType
from checklists.spec.criteria import Criteria, common_criteria
from checklists.spec.requirement_parts import parts_of
from checklists.spec.rules import AfterCreditingRule, RangeRule
from reviews.pipeline.implied_rules import fields_of, rules_of
from reviews.pipeline.text.search import Query


@dataclass(frozen=True)
class Declaration:
    """Words that a rule takes in place of a field's figure."""

    field: str
    title: str
    phrases: tuple[str, ...]

    @property
    def statement(self) -> str:
        return f"The {self.title} is {' or '.join(self.phrases[:2])}, or there is none."


@dataclass(frozen=True)
class Questions:
    requirement: RequirementSpec
    criteria: Criteria
    query: Query
    parts: tuple[str, ...]  # None where values, or a person, decide.
    meets: tuple[str, ...]  # Any one of these shows all the parts.
    defeats: tuple[str, ...]
    declarations: tuple[Declaration, ...]


def questions_for(requirement: RequirementSpec, checklist: ChecklistSpec) -> Questions:
    criteria, text = requirement.criteria, requirement.requirement_text
    meets = tuple(criteria.meets)
    if criteria == Criteria(parts=criteria.parts) and Pack.CARBON in checklist.packs:
        common = common_criteria(requirement.category, text)
        criteria = common.model_copy(update={"parts": criteria.parts})
    rules, titles = (
        rules_of(requirement, checklist),
        [f.title for f in fields_of(requirement, checklist)],
    )
    is_manual = requirement.validation_type is ValidationType.MANUAL
    parts = tuple(parts_of(requirement) or ([text] if is_manual else []))
    alongside = [
        f"The {checklist.field(rule.field).title} runs at the same time as the crediting period."
        for rule in rules
        if isinstance(rule, AfterCreditingRule)
    ]
    headings = [*criteria.topics, *titles[:1]] or [requirement.category]
    texts = [text, *criteria.parts, *meets, requirement.accepted_evidence, *titles[:1]]
    return Questions(
        requirement,
        criteria,
        Query([*filter(None, headings), text], list(filter(None, texts))),
        parts,
        meets if parts else (),
        (*criteria.defeats, *alongside),
        tuple(
            Declaration(rule.field, checklist.field(rule.field).title, tuple(rule.unless_declared))
            for rule in rules
            if isinstance(rule, RangeRule) and rule.unless_declared
        ),
    )
