"""Words for a review's pages: statuses, places, values and rules as a reviewer would say them."""

import json
from datetime import date
from pathlib import PurePosixPath
from textwrap import indent
from typing import Any

from django import template
from django.utils.formats import date_format

from accounts.models import User
from checklists.sentences import amount
from checklists.spec.fields import FieldSpec, FieldType
from reviews.models import SubmittedFile
from reviews.pipeline.evidence import Citation, Stance, Value
from reviews.pipeline.findings import PartVerdict
from reviews.workflow import State

register = template.Library()

_TONES = {
    "good": (
        State.APPROVED,
        State.CONDITIONAL,
        Stance.SUPPORTS,
        "read",
        "added",
        "answered",
        PartVerdict.SHOWN,
    ),
    "warn": (
        State.WAITING,
        State.ON_HOLD,
        Stance.UNANSWERED,
        "partly_read",
        "sent",
        PartVerdict.PUT_OFF,
        PartVerdict.ABSENT,
    ),
    "bad": (State.REJECTED, Stance.CONTRADICTS, "failed", "refused", PartVerdict.CONTRADICTED),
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
def spot_of(citation: Citation) -> str:
    return f"{citation.sheet} {citation.cells}".strip() or f"Page {citation.page}"


@register.filter
def place_of(citation: Citation) -> str:
    where = spot_of(citation)
    return (
        f"{where} · {citation.section}" if citation.section not in ("", citation.sheet) else where
    )


@register.filter
def in_unit(value: Value, field: FieldSpec) -> str:
    if not isinstance(value.value, str):
        return amount(value.value, field.unit)
    if field.type is FieldType.DATE:
        try:
            return date_format(date.fromisoformat(value.value), "j M Y")
        except ValueError:
            return value.value
    return value.value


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
