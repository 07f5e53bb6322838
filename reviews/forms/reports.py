"""Forms for a report's summary and download, and for the admin's letterhead and templates."""

from typing import Any

from django import forms

from checklists.models import Checklist
from reviews.models import ReportText, Review
from reviews.reports.editions import Edition
from reviews.services.report_text import LONGEST_PERIOD
from reviews.snapshot import Snapshot

_TEXTS = ("summary", "crediting_period", "submitted_on")


class ReportTextForm(forms.Form):
    summary = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 8}),
        help_text="Empty it to go back to Assay's draft, which follows the decisions.",
    )
    crediting_period = forms.CharField(required=False, max_length=LONGEST_PERIOD)
    submitted_on = forms.DateField(
        label="Date of submission",
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )
    seen = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any = None, *, snapshot: Snapshot, text: ReportText | None) -> None:
        shown = {name: getattr(snapshot, name) for name in _TEXTS}
        super().__init__(data, initial=shown | {"seen": text.pk if text else None})
        self._text = text
        for name in _TEXTS:
            self.fields[name].show_hidden_initial = True

    def written(self) -> dict[str, Any]:
        """What the person left alone stays as it was: their own words, or Assay's to keep fresh."""
        kept = {name: getattr(self._text or ReportText(), name) for name in _TEXTS}
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name in _TEXTS}
        return kept | changed | {"seen": self.cleaned_data["seen"]}


class DownloadForm(forms.Form):
    edition = forms.CharField(required=False, empty_value=Edition.FULL)
    template = forms.CharField(required=False, empty_value="usual")
    seal = forms.UUIDField(required=False)


class LetterheadForm(forms.Form):
    name = forms.CharField(label="The team's name", required=False, max_length=200)
    logo = forms.FileField(
        required=False, help_text="PNG or JPEG.", widget=forms.FileInput({"accept": "image/*"})
    )
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)


class TemplateForm(forms.Form):
    checklist = forms.ModelChoiceField(
        Checklist.objects.order_by("-is_default", "key"),
        empty_label=None,
        help_text="The template serves all its versions.",
    )
    file = forms.FileField(label="Word file", widget=forms.FileInput({"accept": ".docx"}))


class TemplateTrialForm(forms.Form):
    review = forms.ModelChoiceField(Review.objects.exclude(current_run=None))
    edition = forms.TypedChoiceField(
        choices=[(each, each) for each in Edition],
        coerce=Edition,
        required=False,
        empty_value=Edition.SHORT,
    )
