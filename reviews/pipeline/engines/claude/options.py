"""How the engine reaches its model."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import SecretStr

from reviews.pipeline.engines.claude.cost import Price


@dataclass(frozen=True)
class ClaudeOptions:
    key: SecretStr
    model: str
    base_url: str
    price: Price | None = None
    # Seconds of silence that end an attempt. The API sends pings while the model thinks.
    timeout: float = 30.0
    first_wait: float = 2.0  # Seconds before the first retry; each later wait is twice as long.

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
        key = self.key.get_secret_value()
        if not key:
            return "No API key is set. Set ANTHROPIC_API_KEY, or use the local engine."
        if not (key.isascii() and key.isprintable()) or " " in key:
            return "ANTHROPIC_API_KEY holds a character that no key has. Copy the key again."
        if not _is_web_address(self.base_url):
            return (
                "ANTHROPIC_BASE_URL is not a web address. It must begin with https:// or http://."
            )
        return ""


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
