"""Parts of a checklist in words, for pages and for differences."""

from typing import NamedTuple

from checklists.spec.base import Spec
from checklists.spec.checklist import Pack, Scope, ValidationType
from checklists.spec.fields import FieldSpec
from checklists.spec.kinds import KindSpec
from checklists.spec.parts import RULE_KINDS, fields_of, names_a_field
from checklists.spec.rules import Rule

LABELS = {
    "methodology_name": "Name",
    "requirement_text": "Requirement",
    "validation_type": "Type",
    "negative_is_complete": "“None” is a full answer",
}
VALIDATION_TYPES = {
    ValidationType.DOCUMENT_PRESENCE.value: "A document says so",
    ValidationType.STRUCTURED_FIELD.value: "A value is stated",
    ValidationType.CROSS_DOCUMENT.value: "Documents agree",
    ValidationType.MANUAL.value: "A person judges",
}
SCOPES = {Scope.META.value: "Once for the project", Scope.FARM.value: "For each farm"}


class PackWording(NamedTuple):
    name: str
    knows: str


PACKS = {
    Pack.CARBON: PackWording(
        "Carbon projects", "The parts of a buffer, project ids, and what registries usually ask."
    ),
    Pack.LAND_REGISTRY_UK: PackWording(
        "HM Land Registry", "The layout of a register of title in England and Wales."
    ),
}


def label_of(key: str) -> str:
    return LABELS.get(key) or key.replace("_", " ").capitalize()


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def in_words(value: object, *, joiner: str = "\n") -> str:
    if isinstance(value, list):
        return joiner.join(map(in_words, value))
    if isinstance(value, FieldSpec | KindSpec):
        return f"{value.name} ({_settings(value, but={'name'})})"
    if isinstance(value, tuple(RULE_KINDS.values())):
        return _rule(value)  # type: ignore[arg-type]
    return as_text(value)


def _rule(rule: Rule) -> str:
    subject = f" of {' and '.join(fields_of(rule))}" if fields_of(rule) else ""
    settings = _settings(rule, but={key for key, _ in rule if names_a_field(key)})
    return f"{label_of(rule.kind)}{subject}" + (settings and f" ({settings})")


def _settings(part: Spec, *, but: set[str]) -> str:
    """Those that are not as they would be by default."""
    chosen = part.model_dump(exclude_defaults=True, exclude=but)
    words = {label_of(key).lower(): in_words(value, joiner=", ") for key, value in chosen.items()}
    return "; ".join(f"{label}: {text}" for label, text in words.items())
