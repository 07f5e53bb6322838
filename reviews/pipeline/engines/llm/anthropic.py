"""The transport for Anthropic's Messages API."""

from collections.abc import Callable

import anthropic
from anthropic.types import (
    CacheControlEphemeralParam,
    ImageBlockParam,
    Message,
    ModelInfo,
    TextBlockParam,
)
from pydantic import BaseModel

from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm import failures
from reviews.pipeline.engines.llm.cost import Usage, guess_tokens
from reviews.pipeline.engines.llm.failures import CallFailed, ServerError, ServerTrouble
from reviews.pipeline.engines.llm.options import ModelOptions
from reviews.pipeline.engines.llm.transport import (
    Attempt,
    Connection,
    ModelStatus,
    PageImage,
    ReplyT,
    Request,
    parse_reply,
)

ENDINGS = {"end_turn": "finished", "max_tokens": "truncated", "refusal": "declined"}
CACHED: CacheControlEphemeralParam = {"type": "ephemeral"}  # Ends a prefix that is to be cached.


def attempt(
    options: ModelOptions, request: Request[ReplyT], on_progress: Callable[[], None]
) -> Attempt:
    """Streams one reply. `messages.parse` would raise before we saw the stop reason or usage."""
    schema = anthropic.transform_schema(request.reply)
    connection = Connection(options, on_progress)
    message: Message | None = None
    result: BaseModel | CallFailed | EngineStopped
    try:
        with (
            _client(options, connection) as client,
            client.messages.stream(
                model=options.model,
                max_tokens=options.reply_tokens,
                system=[{"type": "text", "text": request.system, "cache_control": CACHED}],
                messages=[{"role": "user", "content": _content(request)}],
                output_config={"format": {"type": "json_schema", "schema": schema}},
            ) as stream,
        ):
            for _ in stream:
                message = stream.current_message_snapshot
    except anthropic.APIError as error:
        result = explain(error, options)
    except (ValueError, RuntimeError, IndexError):
        # How the SDK meets an event that is not JSON, or that comes out of order.
        result = ServerTrouble("The reply arrived garbled.")
    else:
        reason = message.stop_reason if message else None
        result = parse_reply(_text(message), reason and ENDINGS.get(reason, reason), request.reply)
    has_ended = bool(message and message.stop_reason)
    return Attempt(_usage(message), result, connection.may_be_billed and not has_ended)


def model_status(options: ModelOptions) -> ModelStatus:
    model = describe_model(options)
    if model.lifecycle == "retired":
        return ModelStatus(fault="is retired")
    able = model.capabilities
    if able and not (able.structured_outputs.supported and able.image_input.supported):
        return ModelStatus(fault="lacks structured output or images")
    if model.lifecycle == "deprecated":
        when = f"on {model.retires_at:%Y-%m-%d}" if model.retires_at else "soon"
        return ModelStatus(warning=f"will be retired {when}")
    return ModelStatus()


def describe_model(options: ModelOptions) -> ModelInfo:
    try:
        with _client(options, Connection(options)) as client:
            model = client.models.retrieve(options.model)
    except anthropic.APIError as error:
        raise explain(error, options) from None
    if not isinstance(model, ModelInfo):  # The SDK hands back a web page as it is.
        raise failures.not_the_api(options)
    return model


def explain(error: anthropic.APIError, options: ModelOptions) -> CallFailed | EngineStopped:
    if isinstance(error, anthropic.APITimeoutError):
        return failures.timed_out(options)
    if not isinstance(error, anthropic.APIStatusError):
        return failures.disconnected(options)
    said = ServerError(
        status=error.status_code,
        code=f"{error.type} {error.error_code}",
        message=str(error.api_message or ""),
        retry_after=error.response.headers.get("retry-after", ""),
    )
    return failures.classify(said, options)


def _client(options: ModelOptions, connection: Connection) -> anthropic.Anthropic:
    return anthropic.Anthropic(
        api_key=options.key.get_secret_value(),
        base_url=options.base_url,
        max_retries=0,  # The SDK's retries obey any Retry-After, and bypass the ledger.
        timeout=connection.timeout,
        open_telemetry=False,
        http_client=connection.client,
    )


def _content(request: Request[ReplyT]) -> list[TextBlockParam | ImageBlockParam]:
    blocks = [_block(each) for each in request.material]
    if blocks:
        blocks[-1]["cache_control"] = CACHED
    return [*blocks, _block(request.instructions)]


def _block(content: str | PageImage) -> TextBlockParam | ImageBlockParam:
    if isinstance(content, str):
        return {"type": "text", "text": content}
    return {
        "type": "image",
        "source": {"type": "base64", "media_type": "image/jpeg", "data": content.jpeg},
    }


def _text(message: Message | None) -> str:
    blocks = message.content if message else []
    return "".join(block.text for block in blocks if block.type == "text")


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
