"""Chooses and builds the engine for a run."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.conf import settings

from checklists.spec.checklist import ChecklistSpec
from reviews.errors import Invalid
from reviews.models import Project, Run
from reviews.pipeline.engines.base import Engine
from reviews.pipeline.engines.registry import LOCAL, engine_names
from reviews.selectors.engines import default_engine, model_options, model_refusal
from reviews.services.memo import StoredMemo
from reviews.services.model_calls import RunLedger

if TYPE_CHECKING:
    from reviews.pipeline.engines.llm.engine import ModelEngine
    from reviews.pipeline.engines.local import LocalEngine
    from reviews.pipeline.models.loading import Models


def choose_engine(project: Project, wanted: str = "") -> str:
    """The engine's name. With none wanted, the best one that the project allows."""
    engine = wanted or default_engine(project)
    if engine not in engine_names():
        raise Invalid(f"There is no engine called {wanted}.")
    if engine != LOCAL and (refusal := model_refusal(project, engine)):
        raise Invalid(refusal)
    return engine


def engine_for(run: Run) -> Engine:
    return _local_engine() if run.engine == LOCAL else model_engine_for(run)


def model_engine_for(run: Run) -> "ModelEngine":
    from reviews.pipeline.engines.llm.engine import ModelEngine  # Only workers need its libraries.

    options = model_options(run.engine)
    return ModelEngine(
        options=options, memo=StoredMemo(), ledger=RunLedger(run, options), local=_local_engine()
    )


def warm_up(checklist: ChecklistSpec) -> None:
    """For a process that has just started: get ready while its first files are being read."""
    # No daemon: a model that is still at work when the interpreter ends aborts the process.
    threading.Thread(target=lambda: _local_engine().warm_up(checklist)).start()


def local_models() -> "Models":
    return _local_engine().models


def closeness(texts: Sequence[str], queries: Sequence[str]) -> Sequence[float]:
    """For each text, how close in meaning it is to the nearest query."""
    return _local_engine().closeness(texts, queries)


def _local_engine() -> "LocalEngine":
    from reviews.pipeline.engines.local import LocalEngine  # Only workers need its libraries.

    return LocalEngine(
        StoredMemo(),
        model=settings.ASSAY_EMBEDDING_MODEL,
        entailment_model=settings.ASSAY_ENTAILMENT_MODEL,
    )
