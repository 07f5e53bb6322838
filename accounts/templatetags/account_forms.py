from django import template
from django.forms import BaseForm

register = template.Library()


@register.filter
def plainly(form: BaseForm) -> BaseForm:
    """allauth writes its labels in title case, and repeats each inside its box."""
    for place, field in enumerate(form):
        field.field.widget.attrs["autofocus"] = place == 0
        field.label = str(field.label).capitalize()
        field.field.widget.attrs.pop("placeholder", None)
    return form
