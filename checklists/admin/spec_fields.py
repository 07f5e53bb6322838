"""Form fields made from the format's pydantic classes, so that a new setting needs no new form."""

from collections.abc import Iterable, Mapping
from datetime import date
from enum import Enum
from types import NoneType
from typing import Any, Literal, TypeVar, get_args, get_origin

from django import forms
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from checklists.files.checking import plain_message
from checklists.sentences import field_title
from checklists.spec.base import Spec
from checklists.spec.kinds import DocumentKind
from checklists.spec.parts import names_a_field, names_kinds
from checklists.spec.wording import as_text, label_of

Part = TypeVar("Part", bound=Spec)


class IsoDateField(forms.DateField):
    input_formats = ("%Y-%m-%d",)  # 01/02/2020 can be read two ways.


SIMPLE_FIELDS: dict[Any, type[forms.Field]] = {
    bool: forms.BooleanField,
    int: forms.IntegerField,
    float: forms.FloatField,
    str: forms.CharField,
    date: IsoDateField,
}


class LinesField(forms.CharField):
    """A list of phrases, one to a line."""

    def __init__(self, *, help_text: str, **options: Any) -> None:
        widget = forms.Textarea(attrs={"rows": 3})
        super().__init__(widget=widget, help_text=f"{help_text} One to a line.".strip(), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def form_fields(
    part: type[Spec],
    stored: Mapping[str, Any],
    *,
    field_names: list[str] | None = None,
    kinds: Iterable[str] = DocumentKind,
) -> dict[str, forms.Field]:
    """`field_names` are offered where a setting names a field, and `kinds` likewise."""
    fields = {}
    # What a class inherits, such as a rule's severity, comes after what is its own.
    for key in sorted(part.model_fields, key=lambda key: key not in part.__annotations__):
        info = part.model_fields[key]
        if key == "kind":
            continue
        initial = stored.get(key, None if info.is_required() else info.default)
        names = field_names if names_a_field(key) else None
        fields[key] = _form_field(
            info,
            list(kinds) if names_kinds(part, key) else names,
            label=label_of(key),
            help_text=info.description or "",
            required=info.is_required() and info.annotation is not bool,
            initial=as_text(initial) if isinstance(initial, float) else initial,
        )
    return fields


def field_choices(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, field_title(name).capitalize()) for name in names]


def _form_field(info: FieldInfo, names: list[str] | None, **options: Any) -> forms.Field:
    annotation: Any = info.annotation
    if NoneType in get_args(annotation):
        annotation = get_args(annotation)[0]
    if get_origin(annotation) is list:
        named = [(name, label_of(name)) for name in names or ()]
        if choices := named or _choices(get_args(annotation)[0]):
            widget = forms.CheckboxSelectMultiple(attrs={"class": "choices"})
            return forms.MultipleChoiceField(choices=choices, widget=widget, **options)
        return LinesField(**options)
    if names is not None:
        return forms.ChoiceField(choices=field_choices(names), **options)
    if choices := _choices(annotation):
        return forms.TypedChoiceField(choices=choices, empty_value=None, **options)
    return SIMPLE_FIELDS[annotation](**options)


def _choices(annotation: Any) -> list[tuple[str, str]]:
    values: list[str] = []
    if get_origin(annotation) is Literal:
        values = list(get_args(annotation))
    elif issubclass(annotation, Enum):
        values = [member.value for member in annotation]
    return [(value, label_of(value)) for value in values]


def validated(form: forms.BaseForm, part: type[Part]) -> Part | None:
    """The part that the form's answers make. Its faults go on the form's fields."""
    if form.errors.keys() & part.model_fields.keys():
        return None
    answers = {key: form.cleaned_data.get(key) for key in part.model_fields}
    try:
        return part.model_validate({k: v for k, v in answers.items() if v is not None})
    except ValidationError as error:
        for each in error.errors():
            form.add_error(str(each["loc"][0]) if each["loc"] else None, plain_message(each))
        return None
