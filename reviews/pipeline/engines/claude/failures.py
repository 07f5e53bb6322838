"""The ways in which a model call fails, and what each means for the run."""

import re

import anthropic

from reviews.pipeline.engines.base import EngineStopped
from reviews.pipeline.engines.claude.options import ClaudeOptions

LONGEST_SERVER_MESSAGE = 300
# Billing faults also come as plain 400s and 429s, told apart by their code or their wording.
BILLING = re.compile(r"billing|spend_limit|credit balance|organization_on_hold")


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


def explain(error: anthropic.APIError, options: ClaudeOptions) -> CallFailed | EngineStopped:
    """Our own error for the SDK's, which holds the request and so the key."""
    if isinstance(error, anthropic.APITimeoutError):
        return ServerTrouble(f"{options.host} did not answer in time.")
    if not isinstance(error, anthropic.APIStatusError):
        return ServerTrouble(f"The connection to {options.host} failed.")
    if error.status_code == 404 or error.type == "not_found_error":
        return UnknownModel(
            f"{options.host} knows no model named {options.model}. "
            "Correct ASSAY_CLAUDE_MODEL or ANTHROPIC_BASE_URL, and run again."
        )
    if advice := _advice(error, options):
        return EngineStopped(advice)
    # An error in mid-stream has status 200, so its type counts as well.
    status = error.status_code
    if status == 429 or error.type == "rate_limit_error":
        return ServerTrouble("The account's rate limit was reached.", _retry_after(error))
    if status == 529 or error.type == "overloaded_error":
        return ServerTrouble("The model is overloaded.", _retry_after(error))
    if status in (200, 408, 409) or status >= 500:
        return ServerTrouble(f"{options.host} reported a fault of its own.", _retry_after(error))
    said = str(error.api_message or "").replace(options.key.get_secret_value(), "[key]")
    return CallFailed(
        f"The request was refused ({status}). {said[:LONGEST_SERVER_MESSAGE]}".strip()
    )


def _advice(error: anthropic.APIStatusError, options: ClaudeOptions) -> str:
    """What to do about an error that every other call would meet too."""
    status = error.status_code
    if status == 401 or error.type == "authentication_error":
        return "The API key was refused. Set ANTHROPIC_API_KEY to a valid key, and run again."
    cause = f"{error.type} {error.error_code} {error.api_message if status == 400 else ''}"
    if status == 402 or BILLING.search(cause):
        return (
            "The Anthropic account has no credit left, or has reached its spending limit. "
            "Settle its billing in the Anthropic Console, and run again."
        )
    if status == 403 or error.type == "permission_error":
        return (
            f"The API key may not use {options.model}. Check the key's permissions, or set "
            "ASSAY_CLAUDE_MODEL to another model, and run again."
        )
    if 300 <= status < 400:
        return (
            f"{options.host} redirects elsewhere, and documents are not sent on. "
            "Set ANTHROPIC_BASE_URL to the final address, and run again."
        )
    return ""


def _retry_after(error: anthropic.APIStatusError) -> float:
    seconds = error.response.headers.get("retry-after", "")
    return float(seconds) if re.fullmatch(r"\d+(\.\d+)?", seconds) else 0.0
