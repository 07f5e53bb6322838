"""The viewer's two long lists. Looped over in a template, they are half the work of a click."""

from collections.abc import Sequence
from html import escape

from django import template
from django.utils.safestring import SafeString

from reviews.views.layouts import Rectangle

register = template.Library()


@register.simple_tag
def word_boxes(words: Sequence[tuple[str, Rectangle]]) -> SafeString:
    return SafeString(
        "".join(
            f'<rect data-words="{offset}" data-text="{escape(text)}" '
            f'x="{box.x}" y="{box.y}" width="{box.width}" height="{box.height}"/>'
            for offset, (text, box) in enumerate(words)
        )
    )


@register.simple_tag
def page_options(labels: Sequence[tuple[int, str]], shown: int) -> SafeString:
    return SafeString(
        "".join(
            f'<option value="{number}"{" selected" if number == shown else ""}>'
            f"{escape(label) or f'{number} of {len(labels)}'}</option>"
            for number, label in labels
        )
    )
