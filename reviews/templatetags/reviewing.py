"""Words for a review's pages: statuses, places, values and rules as a reviewer would say them."""

import json
from datetime import date
from pathlib import PurePosixPath
from textwrap import indent
from typing import Any

from django import template
from django.utils.formats import date_format

from accounts.models import User
from checklists.spec.fields import BUILT_IN_FIELDS, FieldSpec, FieldType
from checklists.spec.rules import (
    AfterCreditingRule,
    AgreementRule,
    DateDistanceRule,
    DocumentRule,
    PatternRule,
    RangeRule,
    Rule,
    VersionRule,
)
from reviews.models import SubmittedFile
from reviews.pipeline.evidence import Citation, Stance, Value
from reviews.workflow import State

register = template.Library()

_TONES = {
    "good": (State.APPROVED, State.CONDITIONAL, Stance.SUPPORTS, "read", "added", "answered"),
    "warn": (State.WAITING, State.ON_HOLD, Stance.UNANSWERED, "partly_read", "sent"),
    "bad": (State.REJECTED, Stance.CONTRADICTS, "failed", "refused"),
    "info": (State.IN_REVIEW, State.SUBMITTED, Stance.UNCLEAR, "ocr"),
}


@register.filter
def tone(value: str) -> str:
    """The stylesheet's class for a state, a stance or what became of a file."""
    return next((name for name, values in _TONES.items() if value in values), "neutral")


@register.filter
def file_tone(file: SubmittedFile) -> str:
    return "neutral" if file.status == SubmittedFile.Status.WAITING else tone(file.status)


@register.filter
def spoken(name: str) -> str:
    return name.replace("_", " ").capitalize()


@register.filter
def short_name(file: SubmittedFile) -> str:
    return PurePosixPath(file.name).name


@register.filter
def place_of(citation: Citation) -> str:
    where = f"{citation.sheet} {citation.cells}".strip() or f"Page {citation.page}"
    return (
        f"{where} · {citation.section}" if citation.section not in ("", citation.sheet) else where
    )


@register.filter
def in_unit(value: Value, field: FieldSpec) -> str:
    if not isinstance(value.value, str):
        return _number(value.value, field.unit)
    if field.type is FieldType.DATE:
        try:
            return date_format(date.fromisoformat(value.value), "j M Y")
        except ValueError:
            return value.value
    return value.value


@register.filter
def rule_sentence(rule: Rule) -> str:
    name = _title(getattr(rule, "field", ""))
    match rule:
        case RangeRule():
            unit = BUILT_IN_FIELDS[rule.field].unit if rule.field in BUILT_IN_FIELDS else ""
            limits = {"at least": rule.minimum, "at most": rule.maximum}
            said = [
                f"{how} {_number(limit, unit)}"
                for how, limit in limits.items()
                if limit is not None
            ]
            return f"The {name} is {' and '.join(said)}."
        case PatternRule():
            return f"The {name} has the form {rule.example or rule.pattern}."
        case VersionRule():
            return f"The {name} is {rule.current}."
        case AgreementRule():
            return f"Documents agree on the {name}."
        case DateDistanceRule():
            other = _title(rule.other_field)
            return f"The {name} is within {rule.maximum_days} days of the {other}."
        case AfterCreditingRule():
            return f"The {name} follows the crediting period."
        case DocumentRule():
            kinds = " or ".join(kind.label for kind in rule.any_of)
            return f"The submission holds {rule.description or kinds}."
    return type(rule).__doc__ or ""


@register.filter
def as_lines(change: Any) -> str:
    """What an audit event recorded, one fact to a line."""
    if not isinstance(change, dict):
        return change if isinstance(change, str) else json.dumps(change, ensure_ascii=False)
    return "\n".join(
        f"{name}:\n{indent(as_lines(value), '  ')}"
        if isinstance(value, dict)
        else f"{name}: {as_lines(value)}"
        for name, value in change.items()
    )


@register.filter
def unread_count(user: User) -> int:
    return user.notifications.filter(read_at=None).count()


def _title(field: str) -> str:
    built_in = BUILT_IN_FIELDS.get(field)
    return built_in.title if built_in else field.replace("_", " ")


def _number(value: float, unit: str) -> str:
    digits = f"{value:,.4f}".rstrip("0").rstrip(".")
    return f"{digits}{unit}" if unit in ("", "%") else f"{digits} {unit}"
