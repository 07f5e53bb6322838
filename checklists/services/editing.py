"""Edits to a draft. Each is checked against the whole draft, and undone if it breaks a part."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Max

from accounts.models import User
from audit.trail import record
from checklists.errors import ChecklistError
from checklists.models import (
    ChecklistVersion,
    FieldDefinition,
    KindDefinition,
    Part,
    Requirement,
    Rule,
    hold_draft,
)
from checklists.spec.checklist import Pack
from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.kinds import DocumentKind
from checklists.spec.parts import fields_of, with_field_renamed
from checklists.spec.problems import checklist_problems
from checklists.spec.requirement_parts import parts_of
from checklists.spec.rules import Rule as RuleSpec

DETAILS = ["name", "label", "protocol", "program_guide_version", "review_kind"]


@transaction.atomic
def save_details(*, draft: ChecklistVersion, actor: User) -> None:
    before = ChecklistVersion.objects.values(*DETAILS).get(pk=draft.pk)
    draft.save(update_fields=DETAILS)
    after = {name: getattr(draft, name) for name in DETAILS}
    _record(draft, actor, "Changed the details", before=before, after=after)


@transaction.atomic
def choose_packs(*, draft: ChecklistVersion, packs: Collection[str], actor: User) -> None:
    if unknown := set(packs) - set(Pack):
        raise ChecklistError(f"There is no pack named “{min(unknown)}”.")
    before, draft.packs = draft.packs, [pack.value for pack in Pack if pack in packs]
    draft.save(update_fields=["packs"])
    _record(draft, actor, "Chose the packs", before={"packs": before}, after={"packs": draft.packs})


def state_of(part: Part) -> str:
    """A hash of what a stored part says. A requirement's rules are parts of their own."""
    content = part.spec().model_dump_json(exclude={"rules"})
    return hashlib.sha256(content.encode()).hexdigest()


def save_part(*, part: Part, actor: User, state_seen: str = "") -> None:
    """`state_seen` is that of the part when the actor began to edit it."""
    with _editing(part.whole):
        stored = part.siblings().filter(pk=part.pk).first()
        if stored and state_seen not in ("", state_of(stored)):
            raise ChecklistError(
                "Someone else changed this while you were editing it. Open it in another tab to "
                "see their change, or save again to replace it with yours."
            )
        if isinstance(part, Requirement):
            _refuse_taken_code(part)
        if stored is None:
            part.position = (part.siblings().aggregate(last=Max("position"))["last"] or 0) + 1
        before = _content(stored) if stored else None
        part.save()
        if isinstance(part, FieldDefinition) and stored and stored.name != part.name:
            _follow_renaming(part.version, stored.name, part.name)
        if isinstance(part, KindDefinition) and stored and stored.name != part.name:
            _follow_kind_renaming(part.version, stored.name, part.name)
        if isinstance(part, Rule):
            _add_fields_of(part)
        summary = f"{'Changed' if stored else 'Added'} {part}"
        _record(part.whole, actor, summary, before=before, after=_content(part))


def delete_part(*, part: Part, actor: User) -> None:
    with _editing(part.whole):
        if isinstance(part, FieldDefinition):
            _refuse_field_in_use(part)
        if isinstance(part, KindDefinition):
            _refuse_kind_in_use(part)
        _record(part.whole, actor, f"Removed {part}", before=_content(part))
        part.delete()


def move_requirement(*, requirement: Requirement, place: int, actor: User) -> None:
    """Put it at `place`, counted from 1."""
    with _editing(requirement.version):
        rows = list(requirement.siblings().exclude(pk=requirement.pk))
        rows.insert(min(max(place - 1, 0), len(rows)), requirement)
        for position, row in enumerate(rows, 1):
            row.position = position
        Requirement.objects.bulk_update(rows, ["position"])
        _record(requirement.version, actor, f"Moved {requirement} to place {requirement.position}")


@transaction.atomic
def confirm_fields(*, requirement: Requirement, actor: User) -> None:
    requirement.fields_inferred = False
    requirement.save(update_fields=["fields_inferred"])
    summary = f"Confirmed the inferred fields of {requirement}"
    _record(requirement.version, actor, summary, after=_content(requirement))


def confirm_parts(*, requirement: Requirement, actor: User) -> None:
    """Store the parts that its text suggests, which then no longer follow the text."""
    requirement.criteria |= {"parts": parts_of(requirement.spec())}
    save_part(part=requirement, actor=actor)


@transaction.atomic
def add_rules(*, requirement: Requirement, rules: Sequence[RuleSpec], actor: User) -> None:
    for rule in rules:
        definition = rule.model_dump(mode="json")
        save_part(part=Rule(requirement=requirement, definition=definition), actor=actor)


@contextmanager
def _editing(draft: ChecklistVersion) -> Iterator[None]:
    with transaction.atomic():
        hold_draft(draft.pk)
        yield
        spec = draft.spec()
        # A draft may be empty for now.
        problems = [each for each in checklist_problems(spec) if each.path != ("requirements",)]
        if problems:
            raise ChecklistError(*(problem.sentence(spec) for problem in problems))


def _add_fields_of(rule: Rule) -> None:
    """A formula may name any field of the checklist, and its requirement must then read it."""
    requirement = rule.requirement
    requirement.fields = list(dict.fromkeys([*requirement.fields, *fields_of(rule.spec())]))
    requirement.save(update_fields=["fields"])


def _follow_renaming(draft: ChecklistVersion, old: str, new: str) -> None:
    for field in draft.field_definitions.filter(definition__previous_of=old):
        field.definition["previous_of"] = new
        field.save(update_fields=["definition"])
    for requirement in draft.requirements.all():
        names = (new if name == old else name for name in requirement.fields)
        requirement.fields = list(dict.fromkeys(names))
        requirement.save(update_fields=["fields"])
        for rule in requirement.rules.all():
            rule.definition = with_field_renamed(rule.spec(), old, new).model_dump(mode="json")
            rule.save(update_fields=["definition"])


def _rules_naming(draft: ChecklistVersion, kind: str) -> list[Rule]:
    rules = Rule.objects.filter(requirement__version=draft)
    return [rule for rule in rules if kind in rule.definition.get("any_of", [])]


def _follow_kind_renaming(draft: ChecklistVersion, old: str, new: str) -> None:
    for rule in _rules_naming(draft, old):
        kinds = (new if kind == old else kind for kind in rule.definition["any_of"])
        rule.definition["any_of"] = list(dict.fromkeys(kinds))
        rule.save(update_fields=["definition"])


def _refuse_kind_in_use(kind: KindDefinition) -> None:
    if kind.name not in list(DocumentKind) and (rules := _rules_naming(kind.version, kind.name)):
        raise ChecklistError(f"{rules[0].requirement} still asks for this kind of document.")


def _refuse_taken_code(requirement: Requirement) -> None:
    if requirement.siblings().filter(code=requirement.code).exclude(pk=requirement.pk).exists():
        raise ChecklistError(f"Another requirement has the id “{requirement.code}”.")


def _refuse_field_in_use(field: FieldDefinition) -> None:
    for requirement in field.version.requirements.all():
        if field.name in requirement.fields and field.name not in BUILT_IN_FIELDS:
            raise ChecklistError(f"{requirement} still uses this field.")


def _content(part: Part) -> dict[str, Any]:
    return part.spec().model_dump(mode="json")


def _record(draft: ChecklistVersion, actor: User, summary: str, **change: Any) -> None:
    record(actor=actor, action="checklist.edited", summary=f"{summary} in {draft}", **change)
