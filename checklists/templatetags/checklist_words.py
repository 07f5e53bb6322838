import re
from difflib import SequenceMatcher

from django import template
from django.utils.html import format_html, format_html_join

from checklists.models import Requirement
from checklists.sentences import field_title, rule_sentence
from checklists.spec.requirement_parts import parts_of
from checklists.spec.wording import in_words, label_of

register = template.Library()
register.filter("in_words", in_words)
register.filter("label_of", label_of)
register.filter("parts_of", parts_of)
register.filter("field_title", field_title)
register.filter("rule_sentence", rule_sentence)


@register.filter
def choice_label(value: str, column: str) -> str:
    """A previewed requirement is not stored yet, and still reads as a stored one does."""
    return getattr(Requirement(**{column: value}), f"get_{column}_display")()


@register.filter
def marked_against(text: str, other: str) -> str:
    """Marks the words that `other` lacks, so that one changed figure stands out of a long rule."""
    if not other:
        return text
    words, others = (re.findall(r"\w+|\W", each) for each in (text, other))
    pieces = []
    for change, start, end, *_ in SequenceMatcher(None, words, others).get_opcodes():
        run = "".join(words[start:end])
        pieces.append([format_html("<mark>{}</mark>", run) if run and change != "equal" else run])
    return format_html_join("", "{}", pieces)
