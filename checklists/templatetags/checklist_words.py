from django import template

from checklists.spec.wording import in_words, label_of

register = template.Library()
register.filter("in_words", in_words)
register.filter("label_of", label_of)
