from django import template

from checklists.models import Requirement
from checklists.sentences import field_title, rule_sentence
from checklists.spec.wording import in_words, label_of

register = template.Library()
register.filter("in_words", in_words)
register.filter("label_of", label_of)
register.filter("field_title", field_title)
register.filter("rule_sentence", rule_sentence)


@register.filter
def choice_label(value: str, column: str) -> str:
    """A previewed requirement is not stored yet, and still reads as a stored one does."""
    return getattr(Requirement(**{column: value}), f"get_{column}_display")()
