"""The panel that says which engine ran, where the documents went, and what it cost."""

from django import template

from reviews.models import Review, Run
from reviews.pipeline.engines.registry import LOCAL, MODEL_ENGINES
from reviews.selectors.engines import engine_use, model_offer

register = template.Library()


@register.inclusion_tag("reviews/_engine.html")
def engine_panel(run: Run) -> dict[str, object]:
    return {"run": run, "use": engine_use(run), "is_local": run.engine == LOCAL}


@register.inclusion_tag("reviews/_engine_offer.html")
def engine_offer(review: Review) -> dict[str, object]:
    offers = [offer for engine in MODEL_ENGINES if (offer := model_offer(review, engine))]
    return {"offers": offers, "local_only": review.project.local_only}
