from django import template
from django.forms import BaseForm

register = template.Library()


@register.filter
def plainly(form: BaseForm) -> BaseForm:
    """allauth writes its labels in title case, and repeats each inside its box."""
    for field in form:
        field.label = str(field.label).capitalize()
        field.field.widget.attrs.pop("placeholder", None)
    return form
