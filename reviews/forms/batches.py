"""Forms for importing a batch."""

from django import forms

from checklists.selectors import published_versions
from reviews.services.batches import Choices

_SHARED, _SEPARATE = "shared", "separate"


class NewBatchForm(forms.Form):
    name = forms.CharField(
        max_length=200, help_text="Where the farms share a plan, this also names their project."
    )


class CorrectionForm(forms.Form):
    """One of these is sent."""

    remove_file = forms.IntegerField(required=False)
    remove_folder = forms.CharField(required=False, strip=False)
    unwrap_folder = forms.CharField(required=False, strip=False)
    empty_folder = forms.CharField(required=False, max_length=200)


class StartForm(forms.Form):
    folders = forms.ChoiceField(
        label="The folders are",
        choices=[(_SHARED, "Farms that share one plan"), (_SEPARATE, "Separate projects")],
        widget=forms.RadioSelect,
    )
    version = forms.ModelChoiceField(published_versions(), label="Checklist", empty_label=None)
    local_only = forms.BooleanField(
        required=False, help_text="Its documents are never sent to a model outside the registry."
    )

    def choices(self) -> Choices:
        data = self.cleaned_data
        return Choices(
            version=data["version"],
            shared_plan=data["folders"] == _SHARED,
            local_only=data["local_only"],
        )
