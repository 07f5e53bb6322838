"""What forms, files and storage need to know of any part of a checklist."""

import hashlib
import json
from typing import Any, get_args, get_origin

from pydantic import TypeAdapter

from checklists.spec.base import Spec
from checklists.spec.checklist import ChecklistSpec
from checklists.spec.rules import Rule

RULE_KINDS: dict[str, type[Spec]] = {
    rule.model_fields["kind"].default: rule for rule in get_args(get_args(Rule)[0])
}
_RULE: TypeAdapter[Rule] = TypeAdapter(Rule)


def parse_rule(definition: dict[str, Any]) -> Rule:
    return _RULE.validate_python(definition)


def names_a_field(key: str) -> bool:
    """Whether a rule's setting holds the name of a field, as `field` and `other_field` do."""
    return key == "field" or key.endswith("_field")


def fields_of(rule: Rule) -> list[str]:
    return [value for key, value in rule if names_a_field(key) and value]


def with_field_renamed(rule: Rule, old: str, new: str) -> Rule:
    renamed = {key: new for key, value in rule if names_a_field(key) and value == old}
    return rule.model_copy(update=renamed)


def holds_list(part: type[Spec], key: str) -> bool:
    return get_origin(part.model_fields[key].annotation) is list


def digest(checklist: ChecklistSpec) -> str:
    """The same for two checklists that say the same, whatever their ids."""
    content = checklist.model_dump(mode="json", exclude={"methodology_id"})
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
