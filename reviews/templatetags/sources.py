from django import template

from documents.sources import source_names

register = template.Library()


@register.inclusion_tag("sources/offer.html")
def source_offer() -> dict[str, object]:
    return {"sources": source_names()}
