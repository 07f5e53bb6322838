"""How the engine reaches its model."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import SecretStr

from reviews.pipeline.engines.llm.cost import Price
from reviews.pipeline.engines.registry import PROVIDERS, Provider

MAX_OUTPUT_TOKENS = 24_000  # A dozen answers take about 5,000; the model's thinking counts too.
REPLY_SHARE_OF_CONTEXT = 0.25
# A model that is thinking sends a ping about every 30 seconds, and a proxy may hold some back.
STREAM_SILENCE_SECONDS = 150.0


@dataclass(frozen=True)
class ModelOptions:
    key: SecretStr
    model: str
    base_url: str
    price: Price | None = None
    timeout: float = 30.0  # Seconds to wait for a reply to begin.
    first_wait: float = 2.0  # Seconds before the first retry; each later wait is twice as long.
    provider: Provider = PROVIDERS[0]
    context: int = PROVIDERS[0].context  # Tokens, for the prompt and the reply together.
    sees_images: bool = PROVIDERS[0].sees_images
    in_house: bool = False  # The operator's word that the server is the registry's own.

    @property
    def is_set_up(self) -> bool:
        return bool(self.key.get_secret_value() if self.provider.needs_key else self.model)

    @property
    def reply_tokens(self) -> int:
        return reply_tokens(self.context)

    @property
    def stream_silence(self) -> float:
        """Seconds of silence that end a reply that has begun."""
        return max(self.timeout, STREAM_SILENCE_SECONDS)

    @property
    def host(self) -> str:
        """The server's name alone, since a proxy's address can hold a password."""
        return urlsplit(self.base_url).hostname or ""

    @property
    def on_this_machine(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def fault(self) -> str:
        """Why no call can be made with these options, if that is plain without trying."""
        key, provider = self.key.get_secret_value(), self.provider
        if not self.is_set_up:
            lacking = "API key" if provider.needs_key else "model"
            return f"No {lacking} is set. Set {provider.switch_variable}, or use the local engine."
        if not (key.isascii() and key.isprintable()) or " " in key:
            return f"{provider.key_variable} holds a character that no key has. Copy the key again."
        if not _is_web_address(self.base_url):
            state = "a web address" if self.base_url else "set"
            return (
                f"{provider.url_variable} is not {state}. It must begin with https:// or http://."
            )
        return ""


def reply_tokens(context: int) -> int:
    return min(MAX_OUTPUT_TOKENS, int(context * REPLY_SHARE_OF_CONTEXT))


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
