from django import template
from django.conf import settings
from django.forms import BaseForm

from accounts.sso import policy

register = template.Library()


@register.filter
def plainly(form: BaseForm) -> BaseForm:
    """allauth writes its labels in title case, and repeats each inside its box."""
    for place, field in enumerate(form):
        field.field.widget.attrs["autofocus"] = place == 0
        field.label = str(field.label).capitalize()
        field.field.widget.attrs.pop("placeholder", None)
    return form


@register.simple_tag
def single_sign_on() -> dict[str, object] | None:
    if not policy.is_offered():
        return None
    return {"name": settings.ASSAY_SSO_NAME, "required": policy.is_required()}
