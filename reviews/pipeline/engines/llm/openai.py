"""The transport for OpenAI's Chat Completions API, which Ollama, vLLM and llama.cpp also serve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import httpx2
import openai
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletionChunk, ChatCompletionContentPartParam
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

ENDINGS = {"stop": "finished", "length": "truncated", "content_filter": "declined"}
# OpenAI's newer models refuse `max_tokens`, and Ollama ignores the name that replaced it.
HOSTS_WITH_THE_NEW_LIMIT = (".openai.com", ".azure.com")
NO_KEY = "none"  # The SDK wants one, and a server that needs none ignores it.


@dataclass
class _Streamed:
    text: str = ""
    finish_reason: str | None = None
    declined: bool = False
    usage: CompletionUsage | None = None

    def add(self, chunk: ChatCompletionChunk) -> None:
        self.usage = chunk.usage or self.usage
        for choice in chunk.choices or ():
            self.finish_reason = choice.finish_reason or self.finish_reason
            if choice.delta:
                self.text += choice.delta.content or ""
                self.declined |= bool(choice.delta.refusal)

    @property
    def ending(self) -> str | None:
        reason = self.finish_reason
        return "declined" if self.declined else reason and ENDINGS.get(reason, reason)


def attempt(
    options: ModelOptions, request: Request[ReplyT], on_progress: Callable[[], None]
) -> Attempt:
    connection, streamed = Connection(options, on_progress), _Streamed()
    result: BaseModel | CallFailed | EngineStopped
    try:
        with (
            _client(options, connection) as client,
            client.chat.completions.create(stream=True, **_parameters(options, request)) as stream,
        ):
            for chunk in stream:
                streamed.add(chunk)
    except (openai.APIError, httpx2.HTTPError) as error:
        result = _explain(error, options)
    except (ValueError, TypeError, AttributeError):
        # How the SDK meets an event that is not JSON, or that has another shape.
        result = ServerTrouble("The reply arrived garbled.")
    else:
        result = parse_reply(streamed.text, streamed.ending, request.reply)
    return Attempt(_usage(streamed), result, connection.may_be_billed and not streamed.usage)


def model_status(options: ModelOptions) -> ModelStatus:
    try:
        with _client(options, Connection(options)) as client:
            served = [model.id for model in client.models.list().data]
    except openai.APIError as error:
        raise _explain(error, options) from None
    except (ValueError, TypeError, AttributeError):  # How the SDK meets a web page.
        raise failures.not_the_api(options) from None
    # llama.cpp answers to any name, and Ollama adds a tag to those that it lists.
    if any(options.model in (name, name.removesuffix(":latest")) for name in served):
        return ModelStatus()
    return ModelStatus(warning=f"is not among the server's models ({', '.join(served[:5])})")


def _client(options: ModelOptions, connection: Connection) -> openai.OpenAI:
    return openai.OpenAI(
        api_key=options.key.get_secret_value() or NO_KEY,
        base_url=options.base_url,
        max_retries=0,  # The SDK's retries bypass the ledger.
        timeout=connection.timeout,
        http_client=connection.client,
    )


def _parameters(options: ModelOptions, request: Request[ReplyT]) -> dict[str, Any]:
    blocks = [*request.material, request.instructions]
    texts = [each for each in blocks if isinstance(each, str)]
    # Not every server takes a list of parts, so text alone goes as one string.
    content = "\n".join(texts) if texts == blocks else [_part(each) for each in blocks]
    # The SDK's public way to a strict schema, in which every object is closed.
    schema = openai.pydantic_function_tool(request.reply)["function"]["parameters"]
    has_new_limit = options.host.endswith(HOSTS_WITH_THE_NEW_LIMIT)
    return {
        "model": options.model,
        "messages": [
            {"role": "system", "content": request.system},
            {"role": "user", "content": content},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": request.reply.__name__, "strict": True, "schema": schema},
        },
        "stream_options": {"include_usage": True},
        "max_completion_tokens" if has_new_limit else "max_tokens": options.reply_tokens,
    }


def _part(content: str | PageImage) -> ChatCompletionContentPartParam:
    if isinstance(content, str):
        return {"type": "text", "text": content}
    return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{content.jpeg}"}}


def _explain(
    error: openai.APIError | httpx2.HTTPError, options: ModelOptions
) -> CallFailed | EngineStopped:
    if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
        return failures.timed_out(options)
    if isinstance(error, openai.APIConnectionError | httpx2.HTTPError):
        return failures.disconnected(options)
    response = error.response if isinstance(error, openai.APIStatusError) else None
    said = ServerError(
        status=response.status_code if response else 200,
        code=f"{error.type} {error.code}",
        message=str(error.body.get("message", "") if isinstance(error.body, dict) else error.body),
        retry_after=response.headers.get("retry-after", "") if response else "",
    )
    return failures.classify(said, options)


def _usage(streamed: _Streamed) -> Usage:
    if not (usage := streamed.usage):
        return Usage(output_tokens=guess_tokens(streamed.text))
    details = usage.prompt_tokens_details
    cached = (details.cached_tokens or 0) if details else 0
    return Usage(
        input_tokens=max((usage.prompt_tokens or 0) - cached, 0),
        cache_read_tokens=cached,
        output_tokens=usage.completion_tokens or 0,
    )
