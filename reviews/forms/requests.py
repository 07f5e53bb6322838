"""Forms for asking the proponent, and for their answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.forms import BoundField

from reviews.models import InformationRequest, RequestItem, Row
from reviews.services.requests import DEFAULT_DAYS, MAX_DAYS


def _text(label: str, *, rows: int = 3, initial: str = "") -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(label=label, required=False, initial=initial, widget=widget)


@dataclass(frozen=True)
class Question:
    row: Row
    chosen: BoundField
    text: BoundField


class RequestForm(forms.Form):
    recipient = forms.EmailField(
        label="Send to",
        required=False,
        help_text="Leave it empty to pass the link on yourself.",
    )
    message = _text("Covering message", rows=5)
    days = forms.IntegerField(
        label="Days that the link works", min_value=1, max_value=MAX_DAYS, initial=DEFAULT_DAYS
    )

    def __init__(
        self, data: Any, *, rows: list[Row], drafts: Mapping[str, str], initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial=initial)
        self.questions = []
        for row in sorted(rows, key=lambda row: row.code not in drafts):
            chosen, text = f"ask-{row.pk}", f"question-{row.pk}"
            self.fields[chosen] = forms.BooleanField(required=False, initial=row.code in drafts)
            self.fields[text] = _text(f"Question on {row.code}", initial=drafts.get(row.code, ""))
            self.questions.append(Question(row, self[chosen], self[text]))

    def clean(self) -> None:
        for question in self._chosen():
            if self.cleaned_data.get(question.text.name) == "":
                self.add_error(question.text.name, "Write the question, or untick the requirement.")

    def request(self) -> dict[str, Any]:
        data = self.cleaned_data
        questions = {each.row.code: data[each.text.name] for each in self._chosen()}
        return {"questions": questions, **{name: data[name] for name in self.base_fields}}

    def _chosen(self) -> list[Question]:
        return [each for each in self.questions if self.cleaned_data[each.chosen.name]]


class AnswerForm(forms.Form):
    reply = _text("Anything else")

    def __init__(self, data: Any, *, request: InformationRequest) -> None:
        super().__init__(data)
        self.items: list[tuple[RequestItem, BoundField]] = []
        for item in request.items.all():
            self.fields[f"answer-{item.pk}"] = _text(f"Your answer on {item.code}")
            self.items.append((item, self[f"answer-{item.pk}"]))
        for name, field in self.fields.items():
            field.widget.attrs["data-draft"] = name

    def answers(self) -> dict[str, str]:
        return {item.code: self.cleaned_data[field.name] for item, field in self.items}

    @staticmethod
    def typed_in(data: Mapping[str, Any]) -> list[str]:
        return [
            text for name, text in data.items() if name.startswith(("answer", "reply")) and text
        ]
