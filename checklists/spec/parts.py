"""What forms, files and storage need to know of any part of a checklist."""

import hashlib
import json
from typing import Any, get_args, get_origin

from pydantic import TypeAdapter

from checklists.spec.base import Spec
from checklists.spec.checklist import ChecklistSpec
from checklists.spec.formulas import column_name, terms_of, with_name_replaced
from checklists.spec.kinds import Kind
from checklists.spec.rules import ColumnRule, FormulaRule, JoinRule, Rule

RULE_KINDS: dict[str, type[Spec]] = {
    rule.model_fields["kind"].default: rule for rule in get_args(get_args(Rule)[0])
}
_RULE: TypeAdapter[Rule] = TypeAdapter(Rule)


def parse_rule(definition: dict[str, Any]) -> Rule:
    return _RULE.validate_python(definition)


def names_a_field(key: str) -> bool:
    """Whether a rule's setting holds the name of a field, as `field` and `other_field` do."""
    return key == "field" or key.endswith("_field")


def names_kinds(part: type[Spec], key: str) -> bool:
    """Whether a setting holds the names of kinds of document."""
    return part.model_fields[key].annotation == list[Kind]


def columns_of(rule: Rule) -> list[str]:
    """The names of the columns that a rule reads, its key first."""
    if isinstance(rule, JoinRule):
        named = [rule.key, *rule.compare]
    elif isinstance(rule, ColumnRule):
        named = [rule.key, *(name for term in terms_of(rule.formula) for name in term.columns)]
    else:
        return []
    return list(dict.fromkeys(filter(None, map(column_name, named))))


def fields_of(rule: Rule) -> list[str]:
    if isinstance(rule, FormulaRule | ColumnRule):
        return list(dict.fromkeys(term.field for term in terms_of(rule.formula) if term.field))
    return [value for key, value in rule if names_a_field(key) and value]


def with_field_renamed(rule: Rule, old: str, new: str) -> Rule:
    renamed: dict[str, Any] = {
        key: new for key, value in rule if names_a_field(key) and value == old
    }
    for key, value in rule:
        if key in ("formula", "key"):
            renamed[key] = with_name_replaced(value, old, new)
        elif key == "compare":
            renamed[key] = [new if column_name(name) == old else name for name in value]
    return rule.model_copy(update=renamed)


def holds_list(part: type[Spec], key: str) -> bool:
    return get_origin(part.model_fields[key].annotation) is list


def digest(checklist: ChecklistSpec) -> str:
    """The same for two checklists that say the same, whatever their ids."""
    content = checklist.model_dump(mode="json", exclude={"methodology_id"})
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
