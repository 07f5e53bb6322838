"""What the workspace sends. The services judge it; these forms only give it types."""

from typing import Any

from django import forms

from reviews.pipeline.evidence import Stance


class ListField(forms.Field):
    """Values with commas between them."""

    def __init__(self, each: forms.Field, **options: Any) -> None:
        super().__init__(**options)
        self.each = each

    def to_python(self, value: str | None) -> list[Any]:
        return [self.each.clean(part) for part in (value or "").split(",") if part]


class RowForm(forms.Form):
    revision = forms.IntegerField()  # Of the row, as the person saw it.


class DecisionForm(RowForm):
    outcome = forms.CharField()
    comment = forms.CharField(required=False)


class VerdictForm(RowForm):
    verdict = forms.CharField(required=False)


class PartForm(VerdictForm):
    evidence = forms.UUIDField(required=False)


class CorrectionForm(RowForm):
    field = forms.CharField()
    index = forms.IntegerField(required=False)
    text = forms.CharField(required=False)


class SelectionForm(RowForm):
    file = forms.UUIDField()
    page = forms.IntegerField()
    words = ListField(forms.IntegerField(), required=False)
    stance = forms.TypedChoiceField(
        choices=[(stance, stance) for stance in (Stance.SUPPORTS, Stance.CONTRADICTS)],
        coerce=Stance,
    )


class ConfirmForm(forms.Form):
    rows = ListField(forms.UUIDField(), required=False)  # The passes that the person was shown.


class MappingForm(forms.Form):
    code = forms.CharField()
    mapped = forms.BooleanField(required=False)
