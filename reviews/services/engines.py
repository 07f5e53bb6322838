"""Chooses and builds the engine for a run."""

from django.conf import settings

from reviews.errors import Invalid
from reviews.models import Project, Run
from reviews.pipeline.engines.base import Engine
from reviews.selectors.engines import claude_options, claude_refusal, default_engine
from reviews.services.memo import StoredMemo
from reviews.services.model_calls import RunLedger


def choose_engine(project: Project, wanted: str = "") -> str:
    """The engine's name. With none wanted, the best one that the project allows."""
    engine = wanted or default_engine(project)
    if engine not in Run.Engine.values:
        raise Invalid(f"There is no engine called {wanted}.")
    if engine == Run.Engine.CLAUDE and (refusal := claude_refusal(project)):
        raise Invalid(refusal)
    return engine


def engine_for(run: Run) -> Engine:
    if run.engine == Run.Engine.LOCAL:
        return _local_engine()
    from reviews.pipeline.engines.claude.engine import ClaudeEngine  # The SDK is slow to import.

    options = claude_options()
    return ClaudeEngine(
        options=options, memo=StoredMemo(), ledger=RunLedger(run, options), local=_local_engine()
    )


def _local_engine() -> Engine:
    from reviews.pipeline.engines.local import LocalEngine  # Only workers need its libraries.

    return LocalEngine(
        StoredMemo(),
        model=settings.ASSAY_EMBEDDING_MODEL,
        entailment_model=settings.ASSAY_ENTAILMENT_MODEL,
    )
