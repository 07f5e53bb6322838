from typing import Any

from django import forms

from checklists.selectors import published_versions
from checklists.spec.checklist import ReviewKind
from reviews.models import Review


class NextReviewForm(forms.Form):
    version = forms.ModelChoiceField(published_versions(), label="Checklist", empty_label=None)

    def __init__(self, data: Any, *, after: Review) -> None:
        """It offers the checklist of the project's last issuance, or else any for issuances."""
        super().__init__(data)
        issuances = published_versions().filter(review_kind=ReviewKind.ISSUANCE)
        used = issuances.filter(checklist__versions__reviews__project=after.project_id)
        self.fields["version"].initial = used.first() or issuances.first()
