"""The panel that says which engine ran, where the documents went, and what it cost."""

from django import template

from reviews.models import Review, Run
from reviews.selectors.engines import claude_offer, engine_use

register = template.Library()


@register.inclusion_tag("reviews/_engine.html")
def engine_panel(run: Run) -> dict[str, object]:
    return {"run": run, "use": engine_use(run)}


@register.inclusion_tag("reviews/_engine_offer.html")
def engine_offer(review: Review) -> dict[str, object]:
    return {"offer": claude_offer(review), "local_only": review.project.local_only}
