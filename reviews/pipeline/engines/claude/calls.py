"""A model call that is paid for, kept within the limits, and retried while that is worthwhile."""

import random
import time

from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.claude import client
from reviews.pipeline.engines.claude.cost import ASSUMED_PRICE, Usage, guess_tokens
from reviews.pipeline.engines.claude.failures import CallFailed, ServerTrouble
from reviews.pipeline.engines.claude.ledger import Ledger
from reviews.pipeline.engines.claude.options import ClaudeOptions
from reviews.pipeline.engines.claude.parts import Part
from reviews.pipeline.engines.claude.prompts import SYSTEM
from reviews.pipeline.engines.claude.replies import Reply

ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 20.0  # Whatever Retry-After says. Three such waits outlast a rate limit.
# One request that always fails leaves its requirements unchecked. A second stops the run.
OUTAGE_REQUESTS = 2
# No attempt starts later than this into an outage, so that with its timeout it ends in two minutes.
OUTAGE_SECONDS = 62.0
PLACE_POLL_SECONDS = 0.25


class Caller:
    def __init__(self, options: ClaudeOptions, ledger: Ledger) -> None:
        self._options = options
        self._ledger = ledger
        self._price = options.price or ASSUMED_PRICE

    def call(self, purpose: str, part: Part, instructions: str) -> Reply:
        """Raises CallFailed if this call is lost, and EngineStopped if the run is."""
        if self._options.fault:
            raise EngineStopped(self._options.fault)
        self._stop_in_an_outage()
        attempts = 0
        while True:
            attempts += 1
            result = self._attempt(purpose, attempts, part, instructions)
            if isinstance(result, Reply):
                return result
            if not isinstance(result, ServerTrouble):
                raise result
            wait = self._wait(attempts, result)
            self._stop_in_an_outage(wait)
            if attempts == ATTEMPTS:
                raise CallFailed(f"{result} The call was tried {ATTEMPTS} times.")
            time.sleep(wait)

    def _stop_in_an_outage(self, wait: float = 0.0) -> None:
        outage = self._ledger.outage()
        given_up = outage.attempts.count(ATTEMPTS)
        if given_up >= OUTAGE_REQUESTS or outage.seconds + wait > OUTAGE_SECONDS:
            raise EngineStopped(
                f"Calls to Claude keep failing. {outage.cause} Run again later: "
                "what was already answered is kept."
            )

    def _attempt(
        self, purpose: str, number: int, part: Part, instructions: str
    ) -> Reply | CallFailed | EngineStopped:
        content = [*part.content]
        content.append({"type": "text", "text": instructions})
        most = self._price.of(
            Usage(
                cache_write_tokens=part.tokens + guess_tokens(SYSTEM + instructions),
                output_tokens=client.MAX_OUTPUT_TOKENS,
            )
        )
        while not (
            call := self._ledger.open(purpose=purpose, attempt=number, most_it_can_cost=most)
        ):
            time.sleep(PLACE_POLL_SECONDS)
        attempt = client.Attempt(Usage(), CallFailed("The call was interrupted."))
        try:
            attempt = client.attempt(self._options, content, call.keep_alive)
        finally:
            call.close(
                usage=attempt.usage,
                cost=self._price.of(attempt.usage),
                failure="" if isinstance(attempt.result, Reply) else str(attempt.result),
                outage=isinstance(attempt.result, ServerTrouble),
            )
        return attempt.result

    def _wait(self, attempts: int, trouble: ServerTrouble) -> float:
        # The spread keeps workers that failed together from retrying together.
        backoff = self._options.first_wait * 2 ** (attempts - 1) * random.uniform(0.75, 1)
        return min(max(backoff, trouble.retry_after), LONGEST_WAIT_SECONDS)
