"""The ways in which a model call fails, and what each means for the run."""

import re
from dataclasses import dataclass
from decimal import Decimal

from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.llm.options import ModelOptions

LONGEST_SERVER_MESSAGE = 300
# Billing faults also come as plain 400s and 429s, told apart by their code or their wording.
BILLING = re.compile(
    r"billing|spend_limit|credit balance|organization_on_hold|usage limits|insufficient_quota"
)
TOO_LONG = re.compile(r"context[ _](?:size|length|window)|prompt is too long")


class CallFailed(Exception):
    """A call gave no usable reply. Its requirements are not checked, and the run goes on."""


class ReplyTooLong(CallFailed):
    """Fewer requirements in the call may cure it."""


class ServerTrouble(CallFailed):
    """The same call may succeed later."""

    def __init__(self, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class UnknownModel(EngineStopped):
    """The server has no model of this name, or the address is not the API's."""


@dataclass(frozen=True)
class ServerError:
    """What a server said of a failure. The SDKs' own errors hold the request, and so the key."""

    status: int  # 200 for an error in mid-stream, which only its code tells apart.
    code: str  # Its type and its code, as far as it has them.
    message: str
    retry_after: str = ""  # The header.


def timed_out(options: ModelOptions) -> ServerTrouble:
    return ServerTrouble(f"{options.host} did not answer in time.")


def disconnected(options: ModelOptions) -> ServerTrouble:
    return ServerTrouble(f"The connection to {options.host} failed.")


def not_the_api(options: ModelOptions) -> CallFailed:
    variable = options.provider.url_variable
    return CallFailed(f"{options.host} does not answer as the API does. See {variable}.")


def unknown_model(options: ModelOptions) -> UnknownModel:
    provider = options.provider
    return UnknownModel(
        f"{options.host} knows no model named {options.model}. "
        f"Correct {provider.variable('MODEL')} or {provider.url_variable}, and run again."
    )


def cap_reached(
    options: ModelOptions, cap: Decimal, spent: Decimal, most: Decimal
) -> EngineStopped:
    return EngineStopped(
        f"The run is at its spending cap of ${cap:.2f}: ${spent:.2f} is spent, and the next "
        f"call could cost ${most:.2f}. Raise {options.provider.variable('CAP')} and run again."
    )


def classify(error: ServerError, options: ModelOptions) -> CallFailed | EngineStopped:
    status = error.status
    if status == 404 or "not_found" in error.code:
        return unknown_model(options)
    if advice := _advice(error, options):
        return EngineStopped(advice)
    if status in (200, 400) and TOO_LONG.search(f"{error.code} {error.message}"):
        return CallFailed(
            "The request did not fit the model's context window. Set "
            f"{options.provider.variable('CONTEXT')} to no more than the server allows."
        )
    wait = float(error.retry_after) if re.fullmatch(r"\d+(\.\d+)?", error.retry_after) else 0.0
    if status == 429 or "rate_limit" in error.code:
        return ServerTrouble("The account's rate limit was reached.", wait)
    if status in (503, 529) or "overloaded" in error.code:
        return ServerTrouble("The model is overloaded.", wait)
    if status in (200, 408, 409) or status >= 500:
        return ServerTrouble(f"{options.host} reported a fault of its own.", wait)
    key = options.key.get_secret_value()
    said = error.message.replace(key, "[key]") if key else error.message
    return CallFailed(
        f"The request was refused ({status}). {said[:LONGEST_SERVER_MESSAGE]}".strip()
    )


def _advice(error: ServerError, options: ModelOptions) -> str:
    """What to do about an error that every other call would meet too."""
    status, provider = error.status, options.provider
    if status == 401 or "authentication" in error.code:
        return (
            f"The API key was refused. Set {provider.key_variable} to a valid key, and run again."
        )
    if status == 402 or BILLING.search(f"{error.code} {error.message if status == 400 else ''}"):
        return (
            f"The account at {options.host} has no credit left, or has reached its spending "
            "limit. Settle its billing with the provider, and run again."
        )
    if status == 403 or "permission" in error.code:
        return (
            f"The API key may not use {options.model}. Check the key's permissions, or set "
            f"{provider.variable('MODEL')} to another model, and run again."
        )
    if 300 <= status < 400:
        return (
            f"{options.host} redirects elsewhere, and documents are not sent on. "
            f"Set {provider.url_variable} to the final address, and run again."
        )
    return ""
