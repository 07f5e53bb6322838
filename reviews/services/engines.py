"""Chooses and builds the engine for a run."""

from django.conf import settings

from reviews.errors import Invalid
from reviews.models import Project, Run
from reviews.pipeline.engines.base import Engine
from reviews.services.memo import StoredMemo


def choose_engine(project: Project, wanted: str = "") -> str:
    """The engine's name. With none wanted, the best one that the project allows."""
    if wanted not in ("", Run.Engine.LOCAL):
        raise Invalid(f"There is no engine called {wanted}.")
    return Run.Engine.LOCAL


def engine_for(run: Run) -> Engine:
    from reviews.pipeline.engines.local import LocalEngine  # Only workers need its libraries.

    return LocalEngine(
        StoredMemo(),
        model=settings.ASSAY_EMBEDDING_MODEL,
        entailment_model=settings.ASSAY_ENTAILMENT_MODEL,
    )
