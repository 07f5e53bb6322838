"""What changed between two checklists."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from checklists.spec.checklist import ChecklistSpec
from checklists.spec.wording import PACKS, in_words, label_of

Settings = Mapping[str, object]


@dataclass(frozen=True)
class Change:
    label: str
    before: str
    after: str


@dataclass(frozen=True)
class Difference:
    subject: str
    kind: Literal["added", "removed", "changed"]
    changes: list[Change]


def differences(old: ChecklistSpec, new: ChecklistSpec) -> list[Difference]:
    shared = {each.requirement_id for each in old.requirements} & {
        each.requirement_id for each in new.requirements
    }
    return [
        *_between(_details(old, shared), _details(new, shared)),
        *_between(_fields(old), _fields(new)),
        *_between(_kinds(old), _kinds(new)),
        *_between(_requirements(old), _requirements(new)),
    ]


def _between(old: Mapping[str, Settings], new: Mapping[str, Settings]) -> Iterator[Difference]:
    for subject in {**new, **old}:
        before, after = old.get(subject, {}), new.get(subject, {})
        changes = [
            Change(label_of(key), in_words(before.get(key)), in_words(after.get(key)))
            for key in {**before, **after}
            if in_words(before.get(key)) != in_words(after.get(key))
        ]
        if not before or not after:
            yield Difference(subject, "added" if after else "removed", changes)
        elif changes:
            yield Difference(subject, "changed", changes)


def _details(checklist: ChecklistSpec, shared: set[str]) -> dict[str, Settings]:
    apart = ("methodology_id", "field_definitions", "document_kinds", "requirements")
    details = {key: value for key, value in checklist if key not in apart}
    details["packs"] = [PACKS[pack].name for pack in checklist.packs]
    # Only requirements that both have can be said to have moved.
    order = [each.requirement_id for each in checklist.requirements]
    return {"Checklist": details | {"order": ", ".join(code for code in order if code in shared)}}


def _fields(checklist: ChecklistSpec) -> dict[str, Settings]:
    return {
        f"Field {field.name}": field.model_dump(exclude={"name"})
        for field in checklist.field_definitions
    }


def _kinds(checklist: ChecklistSpec) -> dict[str, Settings]:
    return {
        f"Kind of document {kind.name}": kind.model_dump(exclude={"name"})
        for kind in checklist.document_kinds
    }


def _requirements(checklist: ChecklistSpec) -> dict[str, Settings]:
    return {
        each.requirement_id: {
            key: value
            for key, value in (*each, *each.criteria)
            if key not in ("requirement_id", "criteria")
        }
        for each in checklist.requirements
    }
