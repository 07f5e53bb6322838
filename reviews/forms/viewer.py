from django import forms

from documents.reading.limits import MAX_PAGES
from reviews.forms.rows import ListField


class ViewForm(forms.Form):
    """What the viewer is asked to show."""

    file = forms.UUIDField()
    page = forms.IntegerField(required=False, min_value=1, max_value=MAX_PAGES)
    part = forms.CharField(required=False)
    q = forms.CharField(required=False)
    words = ListField(forms.IntegerField(), required=False)
    text = forms.BooleanField(required=False)
