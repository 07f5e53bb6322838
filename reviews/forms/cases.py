"""Forms for a review's project, people, checklist and moves."""

from copy import copy
from typing import Any

from django import forms
from django.db.models import Q

from accounts.models import User
from checklists.selectors import listed_versions, published_versions
from reviews.models import Project, Review
from reviews.permissions import APPROVING_ROLES
from reviews.selectors.files import proposed_details
from reviews.services.cases import EARLIEST_DUE_DATE, LATEST_DUE_DATE
from reviews.workflow import Move


class VersionForm(forms.Form):
    version = forms.ModelChoiceField(listed_versions(), label="Checklist", empty_label=None)


class NewReviewForm(forms.ModelForm):
    version = forms.ModelChoiceField(published_versions(), label="Checklist", empty_label=None)
    field_order = ["name", "version", "local_only"]

    class Meta:
        model = Project
        fields = ["name", "local_only"]
        labels = {"name": "Project name"}
        help_texts = {"name": "Leave it empty to take the name and other details from the plan."}


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "registry_id", "proponent", "proponent_email", "location", "local_only"]

    def __init__(self, data: Any = None, *, review: Review) -> None:
        # A copy, because checking a form writes to its instance, and the page shows the original.
        super().__init__(data, instance=copy(review.project))
        proposed = proposed_details(review)
        for name, field in self.fields.items():
            field.show_hidden_initial = True
            if name in proposed and proposed[name] != self.initial[name]:
                field.help_text = f"The plan says: {proposed[name]}"

    def edits(self) -> dict[str, Any]:
        """Only what this person changed, so that what a run filled in meanwhile stays."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class PersonField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return str(obj) if obj.is_active else f"{obj} (account closed)"


def due_date_field() -> forms.DateField:
    limits = {"min": EARLIEST_DUE_DATE.isoformat(), "max": LATEST_DUE_DATE.isoformat()}
    widget = forms.DateInput({"type": "date", **limits}, format="%Y-%m-%d")
    return forms.DateField(required=False, widget=widget)


class AssignmentForm(forms.Form):
    due_date = due_date_field()

    def __init__(self, data: Any = None, *, review: Review) -> None:
        held = {name: getattr(review, name) for name in ("reviewer", "approver", "due_date")}
        super().__init__(data, initial=held)
        candidates = {
            "reviewer": Q(is_active=True) | Q(pk=review.reviewer_id),
            "approver": Q(is_active=True, role__in=APPROVING_ROLES) | Q(pk=review.approver_id),
        }
        for name, who in candidates.items():
            people = User.objects.filter(who).order_by("first_name", "username")
            self.fields[name] = PersonField(people, required=False, empty_label="Nobody")
        self.order_fields(list(held))
        for field in self.fields.values():
            field.show_hidden_initial = True

    def assignment(self) -> dict[str, Any]:
        """What this person changed, over what holds now, which another may have just assigned."""
        return {**self.initial, **{name: self.cleaned_data[name] for name in self.changed_data}}


class MoveForm(forms.Form):
    note = forms.CharField(widget=forms.Textarea({"rows": 4}))
    state_since = forms.DateTimeField(required=False)
    credits = forms.IntegerField(
        label="Credits approved",
        min_value=0,
        help_text="All of them, with the buffer's. If they are not those claimed, say why below.",
    )

    def __init__(self, data: Any = None, *, move: Move, states_credits: bool = False) -> None:
        super().__init__(data)
        if not states_credits:
            del self.fields["credits"]
        self.fields["note"].required = bool(move.note)
        self.fields["note"].label = f"Give {move.note}" if move.note else "Note (optional)"
