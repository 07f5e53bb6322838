"""The built-in field of a role, for what the pack reads though no requirement asks for it."""

from checklists.spec.fields import BUILT_IN_FIELDS, FieldRole, FieldSpec


def preset(role: FieldRole) -> FieldSpec:
    return next(field for field in BUILT_IN_FIELDS.values() if field.role is role)
