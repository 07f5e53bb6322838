"""A model call that is paid for, kept within the limits, and retried while that is worthwhile."""

import random
import time
from dataclasses import replace

from pydantic import BaseModel

from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm.cost import ASSUMED_PRICE, Usage
from reviews.pipeline.engines.llm.excerpts import Excerpt
from reviews.pipeline.engines.llm.failures import CallFailed, ServerTrouble
from reviews.pipeline.engines.llm.ledger import Ledger
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.llm.prompts import SYSTEM
from reviews.pipeline.engines.llm.replies import Reply
from reviews.pipeline.engines.llm.transport import Attempt, ReplyT, Request, transport_for

ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 20.0  # Whatever Retry-After says. Three such waits outlast a rate limit.
# One request that always fails leaves its requirements unchecked. A second stops the run.
OUTAGE_REQUESTS = 2
# No attempt starts later than this into an outage, so that with its timeout it ends in two minutes.
OUTAGE_SECONDS = 62.0
PLACE_POLL_SECONDS = 0.25


class Caller:
    def __init__(self, options: ModelOptions, ledger: Ledger) -> None:
        self._options = options
        self._ledger = ledger
        self._price = options.price or ASSUMED_PRICE

    def call(self, purpose: str, part: Excerpt, instructions: str) -> Reply:
        """Asks about an excerpt of a document."""
        return self.send(purpose, Request(SYSTEM, part.content, instructions, Reply))

    def send(self, purpose: str, request: Request[ReplyT]) -> ReplyT:
        """Raises CallFailed if this call is lost, and EngineStopped if the run is."""
        self._stop_in_an_outage()
        attempts = 0
        while True:
            attempts += 1
            while not (result := self._attempt(purpose, attempts, request)):
                time.sleep(PLACE_POLL_SECONDS)
            if not isinstance(result, ServerTrouble):
                return _reply(result, request)
            wait = self._wait(attempts, result)
            self._stop_in_an_outage(wait)
            if attempts == ATTEMPTS:
                raise CallFailed(f"{result} The call was tried {ATTEMPTS} times.")
            time.sleep(wait)

    def send_once(self, purpose: str, request: Request[ReplyT]) -> ReplyT:
        """For a person who is waiting: it neither queues for a place nor tries again."""
        result = self._attempt(purpose, 1, request)
        return _reply(result or CallFailed("The model is busy. Try again shortly."), request)

    def _stop_in_an_outage(self, wait: float = 0.0) -> None:
        outage = self._ledger.outage()
        given_up = outage.attempts.count(ATTEMPTS)
        # One stream that fell silent is no outage, however long we waited for it.
        is_long = len(outage.attempts) > 1 and outage.seconds + wait > OUTAGE_SECONDS
        if given_up >= OUTAGE_REQUESTS or is_long:
            raise EngineStopped(
                f"Calls to the model keep failing. {outage.cause} Run again later: "
                "what was already answered is kept."
            )

    def _attempt(
        self, purpose: str, number: int, request: Request[ReplyT]
    ) -> BaseModel | CallFailed | EngineStopped | None:
        """None if no place is free."""
        options = self._options
        if options.fault:
            raise EngineStopped(options.fault)
        most = Usage(cache_write_tokens=request.most_tokens, output_tokens=options.reply_tokens)
        call = self._ledger.open(
            purpose=purpose, attempt=number, most_it_can_cost=self._price.of(most)
        )
        if not call:
            return None
        attempt = Attempt(Usage(), CallFailed("The call was interrupted."), bill_is_lost=True)
        try:
            attempt = transport_for(options).attempt(options, request, call.keep_alive)
        finally:
            call.close(
                usage=attempt.usage,
                cost=self._price.of(_billable(attempt, most)),
                failure="" if isinstance(attempt.result, BaseModel) else str(attempt.result),
                outage=isinstance(attempt.result, ServerTrouble),
            )
        return attempt.result

    def _wait(self, attempts: int, trouble: ServerTrouble) -> float:
        # The spread keeps workers that failed together from retrying together.
        backoff = self._options.first_wait * 2 ** (attempts - 1) * random.uniform(0.75, 1)
        return min(max(backoff, trouble.retry_after), LONGEST_WAIT_SECONDS)


def _reply(result: BaseModel | CallFailed | EngineStopped, request: Request[ReplyT]) -> ReplyT:
    if isinstance(result, Exception):
        raise result
    assert isinstance(result, request.reply)
    return result


def _billable(attempt: Attempt, most: Usage) -> Usage:
    """What the server did not report counts toward the cap at the most that it can have been."""
    usage = attempt.usage
    if not attempt.bill_is_lost:
        return usage
    knows_input = usage.uncached_tokens or usage.cache_read_tokens
    return replace(usage, output_tokens=most.output_tokens) if knows_input else most
