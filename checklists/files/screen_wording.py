"""Lets a file name a type, a scope or a field as the screens do."""

from collections.abc import Mapping
from typing import Any

from checklists.files.notation import as_key
from checklists.spec.fields import BUILT_IN_FIELDS
from checklists.spec.parts import names_a_field
from checklists.spec.wording import SCOPES, VALIDATION_TYPES

_CHOICES: dict[str, Mapping[str, object]] = {
    "validation_type": {as_key(label): value for value, label in VALIDATION_TYPES.items()},
    "scope": {as_key(label): value for value, label in SCOPES.items()},
    "mandatory": {"mandatory": True, "optional": False},
}


def restore_names(content: dict[str, Any]) -> None:
    """Changes the content in place. It is not checked yet: what is unknown is left as it is."""
    own = [each.get("name") for each in _objects(content.get("field_definitions"))]
    fields = {as_key(field.title): name for name, field in BUILT_IN_FIELDS.items()}
    fields = {title: name for title, name in fields.items() if title not in own}

    for requirement in _objects(content.get("requirements")):
        for part in (requirement, *_objects(requirement.get("rules"))):
            for key, value in part.items():
                names = fields if key == "fields" or names_a_field(key) else _CHOICES.get(key, {})
                is_list = isinstance(value, list)
                part[key] = (
                    [_name(each, names) for each in value] if is_list else _name(value, names)
                )


def _name(value: object, names: Mapping[str, object]) -> object:
    return names.get(as_key(value), value) if isinstance(value, str) else value


def _objects(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
