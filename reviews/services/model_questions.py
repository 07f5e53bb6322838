"""One question to a language model about a review, outside a run."""

from reviews.errors import Invalid
from reviews.models import Review
from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm.calls import Caller
from reviews.pipeline.engines.llm.failures import CallFailed
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.llm.transport import ReplyT, Request
from reviews.pipeline.engines.registry import LOCAL
from reviews.selectors.engines import model_options, model_refusal
from reviews.services.model_calls import QuestionLedger

PURPOSE = "question"
NO_MODEL = "This review was not run with a language model that it may still use."


def model_to_ask(review: Review) -> ModelOptions | None:
    """Only the model that the review was run with, so that its documents go nowhere new."""
    run = review.current_run
    if not run or run.engine == LOCAL or model_refusal(review.project, run.engine):
        return None
    return model_options(run.engine)


def ask_model(review: Review, request: Request[ReplyT]) -> ReplyT:
    """One attempt, recorded with the current run's calls and counted toward its cap."""
    if not (run := review.current_run) or not (options := model_to_ask(review)):
        raise Invalid(NO_MODEL)
    try:
        return Caller(options, QuestionLedger(run, options)).send_once(PURPOSE, request)
    except (CallFailed, EngineStopped) as failure:
        raise Invalid(str(failure)) from None
