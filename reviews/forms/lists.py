"""Forms for narrowing the list of reviews, and for assigning several at once."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from accounts.models import User
from checklists.models import Requirement
from reviews.forms.cases import due_date_field
from reviews.permissions import APPROVING_ROLES, oversees
from reviews.selectors.grid import visible_batches
from reviews.selectors.queues import LATEST_REVIEWS, SORTS, Flag, Narrowing, Shelf
from reviews.services.bulk import Assignment
from reviews.workflow import State

_NOBODY = "nobody"


def _people() -> QuerySet[User]:
    return User.objects.order_by("first_name", "username")


class NarrowingForm(forms.Form):
    """Its hidden fields are set by links, such as those of the managers' page."""

    search = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Project, farm, registry id or proponent"}),
    )
    state = forms.ChoiceField(required=False, choices=[("", "Any"), *State.choices])
    person = forms.ModelChoiceField(_people(), required=False, label="With", empty_label="Anyone")
    flag = forms.ChoiceField(required=False, label="Only", choices=[("", "–"), *Flag.choices])

    show = forms.ChoiceField(choices=Shelf, widget=forms.HiddenInput)
    latest = forms.BooleanField(required=False, widget=forms.HiddenInput)
    failing = forms.ModelChoiceField(
        Requirement.objects.all(), required=False, widget=forms.HiddenInput
    )
    overruled = forms.ModelChoiceField(
        Requirement.objects.all(), required=False, widget=forms.HiddenInput
    )
    sort = forms.ChoiceField(
        required=False,
        choices=[(way + name, name) for name in SORTS for way in ("", "-")],
        widget=forms.HiddenInput,
    )

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data, auto_id="narrow-%s")
        self.fields["batch"] = forms.ModelChoiceField(
            visible_batches(user), required=False, widget=forms.HiddenInput
        )
        if not oversees(user):
            del self.fields["person"]

    def narrowing(self) -> Narrowing:
        return Narrowing(**self.cleaned_data)

    def is_narrowed(self) -> bool:
        return any(self.data.get(name) for name in self.fields.keys() - {"show", "sort"})

    def row_code(self) -> str:
        """The requirement that the list is about, at which its reviews open."""
        requirement = self.cleaned_data.get("failing") or self.cleaned_data.get("overruled")
        return requirement.code if requirement else ""

    def unseen_terms(self) -> list[str]:
        """What the hidden fields do to the list, in words."""
        chosen = self.narrowing()
        among_latest = chosen.latest or chosen.failing or chosen.overruled
        terms = (
            chosen.batch and f"Batch: {chosen.batch}",
            chosen.failing and f"Failing {chosen.failing.code}",
            chosen.overruled and f"Overruled on {chosen.overruled.code}",
            among_latest and f"Among the latest {LATEST_REVIEWS} reviews",
        )
        return [str(term) for term in terms if term]


class BulkAssignmentForm(forms.Form):
    reviews = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    shown = forms.Field(required=False, widget=forms.MultipleHiddenInput)  # Ticked or not.
    whole_list = forms.IntegerField(required=False)  # How many reviews the person saw it hold.
    due_date = due_date_field()

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="assign-%s")
        self._people = {str(person.pk): person for person in _people().filter(is_active=True)}
        for part in ("reviewer", "approver"):
            able = [
                (key, str(person))
                for key, person in self._people.items()
                if part == "reviewer" or person.role in APPROVING_ROLES
            ]
            choices = [("", "No change"), (_NOBODY, "Nobody"), *able]
            self.fields[part] = forms.ChoiceField(required=False, choices=choices)

    def clean_reviews(self) -> list[Any]:
        return [forms.UUIDField().clean(key) for key in self.cleaned_data["reviews"]]

    def clean_shown(self) -> list[Any]:
        return [forms.UUIDField().clean(key) for key in self.cleaned_data["shown"]]

    def unticked(self) -> set[Any]:
        return {*self.cleaned_data["shown"]} - {*self.cleaned_data["reviews"]}

    def changes(self) -> Assignment:
        data, changes = self.cleaned_data, Assignment()
        if data["reviewer"]:
            changes["reviewer"] = self._people.get(data["reviewer"])
        if data["approver"]:
            changes["approver"] = self._people.get(data["approver"])
        if data["due_date"]:
            changes["due_date"] = data["due_date"]
        return changes
