"""What the transports share: a request, the outcome of one attempt at it, and the connection."""

import functools
import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Generic, Protocol, TypeVar, cast

import httpx2
from pydantic import BaseModel, ValidationError

from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm.cost import Usage, most_tokens
from reviews.pipeline.engines.llm.failures import CallFailed, ReplyTooLong, ServerTrouble
from reviews.pipeline.engines.llm.options import ModelOptions

LONGEST_CALL_SECONDS = 600  # Ends a stream that sends pings for ever.
LONGEST_CALL_TIMEOUTS = 6  # A server that is given long to begin is also given long to end.
CONNECT_SECONDS = 5.0
IMAGE_EDGE = 1100  # Pixels on the long side: enough for a map's legend.
IMAGE_TOKENS = IMAGE_EDGE**2 // 750  # The most that such an image costs.

_certificates = functools.cache(httpx2.create_ssl_context)  # Slow to load.

ReplyT = TypeVar("ReplyT", bound=BaseModel)


@dataclass(frozen=True)
class PageImage:
    jpeg: str  # In base 64.


@dataclass(frozen=True)
class Request(Generic[ReplyT]):
    system: str
    material: Sequence[str | PageImage]  # It comes first, so that a server can cache it.
    instructions: str
    reply: type[ReplyT]  # No field of it may have a default, or be a dict.

    @property
    def most_tokens(self) -> int:
        schema = json.dumps(self.reply.model_json_schema())
        blocks = [self.system, schema, *self.material, self.instructions]
        return sum(most_tokens(each) if isinstance(each, str) else IMAGE_TOKENS for each in blocks)


@dataclass(frozen=True)
class Attempt:
    usage: Usage  # A failed attempt is billed too.
    result: BaseModel | CallFailed | EngineStopped
    bill_is_lost: bool = False  # The model may have gone on working after we last heard from it.


@dataclass(frozen=True)
class ModelStatus:
    fault: str = ""  # Why the model cannot be used.
    warning: str = ""


class Transport(Protocol):
    """A module that speaks one API. It never retries."""

    def attempt(
        self, options: ModelOptions, request: Request[ReplyT], on_progress: Callable[[], None]
    ) -> Attempt: ...

    def model_status(self, options: ModelOptions) -> ModelStatus:
        """Tests the key, and costs nothing. Raises CallFailed or EngineStopped."""


def transport_for(options: ModelOptions) -> Transport:
    return cast(Transport, import_module(options.provider.transport))  # An SDK is slow to import.


def parse_reply(text: str, ending: str | None, reply: type[ReplyT]) -> ReplyT | CallFailed:
    """`ending` is "finished", "truncated", "declined", or the server's own word for another."""
    if ending is None:  # The SDKs raise nothing when a stream ends early.
        return ServerTrouble("The reply was cut off on its way.")
    if ending == "declined":
        return CallFailed("The model declined to answer.")
    if ending == "truncated":
        return ReplyTooLong("The model's reply was truncated at its length limit.")
    if ending != "finished":
        return CallFailed(f"The model did not finish its reply ({ending}).")
    try:
        return reply.model_validate_json(_unwrapped(text))
    except ValidationError:
        return CallFailed("The model's reply was not the JSON that was asked for.")


def _unwrapped(text: str) -> str:
    """The JSON, without the thinking, the code fence or the remarks that a server leaves on it."""
    answer = text.split("</think>", 1)[-1].partition("<think>")[0]
    return answer[answer.find("{") : answer.rfind("}") + 1]


class Connection:
    """The HTTP client of one attempt."""

    def __init__(
        self, options: ModelOptions, on_progress: Callable[[], None] = lambda: None
    ) -> None:
        self._options, self._on_progress = options, on_progress
        self.may_be_billed = False  # The request went out, and the server did not refuse it.
        self.timeout = httpx2.Timeout(options.timeout, connect=CONNECT_SECONDS)
        self.client = httpx2.Client(
            # A redirect or a proxy would send documents somewhere that the page does not name.
            follow_redirects=False,
            trust_env=not (options.on_this_machine or options.in_house),
            verify=_certificates(),
            event_hooks={"request": [self._trace], "response": [self._watch]},
        )

    def _trace(self, request: httpx2.Request) -> None:
        def note(event: str, _: object) -> None:
            self.may_be_billed |= event.endswith("send_request_body.complete")

        request.extensions["trace"] = note

    def _watch(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.SyncByteStream)
        self.may_be_billed = response.is_success
        # The body is read with the timeouts that the request holds when its reading begins.
        response.request.extensions["timeout"]["read"] = self._options.stream_silence
        seconds = max(LONGEST_CALL_SECONDS, LONGEST_CALL_TIMEOUTS * self._options.timeout)
        response.stream = _WatchedStream(response.stream, self._on_progress, seconds)


class _WatchedStream(httpx2.SyncByteStream):
    """Sees every chunk of a response, including the pings that an SDK keeps to itself."""

    def __init__(
        self, stream: httpx2.SyncByteStream, on_progress: Callable[[], None], seconds: float
    ) -> None:
        self._stream, self._on_progress, self._seconds = stream, on_progress, seconds

    def __iter__(self) -> Iterator[bytes]:
        deadline = time.monotonic() + self._seconds
        for chunk in self._stream:
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("The reply did not end.")
            self._on_progress()
            yield chunk

    def close(self) -> None:
        self._stream.close()
