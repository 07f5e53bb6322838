"""One question to a language model about a review, outside a run."""

from reviews.errors import Invalid
from reviews.models import Review
from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm.calls import Caller
from reviews.pipeline.engines.llm.failures import CallFailed
from reviews.pipeline.engines.llm.transport import ReplyT, Request
from reviews.pipeline.engines.registry import LOCAL
from reviews.selectors.engines import model_options, model_refusal
from reviews.services.model_calls import QuestionLedger

PURPOSE = "question"


def can_ask_model(review: Review) -> bool:
    """Only the model that the review was run with, so that its documents go nowhere new."""
    run = review.current_run
    return bool(run and run.engine != LOCAL and not model_refusal(review.project, run.engine))


def ask_model(review: Review, request: Request[ReplyT]) -> ReplyT:
    """One attempt, recorded with the current run's calls and counted toward its cap."""
    if not (run := review.current_run) or not can_ask_model(review):
        raise Invalid("This review was not run with a language model that it may still use.")
    options = model_options(run.engine)
    try:
        return Caller(options, QuestionLedger(run, options)).send_once(PURPOSE, request)
    except (CallFailed, EngineStopped) as failure:
        raise Invalid(str(failure)) from None
