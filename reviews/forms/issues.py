"""Forms for raising an issue, and for working on its thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms

from reviews.forms.rows import ListField
from reviews.models import Issue, Row
from reviews.selectors.passages import Place

KINDS = (
    "A clarification asks for information. A corrective action must be closed before plain "
    "approval. A forward action is taken up in the project's next review."
)


@dataclass(frozen=True)
class Choice:
    """A requirement that an issue can be about, with the quotes that stand behind its finding."""

    row: Row
    places: list[Place]


class IssueForm(forms.Form):
    kind = forms.ChoiceField(
        choices=Issue.Kind, initial=Issue.Kind.CLARIFICATION, help_text=KINDS, label="Kind"
    )
    text = forms.CharField(
        label="What is asked of the proponent", widget=forms.Textarea({"rows": 5})
    )
    codes = forms.MultipleChoiceField(required=False)
    quotes = forms.MultipleChoiceField(
        required=False,
        error_messages={"invalid_choice": "The findings have changed. Choose the quotes again."},
    )
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(
        self,
        data: Any,
        *,
        choices: Sequence[Choice],
        other_places: Sequence[Place],
        initial: dict[str, Any],
    ) -> None:
        super().__init__(data, initial=initial)
        self.choices, self.other_places = choices, other_places
        every = [*other_places, *(place for choice in choices for place in choice.places)]
        self._places = {place.key: place for place in every}
        offered = {"codes": [choice.row.code for choice in choices], "quotes": self._places}
        for name, values in offered.items():
            self.fields[name].choices = [(each, each) for each in values]  # type: ignore[attr-defined]

    def content(self) -> dict[str, Any]:
        data = self.cleaned_data
        quotes = [self._places[key].citation for key in data["quotes"]]
        return {"quotes": quotes, **{name: data[name] for name in ("kind", "text", "codes")}}


class SelectedWordsForm(forms.Form):
    """Words that were selected on a page, to be quoted."""

    file = forms.UUIDField()
    page = forms.IntegerField()
    words = ListField(forms.IntegerField())


class ThreadForm(forms.Form):
    text = forms.CharField(
        label="Your words",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="The proponent sees the thread while the issue is in a request.",
    )
    action = forms.ChoiceField(choices=[(x, x) for x in ("write", "close", "withdraw", "reopen")])
    revision = forms.IntegerField(required=False)
