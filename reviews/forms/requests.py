"""Forms for asking the proponent, and for their answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.forms import BoundField

from reviews.models import InformationRequest, Issue, RequestItem, Row
from reviews.selectors.issues import quoted_places
from reviews.selectors.passages import Place
from reviews.services.requests import DEFAULT_DAYS, MAX_DAYS


def _text(label: str, *, rows: int = 3, initial: str = "") -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(label=label, required=False, initial=initial, widget=widget)


@dataclass(frozen=True)
class Question:
    row: Row
    chosen: BoundField
    text: BoundField
    kind: BoundField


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
        self,
        data: Any,
        *,
        rows: list[Row],
        drafts: Mapping[str, str],
        initial: dict[str, Any],
        issues: Sequence[Issue] = (),
    ) -> None:
        """Open issues are ticked, and so is each drafted row that has no issue yet."""
        super().__init__(data, initial=initial)
        self.issues, self.questions = [], []
        for issue in issues:
            name, is_open = f"issue-{issue.pk}", issue.state == Issue.State.OPEN
            self.fields[name] = forms.BooleanField(required=False, initial=is_open)
            self.issues.append((issue, self[name]))
        ticked = drafts.keys() - {code for issue in issues for code in issue.codes}
        for row in sorted(rows, key=lambda row: row.code not in ticked):
            chosen, text, kind = (f"{part}-{row.pk}" for part in ("ask", "question", "kind"))
            self.fields[chosen] = forms.BooleanField(required=False, initial=row.code in ticked)
            self.fields[text] = _text(f"Question on {row.code}", initial=drafts.get(row.code, ""))
            self.fields[kind] = forms.ChoiceField(
                label=f"Kind of issue on {row.code}", choices=Issue.Kind, required=False
            )
            self.questions.append(Question(row, self[chosen], self[text], self[kind]))

    def clean(self) -> None:
        for question in self._chosen():
            if self.cleaned_data.get(question.text.name) == "":
                self.add_error(question.text.name, "Write the question, or untick the requirement.")

    def request(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            "questions": {each.row.code: data[each.text.name] for each in self._chosen()},
            "kinds": {each.row.code: data[each.kind.name] for each in self._chosen()},
            "issue_ids": [issue.pk for issue, chosen in self.issues if data[chosen.name]],
            **{name: data[name] for name in self.base_fields},
        }

    def _chosen(self) -> list[Question]:
        return [each for each in self.questions if self.cleaned_data[each.chosen.name]]


class RenewalForm(forms.Form):
    days = forms.IntegerField(required=False)


class AnswerForm(forms.Form):
    reply = _text("Anything else")

    def __init__(self, data: Any, *, request: InformationRequest) -> None:
        super().__init__(data)
        self.items: list[tuple[RequestItem, list[Place], BoundField]] = []
        for item in request.items.select_related("issue__by"):
            name = f"answer-{item.pk}"
            self.fields[name] = _text(f"Your answer on {item.code or item.issue}")
            self.items.append((item, quoted_places(item.issue), self[name]))
        for name, field in self.fields.items():
            field.widget.attrs["data-draft"] = name

    def answers(self) -> dict[str, str]:
        return {str(item.issue_id): self.cleaned_data[field.name] for item, _, field in self.items}

    def files_seen(self) -> list[str] | None:
        """The files that the page listed. A blank form must name them: a reload can repeat one."""
        if "files" not in self.data and self.typed_in(self.cleaned_data):
            return None
        return self.data.get("files", "").split()

    @staticmethod
    def typed_in(data: Mapping[str, Any]) -> list[str]:
        return [
            text for name, text in data.items() if name.startswith(("answer", "reply")) and text
        ]


def file_choices(data: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """What the proponent chose for each file, by its id."""

    def chosen(prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): data[name] for name in data if name.startswith(prefix)}

    return {"replaces": chosen("replaces-"), "issues": chosen("issue-")}
