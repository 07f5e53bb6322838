"""Single requests through the Anthropic SDK. Nothing here retries."""

import functools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import anthropic
import httpx2
from anthropic.types import ImageBlockParam, Message, ModelInfo, TextBlockParam
from pydantic import ValidationError

from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.claude.cost import Usage, guess_tokens
from reviews.pipeline.engines.claude.failures import (
    CallFailed,
    ReplyTooLong,
    ServerTrouble,
    explain,
)
from reviews.pipeline.engines.claude.options import ClaudeOptions
from reviews.pipeline.engines.claude.prompts import SYSTEM
from reviews.pipeline.engines.claude.replies import Reply

MAX_OUTPUT_TOKENS = 24_000  # A dozen answers take about 5,000; the model's thinking counts too.
LONGEST_CALL_SECONDS = 600  # Ends a stream that sends pings for ever.
CONNECT_SECONDS = 5.0

_certificates = functools.cache(httpx2.create_ssl_context)  # Slow to load.


@dataclass(frozen=True)
class Attempt:
    usage: Usage  # A failed attempt is billed too.
    result: Reply | CallFailed | EngineStopped


def attempt(
    options: ClaudeOptions,
    content: list[TextBlockParam | ImageBlockParam],
    on_progress: Callable[[], None],
) -> Attempt:
    """Streams one reply. `messages.parse` would raise before we saw the stop reason or usage."""
    schema = anthropic.transform_schema(Reply)
    message: Message | None = None
    try:
        with (
            _client(options, on_progress) as client,
            client.messages.stream(
                model=options.model,
                max_tokens=MAX_OUTPUT_TOKENS,
                system=SYSTEM,
                messages=[{"role": "user", "content": content}],
                output_config={"format": {"type": "json_schema", "schema": schema}},
            ) as stream,
        ):
            for _ in stream:
                message = stream.current_message_snapshot
    except anthropic.APIError as error:
        return Attempt(_usage(message), explain(error, options))
    except (ValueError, RuntimeError, IndexError):
        # How the SDK meets an event that is not JSON, or that comes out of order.
        return Attempt(_usage(message), ServerTrouble("The reply arrived garbled."))
    return Attempt(_usage(message), _reply(message))


def describe_model(options: ClaudeOptions) -> ModelInfo:
    """Asks the server about the model, which tests the key and costs nothing."""
    try:
        with _client(options, lambda: None) as client:
            model = client.models.retrieve(options.model)
    except anthropic.APIError as error:
        raise explain(error, options) from None
    if not isinstance(model, ModelInfo):  # The SDK hands back a web page as it is.
        raise CallFailed(f"{options.host} does not answer as the API does. See ANTHROPIC_BASE_URL.")
    return model


def _client(options: ClaudeOptions, on_progress: Callable[[], None]) -> anthropic.Anthropic:
    def watch(response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.SyncByteStream)
        response.stream = _WatchedStream(response.stream, on_progress)

    return anthropic.Anthropic(
        api_key=options.key.get_secret_value(),
        base_url=options.base_url,
        max_retries=0,  # The SDK's retries obey any Retry-After, and bypass the ledger.
        timeout=httpx2.Timeout(options.timeout, connect=CONNECT_SECONDS),
        open_telemetry=False,
        http_client=httpx2.Client(
            # A redirect or a proxy would send documents somewhere that the page does not name.
            follow_redirects=False,
            trust_env=not options.on_this_machine,
            verify=_certificates(),
            event_hooks={"response": [watch]},
        ),
    )


class _WatchedStream(httpx2.SyncByteStream):
    """Sees every chunk of a response, including the pings that the SDK keeps to itself."""

    def __init__(self, stream: httpx2.SyncByteStream, on_progress: Callable[[], None]) -> None:
        self._stream = stream
        self._on_progress = on_progress

    def __iter__(self) -> Iterator[bytes]:
        deadline = time.monotonic() + LONGEST_CALL_SECONDS
        for chunk in self._stream:
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("The reply did not end.")
            self._on_progress()
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _reply(message: Message | None) -> Reply | CallFailed:
    # The SDK raises nothing when a stream ends early.
    if message is None or message.stop_reason is None:
        return ServerTrouble("The reply was cut off on its way.")
    if message.stop_reason == "refusal":
        return CallFailed("Claude declined to answer.")
    if message.stop_reason == "max_tokens":
        return ReplyTooLong("Claude's reply was truncated at its length limit.")
    if message.stop_reason != "end_turn":
        return CallFailed(f"Claude did not finish its reply ({message.stop_reason}).")
    try:
        return Reply.model_validate_json(_text(message))
    except ValidationError:
        return CallFailed("Claude's reply was not the JSON that was asked for.")


def _text(message: Message) -> str:
    return "".join(block.text for block in message.content if block.type == "text")


def _usage(message: Message | None) -> Usage:
    if message is None:
        return Usage()
    usage = message.usage
    # The count of output tokens comes last, so a broken stream has none.
    written = usage.output_tokens if message.stop_reason else guess_tokens(_text(message))
    return Usage(
        input_tokens=usage.input_tokens or 0,
        cache_write_tokens=usage.cache_creation_input_tokens or 0,
        cache_read_tokens=usage.cache_read_input_tokens or 0,
        output_tokens=written or 0,
    )
